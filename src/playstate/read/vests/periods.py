"""The times of the whistles, as the user gives them, and the samples that lie between them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.limits import LONGEST_PERIOD_S, MOST_PERIODS
from playstate.read.options import ReadOptions
from playstate.read.periods import periods_table
from playstate.read.vests.stamps import DAY_S, read_stamps, time_of_day

_HOW = "Give each period's kick-off and end, as in --periods 15:00:12-15:47:30,16:03:05-16:51:40"
_MOST_OF_OTHER_DAYS = 0.01


@dataclass(frozen=True)
class Whistles:
    spans: dict[int, tuple[float, float]]  # by period: the time of day of its start, and its length
    zone: int | None  # seconds ahead of UTC, if the user said

    def clock(self) -> pl.Expr:
        """The samples' times of day on the whistles' clock. With no zone, samples are in UTC."""
        if self.zone is not None:
            return pl.col("clock") - pl.col("zone").fill_null(0) + self.zone
        return pl.col("clock") - (pl.col("zone") - pl.col("zone").max()).fill_null(0)

    def since_kick_off(self, rows: pl.DataFrame) -> tuple[pl.Series, Floats]:
        """The rows' seconds since the first kick-off, and each period's start and end likewise."""
        first = self.spans[min(self.spans)][0]
        since = (self.clock() - first + DAY_S / 2) % DAY_S - DAY_S / 2
        starts = [((start - first) % DAY_S, length) for start, length in self.spans.values()]
        return rows.select(since).to_series(), np.cumsum(starts, axis=1)


def read_periods(source: str, periods: Any, rows: pl.DataFrame, options: ReadOptions) -> Whistles:
    """From text, pairs of times, or a table of `period, start, end`."""
    if periods is None:
        cause = f"its times run {recorded(rows['clock'])}, and do not say when the periods were"
        raise Refusal(source, cause, _HOW)
    name, table = periods_table(periods, options, _HOW)
    start, end = (read_stamps(name, table[column]) for column in ("start", "end"))
    if (
        not 0 < table.height <= MOST_PERIODS
        or start["clock"].has_nulls()
        or end["clock"].has_nulls()
    ):
        raise Refusal(
            name, f"it must have 1 to {MOST_PERIODS} periods, with a start and an end", _HOW
        )
    spans: dict[int, tuple[float, float]] = {}
    for number, first, last in zip(table["period"], start["clock"], end["clock"], strict=True):
        if number in spans or number not in range(1, MOST_PERIODS + 1):
            raise Refusal(name, f"period {number} is there twice, or is no period", _HOW)
        spans[number] = first, round((last - first) % DAY_S, 3)
    kick_off, over = spans[min(spans)][0], 0.0
    for number, (first, length) in sorted(spans.items()):
        since = (first - kick_off) % DAY_S
        if not 0 < length <= LONGEST_PERIOD_S or not over - 1e-3 <= since < DAY_S / 2:
            cause = (
                f"period {number} ends before it starts, lasts hours, or overlaps the one before"
            )
            raise Refusal(name, cause, _HOW)
        over = since + length
    return Whistles(dict(sorted(spans.items())), start["zone"][0])


def into_periods(
    source: str, rows: pl.DataFrame, whistles: Whistles, dropped: Counter[str]
) -> pl.DataFrame:
    """The rows between the whistles, with `period` and `time`."""
    kept = pl.concat(
        rows.with_columns(period=number, time=((whistles.clock() - start) % DAY_S).round(3)).filter(
            pl.col("time") < length
        )
        for number, (start, length) in whistles.spans.items()
    )
    dropped["outside_the_periods"] += rows.height - kept.height
    # The date changes at midnight, and a unit with no fix yet writes any date.
    usual = pl.col("day").drop_nulls().mode().min().over("zone", pl.col("clock") // (DAY_S / 2))
    same_day = kept.filter((pl.col("day") == usual).fill_null(True))
    if kept.height - same_day.height > _MOST_OF_OTHER_DAYS * kept.height:
        raise Refusal(source, "it holds samples of several days", "Give the files of one match")
    dropped["stray_timestamps"] += kept.height - same_day.height
    return same_day


def recorded(clock: pl.Series) -> str:
    """From when to when, over midnight if need be."""
    seconds = (clock.drop_nulls() % DAY_S).floor().unique().sort()
    if seconds.is_empty():
        return "nowhere"
    after = (seconds - seconds.shift(fill_value=seconds[-1] - DAY_S)).arg_max() or 0
    return f"from {time_of_day(seconds[after])} to {time_of_day(seconds[after - 1])}"
