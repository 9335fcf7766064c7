"""The times of the whistles, as the user gives them, and the samples that lie between them."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.limits import LONGEST_PERIOD_S, MOST_PERIODS
from playstate.read.tabular.cells import to_numbers
from playstate.read.tabular.table import read_table, source_name
from playstate.read.vests.stamps import DAY_S, read_stamps, time_of_day

_TIME = r"(\d+(?::\d\d){0,2}(?:\.\d+)?(?: ?[ap]m)?(?:z|[+-]\d\d:\d\d(?=\s*(?:-|–|to|$)))?)"
_SPAN = re.compile(rf"\s*{_TIME}\s*(?:-|–|to)\s*{_TIME}\s*", re.IGNORECASE)
_HOW = "Give each period's kick-off and end, as in --periods 15:00:12-15:47:30,16:03:05-16:51:40"
_MOST_OF_OTHER_DAYS = 0.01
# Vendors' lists of periods hold the rest of the session too.
_NO_PLAY = r"(?i)warm|cool|half.?time|^ht$|break|session|top.?up|^(full |whole )?(match|game)$"


@dataclass(frozen=True)
class Whistles:
    spans: dict[int, tuple[float, float]]  # by period: the time of day of its start, and its length
    zone: int | None  # seconds ahead of UTC, if the user said

    def clock(self) -> pl.Expr:
        """The samples' times of day on the whistles' clock. With no zone, samples are in UTC."""
        if self.zone is not None:
            return pl.col("clock") - pl.col("zone").fill_null(0) + self.zone
        return pl.col("clock") - (pl.col("zone") - pl.col("zone").max()).fill_null(0)


def read_periods(source: str, periods: Any, rows: pl.DataFrame, encoding: str) -> Whistles:
    """From text, pairs of times, or a table of `period, start, end`."""
    if periods is None:
        cause = f"its times run {recorded(rows['clock'])}, and do not say when the periods were"
        raise Refusal(source, cause, _HOW)
    name, table = _as_table(periods, encoding)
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


def _as_table(periods: Any, encoding: str) -> tuple[str, pl.DataFrame]:
    if isinstance(periods, str) and not os.path.exists(periods):  # noqa: PTH110, which cannot raise
        spans = [_SPAN.fullmatch(span) for span in re.split(r"[,;]", periods) if span.strip()]
        if all(spans):
            periods = [span.groups() for span in spans if span]
        elif not Path(periods).suffix[1:2].isalpha():
            raise Refusal("--periods", f"{periods!r} is not a list of times", _HOW)
    if not isinstance(periods, list | tuple):
        name = source_name(periods)
        table = read_table(periods, ("start", "end"), ["period"], encoding=encoding, numbers=[])
        table = table.unique(maintain_order=True)
        if "period" not in table:
            return name, table.with_row_index("period", 1)
        table = table.filter(~pl.col("period").str.contains(_NO_PLAY).fill_null(False))
        return name, table.with_columns(to_numbers(name, table["period"]).fill_null(0))
    try:
        rows = [(at, str(start), str(end)) for at, (start, end) in enumerate(periods, 1)]
    except (TypeError, ValueError):
        raise Refusal("--periods", f"{periods!r} is not a list of pairs of times", _HOW) from None
    schema = {"period": pl.Int64, "start": pl.String, "end": pl.String}
    return "--periods", pl.DataFrame(rows, schema=schema, orient="row")
