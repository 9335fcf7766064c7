"""The columns of the result tables, in order."""

import polars as pl

STOPPAGES = pl.Schema(
    {
        "period": pl.Int64,
        "start": pl.Float64,
        "end": pl.Float64,
        "restart": pl.String,
        "team": pl.String,
        "player": pl.String,
        "x": pl.Float64,
        "y": pl.Float64,
        "confidence": pl.Float64,
    }
)

ACTIONS = pl.Schema(
    {
        "period": pl.Int64,
        "time": pl.Float64,
        "start": pl.Float64,
        "end": pl.Float64,
        "team": pl.String,
        "player": pl.String,
        "action": pl.String,
        "x": pl.Float64,
        "y": pl.Float64,
        "confidence": pl.Float64,
        "end_x": pl.Float64,
        "end_y": pl.Float64,
        "receiver": pl.String,
        "outcome": pl.String,
    }
)


def rounded(table: pl.DataFrame) -> pl.DataFrame:
    """To the millisecond and the centimetre, with NaN as null."""
    places = pl.selectors.by_name("x", "y", "end_x", "end_y", require_all=False)
    return table.with_columns(pl.col(pl.Float64).round(3).fill_nan(None)).with_columns(
        places.round(2)
    )
