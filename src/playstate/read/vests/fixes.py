"""One table of position fixes: a player's, or the squad's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from playstate.core.errors import Refusal
from playstate.core.limits import MOST_PLAYERS, too_many_players
from playstate.core.match import Player
from playstate.read.names import is_official, team_name
from playstate.read.tabular.cells import to_numbers
from playstate.read.tabular.columns import Column, column_name, missing_columns
from playstate.read.tabular.table import Table
from playstate.read.tracking.samples import BALL, NO_TEAM
from playstate.read.tracking.tracks import distinct
from playstate.read.vests.stamps import read_stamps, refine

DEGREES = ("latitude", "longitude")
_WHO = ("team", "player", "name")
_NUMBERS = (*DEGREES, "x", "y", "seconds")
_ENDINGS = re.compile(r"(?i)(\.(csv|tsv|txt|parquet|gz|bz2|xz|zst|zip))+$")


@dataclass(frozen=True, eq=False)
class Fixes:
    source: str
    tracks: tuple[Player, ...]
    # `track`; `latitude, longitude` or `x, y`; perhaps `speed`; and `period, time` or what
    # read_stamps gives.
    rows: pl.DataFrame

    def is_copy_of(self, other: "Fixes") -> bool:
        return not self.rows.is_empty() and self.rows.equals(other.rows)

    def renamed(self, old: str, new: str) -> "Fixes":
        tracks = tuple(replace(t, id=new) if t.id == old else t for t in self.tracks)
        return replace(self, tracks=tracks)


def find_position(table: Table, renames: Mapping[str, str]) -> dict[str, Column]:
    """Empty if the table holds no positions."""
    pairs = (("x", "y"), DEGREES) if "x" in renames else (DEGREES, ("x", "y"))
    return next((found for pair in pairs if len(found := table.find(pair, renames)) == 2), {})


def read_fixes(
    table: Table, renames: Mapping[str, str], by_period: bool, team: str = NO_TEAM
) -> Fixes:
    """`by_period` takes the table's own periods, if it has any. `team` is for rows with none."""
    position = find_position(table, renames)
    columns = table.find(("time", "seconds", "period", "team", "name", "player"), renames)
    stamp = columns.pop("time", None) or columns.pop("seconds", None)
    period = columns.pop("period", None)
    if not position or stamp is None:
        remedy = "Give time, latitude and longitude, or say which is which with --columns"
        raise missing_columns(table.source, table.header, ["time"] if position else DEGREES, remedy)
    as_written = {"stamp": stamp} | ({"period": period} if period and by_period else {})
    as_written |= table.find(["speed"], renames)
    rows = table.read(position | columns, _NUMBERS, others=as_written, compact=True)
    rows = rows.drop_nulls(list(position))
    is_id = "player" in columns and column_name(table.header[columns["player"].place]) == "id"
    if is_id and rows["player"].n_unique() == rows.height > 1:
        rows = rows.drop("player")  # it only counts the rows
    # Some units repeat each fix ten times, beside their accelerometer's readings.
    rows = rows.filter(pl.any_horizontal(pl.all().ne_missing(pl.all().shift())))
    stamps = read_stamps(table.source, rows["stamp"], stamp.divisor)
    tracks, track = _whose(table, rows, team, player_in(table) or file_label(table.source))
    if "period" in rows and not stamps["day"].count() and _counts_from_zero(stamps["clock"]):
        when = pl.DataFrame(
            [to_numbers(table.source, rows["period"]), stamps["clock"].alias("time")]
        )
    elif "seconds" in rows:
        when = refine(stamps, rows["seconds"], track)
    else:
        when = stamps
    if "speed" in rows:
        when = when.with_columns(speed=_speeds(rows["speed"]))
    rows = when.with_columns(*rows.select(list(position)), track=track)
    return Fixes(table.source, tracks, rows.filter(pl.col("track") >= 0))


def player_in(table: Table) -> str | None:
    """Catapult names the player in the file's name, and more briefly above the header."""
    named = re.search(r"Export for (.+?)(?: \d+)?$", file_label(table.source))
    above = re.search(
        r'(?i)\b(?:athlete|player)(?: name)?\s*:[\s"]*([^",;\t\n]+)', "\n".join(table.title)
    )
    return found[1].strip() if (found := named or above) else None


def file_label(source: str) -> str:
    return _ENDINGS.sub("", Path(source).name)


def is_table_file(path: Path) -> bool:
    return path.is_file() and bool(_ENDINGS.search(path.name)) and path.name[0] not in ".~"


def _speeds(written: pl.Series) -> pl.Series:
    """The positions can stand in for a speed, so a cell that is no number is only empty."""
    if not written.dtype.is_numeric():
        written = written.cast(pl.String).str.strip_chars(' "').str.replace(",", ".")
    return written.cast(pl.Float32, strict=False)


def _counts_from_zero(clock: pl.Series) -> bool:
    return (clock < 3 * 3600).sum() > 0.9 * clock.count()


def _whose(
    table: Table, rows: pl.DataFrame, team: str, player: str
) -> tuple[tuple[Player, ...], np.ndarray]:
    """The players, and each row's; -1 for officials."""
    nobody = [""], np.zeros(rows.height, np.int32)
    (teams, ids, names), codes = zip(
        *(distinct(table.source, rows[name]) if name in rows else nobody for name in _WHO),
        strict=True,
    )
    sizes = (len(teams), len(ids), len(names))
    used, row = np.unique(np.ravel_multi_index(codes, sizes), return_inverse=True)
    if len(used) > MOST_PLAYERS:
        raise too_many_players(table.source)
    tracks: dict[Player, int] = {}
    number = np.full(len(used), -1, np.int16)
    for at, (a, b, c) in enumerate(zip(*np.unravel_index(used, sizes), strict=True)):
        side, id = team_name(teams[a], teams) or team, ids[b] or names[c]
        if not id and len(used) > 1 and any(ids + names):
            raise Refusal(table.source, "some rows name no player", "Fill in the player column")
        if not is_official(side) and not is_official(id):
            is_ball = "ball" in (side, id.lower())
            found = BALL if is_ball else Player(side, id or player, (ids[b] and names[c]) or None)
            number[at] = tracks.setdefault(found, len(tracks))
    return tuple(tracks), number[row]
