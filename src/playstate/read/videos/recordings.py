"""Where a match's periods begin in its videos, as the user gives it."""

import math
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from playstate.core.errors import Refusal
from playstate.core.limits import MOST_PERIODS
from playstate.core.match import Match
from playstate.core.recording import Recording
from playstate.read.options import ReadOptions
from playstate.read.periods import periods_table

_CLOCK = re.compile(r"(-?)(?:(?:(\d+):)?(\d+):(?=[0-5]\d(?!\d)))?(\d+(?:\.\d*)?|\.\d+)")


def clock_seconds(time: str | float, option: str = "--video-offset") -> float:
    """Seconds, or a video player's `m:ss` or `h:mm:ss`."""
    if not isinstance(time, str) and math.isfinite(time):
        return float(time)
    if not (clock := _CLOCK.fullmatch(str(time).strip().replace(",", "."))):
        remedy = "Give seconds, such as 83.5, or a time such as 1:23.5 or 1:02:40"
        raise Refusal(f"{option} {time}", "this is not a time", remedy)
    sign, hours, minutes, seconds = clock.groups("0")
    return (3600 * int(hours) + 60 * int(minutes) + float(seconds)) * (-1 if sign else 1)


def video_periods(periods: Any, options: ReadOptions) -> dict[int, tuple[float, float]]:
    """By period, its start and end in its video's own time."""
    remedy = (
        "Give kick-offs and ends in the video's time, as in --periods 2:10-49:30,1:04:05-1:52:00"
    )
    name, table = periods_table(periods, options, remedy)
    numbers = table["period"].to_list()
    if table.null_count().sum_horizontal().item() or not numbers:
        raise Refusal(name, "each period needs a start and an end", remedy)
    if len(set(numbers)) < len(numbers) or not set(numbers) <= set(range(1, MOST_PERIODS + 1)):
        raise Refusal(name, f"periods must be numbered from 1 to {MOST_PERIODS}, each once", remedy)
    spans = {
        number: (clock_seconds(start, name), clock_seconds(end, name))
        for number, start, end in table.sort("period").select("period", "start", "end").rows()
    }
    for number, (start, end) in spans.items():
        if not 0 <= start < end:
            raise Refusal(name, f"period {number} ends before it starts", remedy)
    return spans


def place_videos(
    match: Match, paths: Sequence[str | PathLike[str]], offsets: Sequence[str | float] = ()
) -> tuple[Recording, ...]:
    """One file for the match or one for each period, and no offset or one for each period.

    Without offsets a file begins with its period, and periods that share one have no break.
    """
    files = [Path(path).expanduser().absolute() for path in paths]
    periods = [period.number for period in match.periods]
    counted = f"the tracking has {len(periods)} period{'s' * (len(periods) > 1)}"
    if len(files) not in (1, len(periods)):
        remedy = "Give one video for the whole match, or one for each period in order"
        raise Refusal(files[-1], f"there are {len(files)} videos, but {counted}", remedy)
    if len(offsets) not in (0, len(periods)):
        remedy = "Give --video-offset once for each period, in order"
        raise Refusal(files[0], f"{counted}, but the offsets number {len(offsets)}", remedy)
    files *= len(periods) // len(files)
    starts = [clock_seconds(offset) for offset in offsets]
    if not starts:
        starts = list(period_starts(match).values()) if len(set(files)) == 1 else [0.0] * len(files)
    return tuple(map(Recording, files, periods, starts))


def period_starts(match: Match) -> dict[int, float]:
    """Each period's time 0 in a video of the whole match."""
    if match.filming:
        return {period.number: match.filming.offsets_s[period.number] for period in match.periods}
    starts, elapsed_s = {}, 0.0
    for period in match.periods:
        starts[period.number] = round(elapsed_s, 3)
        elapsed_s += float(period.time[-1]) + period.frame_s
    return starts
