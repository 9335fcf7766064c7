"""The one place where a CSV file, a Parquet file or a data frame becomes a clean, typed table."""

import io
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from polars.exceptions import PanicException, PolarsError

from playstate.errors import Refusal
from playstate.read.cells import clean_text, to_numbers
from playstate.read.delimited import SPARE, open_delimited
from playstate.read.files import read_bytes, read_head
from playstate.read.limits import MOST_ROWS

BOXES = ("box_x", "box_y", "box_w", "box_h")
_LENGTHS = ("x", "y", "z", "end_x", "end_y", *BOXES)
NUMBERS = {
    *("period", "time", "start", "end", "provider_time", "received_time"),
    *_LENGTHS,
    *("confidence", "probability", "in_play"),
}
_COMPACT = {"period": pl.Int8}
_UNIT = re.compile(r"[ _]*[(\[](s|secs?|seconds|m|metres|meters|px)[)\]]$")


class MissingColumns(Refusal):
    """Keeps the columns that are there, so that a caller can say what the table is instead."""

    found: Sequence[str] = ()


def read_table(
    source: Any,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    encoding: str = "utf-8",
    keep_others: bool = False,
    compact: bool = False,
) -> pl.DataFrame:
    """The wanted columns of a path or of a pandas or Polars table, without its empty rows.

    Columns in NUMBERS are floats, but for the integer `period`; the rest are trimmed text.
    `compact` is for millions of rows: lengths are 32-bit, and text is Categorical and left as
    written, for the caller to clean each distinct value once.
    """
    name = source_name(source)
    wanted = [*required, *optional]

    def choose(header: Sequence[str]) -> dict[int, str]:
        return _choose_columns(name, header, required, wanted, keep_others)

    def collect(table: pl.LazyFrame) -> pl.DataFrame:
        if compact:
            table = table.select(_compact(*column) for column in table.collect_schema().items())
        return table.head(MOST_ROWS + 1).collect(engine="streaming")

    first_line = None
    try:
        if not isinstance(source, str | os.PathLike):
            table = collect(_select(_from_memory(source, choose), choose))
        elif is_parquet(Path(source)):
            table = collect(_select(_scan_parquet(Path(source)), choose))
        else:
            table, first_line = _read_text(Path(source), encoding, wanted, choose, collect)
        if table.height > MOST_ROWS:
            raise Refusal(name, f"it has over {MOST_ROWS:,} rows", "Give one match at a time")
        return _typed(name, table, wanted, first_line, compact)
    except (PolarsError, PanicException, OSError) as error:
        raise _unreadable(name, error) from None


def source_name(source: Any) -> str:
    if isinstance(source, str | os.PathLike):
        return str(source)
    return f"the {type(source).__module__.partition('.')[0]} {type(source).__name__}"


def column_name(written: str) -> str:
    return re.sub(r"[\s-]+", "_", _UNIT.sub("", written.strip().strip('"').lower()))


def is_parquet(path: Path) -> bool:
    return read_head(path, 4) == b"PAR1"


def parquet_source(path: Path) -> Path | io.BytesIO:
    with path.open("rb") as raw:
        return path if raw.read(4) == b"PAR1" else io.BytesIO(read_bytes(path))


def _scan_parquet(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(parquet_source(path), glob=False, hive_partitioning=False)


def _from_memory(source: Any, choose: Callable[[Sequence[str]], dict[int, str]]) -> pl.LazyFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy()
    if not hasattr(source, "iloc") or not hasattr(source, "columns"):
        raise Refusal(
            source_name(source),
            "this is neither a file nor a table",
            "Give a path, a pandas or Polars table or a kloppy TrackingDataset",
        )
    if any(name is not None and name not in source.columns for name in source.index.names):
        source = source.reset_index()
    chosen = choose([str(column) for column in source.columns])
    return pl.LazyFrame({name: _from_pandas(source.iloc[:, at]) for at, name in chosen.items()})


def _from_pandas(column: Any) -> pl.Series:
    """Without pyarrow, and with mixed columns such as shirt numbers beside "ball"."""
    if column.dtype.kind in "fiubm" and not hasattr(column.dtype, "na_value"):
        return pl.Series(column.to_numpy(), nan_to_null=True)
    codes, values = column.factorize()
    texts = pl.Series([None, *map(str, values)], dtype=pl.String)
    return texts.gather(codes + 1)


def _select(table: pl.LazyFrame, choose: Callable[[Sequence[str]], dict[int, str]]) -> pl.LazyFrame:
    chosen = choose(table.collect_schema().names())
    return table.select(pl.nth(at).alias(name) for at, name in chosen.items())


def _read_text(
    path: Path,
    encoding: str,
    wanted: Sequence[str],
    choose: Callable[[Sequence[str]], dict[int, str]],
    collect: Callable[[pl.LazyFrame], pl.DataFrame],
) -> tuple[pl.DataFrame, int]:
    text = open_delimited(path, encoding, lambda cell: column_name(cell) in wanted)
    chosen = choose(text.header)
    names = {str(at): name for at, name in chosen.items()}
    numbers = [at for at, name in chosen.items() if name in NUMBERS and name in wanted]
    try:
        table = collect(text.parse(list(chosen), numbers).rename(names))
    except PolarsError:
        # Some cell is not a plain number: read all as text, to mend it or to name it.
        table = collect(text.parse(list(chosen)).rename(names))
    overfull = (
        table[SPARE].cast(pl.String).str.strip_chars() != "" if table[SPARE].count() else None
    )
    if overfull is not None and overfull.any():
        raise Refusal(
            path,
            f"line {overfull.arg_true()[0] + text.first_line} has more cells than the header",
            "Put quotes round cells that hold the separator, such as numbers with a decimal comma",
        )
    return table.drop(SPARE), text.first_line


def _choose_columns(
    source: str,
    header: Sequence[str],
    required: Sequence[str],
    wanted: Sequence[str],
    keep_others: bool,
) -> dict[int, str]:
    names = [column_name(written) for written in header]
    if missing := [name for name in required if name not in names]:
        shown = ", ".join(written.strip()[:20] for written in header[:12])
        refusal = MissingColumns(
            source,
            f"there is no column {', '.join(map(repr, missing))} (the columns are {shown})",
            f"Give a table with the columns {', '.join(required)}",
        )
        refusal.found = names
        raise refusal
    if twice := [name for name in wanted if names.count(name) > 1]:
        raise Refusal(source, f"two columns are called {twice[0]!r}", "Remove or rename one")
    chosen: dict[int, str] = {}
    for at, name in enumerate(names):
        if name in wanted:
            chosen[at] = name
        elif keep_others:
            is_free = name and header[at] not in chosen.values()
            chosen[at] = header[at] if is_free else f"{header[at] or 'column'}_{at + 1}"
    return chosen


def _compact(name: str, kind: pl.DataType) -> pl.Expr:
    column = pl.col(name)
    if name not in NUMBERS:
        return column if kind == pl.Categorical else column.cast(pl.String).cast(pl.Categorical)
    if name == "period" and kind.is_integer():
        return column.cast(pl.Int8, strict=False)
    return column.cast(pl.Float32) if name in _LENGTHS and kind.is_numeric() else column


def _typed(
    source: str,
    table: pl.DataFrame,
    wanted: Sequence[str],
    first_line: int | None,
    compact: bool,
) -> pl.DataFrame:
    columns = [name for name in table.columns if name in wanted]
    numbers = [name for name in columns if name in NUMBERS]
    if numbers and table.schema[numbers[0]] == pl.String:
        # Files that were joined end to end repeat their header row.
        first = pl.col(numbers[0])
        is_header = first.str.strip_chars(" \ufeff").str.to_lowercase() == numbers[0]
        table = table.with_columns(pl.when(~is_header.fill_null(False)).then(pl.all()).name.keep())
    if compact:
        numbers = [
            n for n in numbers if n == "time" or table.schema[n] != _COMPACT.get(n, pl.Float32)
        ]
    table = table.with_columns(to_numbers(source, table[name], first_line) for name in numbers)
    if not compact:
        table = table.with_columns(clean_text(pl.col(n)) for n in columns if n not in NUMBERS)
    if all(table[name].has_nulls() for name in columns):
        table = table.filter(pl.any_horizontal(pl.col(columns).is_not_null()))
    return table


def _unreadable(source: str, error: BaseException) -> Refusal:
    reason = str(error).strip().partition("\n")[0][:120]
    return Refusal(source, f"the table is cut off or damaged ({reason})", "Copy or export it again")
