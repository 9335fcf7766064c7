"""Tables as CSV that a spreadsheet can open safely."""

import polars as pl

_FORMULA = r"^[=+\-@\t\r]"
_PLAIN_NUMBER = r"^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$"


def csv_bytes(table: pl.DataFrame) -> bytes:
    """Text that a spreadsheet would run gets an apostrophe before it, which reading takes off."""
    text = pl.selectors.by_dtype(pl.String, pl.Categorical, pl.Enum).cast(pl.String)
    guarded = table.with_columns(_guarded(text).name.keep())
    guarded.columns = pl.select(_guarded(pl.lit(pl.Series(table.columns)))).to_series().to_list()
    return guarded.write_csv().encode()


def _guarded(text: pl.Expr) -> pl.Expr:
    would_run = text.str.contains(_FORMULA) & ~text.str.contains(_PLAIN_NUMBER)
    return pl.when(would_run).then("'" + text).otherwise(text)
