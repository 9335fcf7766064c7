"""Lists of actions, as FOOTPASS JSON or as a table, read and written period by period."""

import io
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core import tables
from playstate.core.csv_text import csv_bytes
from playstate.core.disk import refusing_os_errors, replace_file
from playstate.core.errors import Refusal
from playstate.core.files import read_head
from playstate.core.game import ACTIONS
from playstate.core.limits import LONGEST_PERIOD_S, MOST_PLAYERS, too_many_players
from playstate.folder.layout import find_table, refuse_a_reserved_name
from playstate.read.labels import read_actions
from playstate.read.labels.footpass import RATE_HZ, read_halves
from playstate.read.labels.tables import TIMES
from playstate.read.options import DEFAULTS, ReadOptions
from playstate.read.tabular.columns import column_name
from playstate.read.tabular.table import read_table, source_name

HALF_COLUMN = "half"
MOST_PER_PERIOD = 20_000
_MATCH = re.compile(r"(match|game|fixture)_?(id|name)?")


@dataclass(frozen=True, eq=False)
class ActionList:
    name: str
    path: Path | None
    is_footpass: bool
    rows: pl.DataFrame
    halves: tuple[str, ...] = ()  # FOOTPASS's keys, with those that have no rows

    def periods(self) -> dict[Any, pl.DataFrame]:
        """By FOOTPASS's key or by number. A row that names no team says nothing of the play."""
        usable = self.rows.filter(pl.col("team").is_not_null())
        by = HALF_COLUMN if self.is_footpass else "period"
        return {key: rows for (key,), rows in usable.partition_by(by, as_dict=True).items()}


def read_list(
    source: Any, options: ReadOptions = DEFAULTS, *, as_written: bool = False
) -> ActionList:
    """`as_written` keeps a table's own clock and its other columns, to be written back."""
    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
    if path and path.is_dir():
        folder, path = path, find_table(path, "actions")
        if path is None:
            raise Refusal(folder, "this folder holds no actions.csv", "Give the file itself")
    source = path or source
    if path and _is_json(path):
        halves = read_halves(path)
        rows = pl.concat(
            table.select(pl.lit(key).alias(HALF_COLUMN), pl.all())
            for key, table in (halves or {"": tables.ACTIONS.to_frame()}).items()
        )
        found = ActionList(str(path), path, True, rows, tuple(halves))
    else:
        found = ActionList(source_name(source), path, False, _rows(source, options, as_written))
    for key, period in found.periods().items():
        _check(found.name, key if found.is_footpass else f"period {key}", period)
    return found


def _rows(source: Any, options: ReadOptions, as_written: bool) -> pl.DataFrame:
    name = source_name(source)
    written = read_table(
        source, (), tables.ACTIONS.names(), encoding=options.encoding, keep_others=True
    )
    for column in written.select(pl.exclude(tables.ACTIONS.names())):
        if _MATCH.fullmatch(column_name(column.name)) and column.drop_nulls().n_unique() > 1:
            cause = f"its column {column.name!r} names several matches"
            raise Refusal(name, cause, "Give each match a table of its own")
    rows = read_actions(source, options=options, as_written=True)
    if not as_written:
        return rows
    clock = [name for name in TIMES if name in written]
    return rows.with_columns(written.select(*clock, pl.exclude(rows.columns)))


def _is_json(path: Path) -> bool:
    return (
        path.suffix.lower() == ".json" or read_head(path).lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"{"
    )


def _check(source: str, where: str, rows: pl.DataFrame) -> None:
    if rows.height > MOST_PER_PERIOD:
        cause = f"{where} has {rows.height:,} rows, and the most is {MOST_PER_PERIOD:,}"
        raise Refusal(source, cause, "Leave out the lowest scores, and give one match at a time")
    if rows.n_unique(["team", "player"]) > MOST_PLAYERS:
        raise too_many_players(source)
    if rows["confidence"].is_infinite().any():
        raise Refusal(source, f"a confidence in {where} is infinite", "Give a number or nothing")
    span_s = rows.select(pl.col("time").max() - pl.col("time").min()).item()
    if span_s > LONGEST_PERIOD_S:
        cause = f"the times of {where} span {span_s:,.0f} s, and the most is {LONGEST_PERIOD_S:,}"
        raise Refusal(source, cause, "Give a table's time in seconds, and JSON's in frames")


def check_output(output: Path, source: ActionList) -> None:
    endings = (".json",) if source.is_footpass else (".csv", ".parquet")
    if output.exists() and not output.is_file():
        raise Refusal(output, "this is not a file", f"Give -o a name such as refined{endings[0]}")
    if output.exists() and source.path and source.path.exists() and output.samefile(source.path):
        raise Refusal(output, "this is the input, and would be lost", "Give -o another name")
    refuse_a_reserved_name(output)
    if output.suffix.lower() not in endings:
        cause = "the result is written in the format that was read"
        raise Refusal(output, cause, f"Give -o a name that ends in {' or '.join(endings)}")


def write_list(rows: pl.DataFrame, output: Path, source: ActionList) -> None:
    """Whole or not at all."""
    check_output(output, source)
    content = io.BytesIO()
    if source.is_footpass:
        content.write(_as_footpass(rows, source.halves))
    elif output.suffix.lower() == ".parquet":
        rows.write_parquet(content)
    elif any(kind.is_nested() for kind in rows.dtypes):
        cause = "some of the detections' columns do not fit in CSV"
        raise Refusal(output, cause, "Give -o a name that ends in .parquet")
    else:
        content.write(csv_bytes(rows))
    with refusing_os_errors(output):
        output.resolve().parent.mkdir(parents=True, exist_ok=True)
        replace_file(output.resolve(), content.getvalue())


def _as_footpass(rows: pl.DataFrame, halves: tuple[str, ...]) -> bytes:
    events: dict[str, list[list[float]]] = {key: [] for key in halves}
    cells = rows.select(HALF_COLUMN, "time", "team", "player", "action", "confidence")
    for key, time, side, shirt, action, score in cells.iter_rows():
        frame = round(time * RATE_HZ)
        events[key].append([frame, int(side), int(shirt), ACTIONS.index(action) + 1, score])
    return json.dumps({"keys": halves, "events": events}).encode()
