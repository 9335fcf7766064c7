"""A match with what is known to have happened in it: what training and scoring work on."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats, within
from playstate.core.match import Match
from playstate.core.recording import Recording

Labels = Literal["stoppages", "actions"]


@dataclass(frozen=True, eq=False)
class LabelledMatch:
    name: str
    match: Match
    stoppages: pl.DataFrame | None = None  # the columns of tables.STOPPAGES
    actions: pl.DataFrame | None = None  # the columns of tables.ACTIONS
    # `labels, period, start, end`: the spans in which "stoppages" or "actions" are complete.
    # None means everywhere.
    checked: pl.DataFrame | None = None
    recordings: tuple[Recording, ...] = ()
    pitch_points: Path | None = None  # of a fixed camera, in place of boxes

    def is_checked(self, labels: Labels, period: int, times: Floats) -> Bools:
        if getattr(self, labels) is None:
            return np.zeros(len(times), bool)
        if self.checked is None:
            return np.ones(len(times), bool)
        return within(times, spans(self.checked.filter(pl.col("labels") == labels), period))

    def is_in_play(self, period: int, times: Floats) -> Bools:
        if self.stoppages is None:
            return np.ones(len(times), bool)
        return ~within(times, spans(self.stoppages, period))

    def checked_only(self, period: int, kept: list[tuple[float, float]]) -> "LabelledMatch":
        """The same match with labels that count only inside `kept`, for cross-validation."""
        whole = [(labels, period, -np.inf, np.inf) for labels in ("stoppages", "actions")]
        before = whole if self.checked is None else self.checked.select(_CHECKED).rows()
        rows = [
            (labels, period, max(start, first), min(end, last))
            for labels, number, start, end in before
            for first, last in kept
            if number == period and max(start, first) < min(end, last)
        ]
        return replace(self, checked=pl.DataFrame(rows, schema=_CHECKED, orient="row"))


_CHECKED = ["labels", "period", "start", "end"]


def spans(table: pl.DataFrame, period: int) -> Floats:
    """The `start, end` rows of one period."""
    return table.filter(pl.col("period") == period).select("start", "end").to_numpy().astype(float)
