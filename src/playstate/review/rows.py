"""Between items and the rows of a match folder's tables."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.arrays import length, nearest
from playstate.core.match import Match, Period
from playstate.review.items import Item, Kind, State, in_order
from playstate.status.result import Stoppage


class Sheet:
    """A match's players and frames, looked up as items name them."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.periods: dict[int, Period] = {period.number: period for period in match.periods}
        self.ends = {each.number: float(each.time[-1] + each.frame_s) for each in match.periods}
        self.columns: dict[tuple[str | None, str | None], int] = {
            (player.team, player.id): column for column, player in enumerate(match.players)
        }
        self._nameless = {(each.team, each.id) for each in match.players if not each.identified}

    def place(self, item: Item, time: float) -> dict[str, Any]:
        """`x` and `y` of the item's player, None if unseen."""
        if item.who in self.columns:
            x, y = self._positions(item.period, time)[self.columns[item.who]].tolist()
            if not np.isnan(x):
                return {"x": round(x, 2), "y": round(y, 2)}
        return {"x": None, "y": None}

    def items(self, table: pl.DataFrame, kind: Kind, state: State, first_id: int) -> Iterator[Item]:
        if kind == "action":
            table = table.with_columns(start="time", end=pl.coalesce("end", "time")).drop("time")
        table = table.rename({"action" if kind == "action" else "restart": "label"})
        for id, row in enumerate(table.iter_rows(named=True), first_id):
            if row["player"] is None and row["x"] is not None and self._nameless:
                row["player"] = self._nameless_track(row, "start" if kind == "action" else "end")
            yield Item(id, kind, state, **row)

    def table(self, items: Iterable[Item], kind: Kind) -> pl.DataFrame:
        """A person's decision has a confidence of 1."""
        ordered = in_order(items)
        schema = tables.ACTIONS if kind == "action" else tables.STOPPAGES
        fields = {"time": "start", "action": "label", "restart": "label"}
        columns = {name: list(map(attrgetter(fields.get(name, name)), ordered)) for name in schema}
        columns["confidence"] = [1.0 if item.is_decided else item.confidence for item in ordered]
        if self._nameless:
            columns["player"] = [self.known_id(item) for item in ordered]
        return pl.DataFrame(columns, schema=schema)

    def known_id(self, item: Item) -> str | None:
        return None if item.who in self._nameless else item.player

    def stoppages(self, items: Sequence[Item], period: int) -> tuple[Stoppage, ...]:
        return tuple(
            Stoppage(
                item.start,
                item.end,
                1.0 if item.is_decided or item.confidence is None else item.confidence,
                item.label,
                None if item.team is None else self.match.teams.index(item.team),
                self.columns.get(item.who),
                None if item.x is None or item.y is None else (item.x, item.y),
            )
            for item in in_order(each for each in items if each.kind == "stoppage")
            if item.is_live and item.period == period
        )

    def _positions(self, number: int, time: float) -> np.ndarray:
        period = self.periods[number]
        first = max(int(np.searchsorted(period.time, time)) - 1, 0)
        return period.positions[first + nearest(period.time[first : first + 2], time)]

    def _nameless_track(self, row: dict[str, Any], moment: str) -> str | None:
        """The tables leave a track with no identity unnamed, but say where it was."""
        gaps = length(self._positions(row["period"], row[moment]) - [row["x"], row["y"]])
        tracks = [
            (gaps[self.columns[who]], who[1]) for who in self._nameless if who[0] == row["team"]
        ]
        return min((each for each in tracks if np.isfinite(each[0])), default=(0, None))[1]
