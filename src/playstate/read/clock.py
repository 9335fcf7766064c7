"""Turns loose timestamps into frames."""

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.errors import Refusal
from playstate.core.limits import HIGHEST_RATE_HZ, LONGEST_PERIOD_S, LOWEST_RATE_HZ
from playstate.read.blocks import blocks, look_up

NOMINAL_START_S = {2: 2700, 3: 5400, 4: 6300, 5: 7200}
# No period has this much added time, so a later time is on the match's clock.
_MOST_ADDED_S = 900
_LONGEST_BREAK_S = 1200
_STRAY_GAP_S = 60
_STRAY_SHARE = 0.02
_TICKS_PER_S = 1000
_SECONDS = "Give time in seconds since the period began"
TIMES_OF_DAY = f"{_SECONDS}, or the times of day of the periods with --periods"


def nominal_start(period: int, first: float, last: float) -> int:
    """What to take off a period's times if they are on the match's clock, else 0."""
    start = NOMINAL_START_S.get(period, 0)
    on_match_clock = first >= start - 1 or (
        first >= start - _LONGEST_BREAK_S and last > start + _MOST_ADDED_S
    )
    return start if on_match_clock else 0


def is_on_match_clock(period: int, first: float, last: float) -> bool:
    """Whether sparse times, such as labels', can only be on the match's clock."""
    start = nominal_start(period, first, last)
    return start > 0 and last > min(start, 2700) + _MOST_ADDED_S


def from_first_frames(period: Ints, time: Floats) -> Floats:
    """Frame numbers that run on through the match say nothing but when each period began."""
    spans = {}
    for number in np.unique(period[(period > 0) & np.isfinite(time)]):
        own = time[(period == number) & np.isfinite(time)]
        own = own[np.abs(own - np.quantile(own, 0.5, method="lower")) < 3600]
        spans[number] = own.min(), own.max()
    edges = np.ravel(list(spans.values()))
    runs_on = len(spans) > 1 and (np.diff(edges) >= 0).all()
    if runs_on or edges.max(initial=0) > LONGEST_PERIOD_S:
        for number, (first, _) in spans.items():
            time = np.where(period == number, (time - first).round(6), time)
    return time


def in_the_period(source: str, period: int, time: Floats) -> Bools:
    """False for stray timestamps: a few samples that lie far from all the others."""
    kept = np.ones(len(time), bool)
    first, last = time.min(), time.max()
    if last - first > 2 * LONGEST_PERIOD_S:
        kept = np.abs(time - np.median(time)) <= LONGEST_PERIOD_S
        if kept.mean() < 1 - 5 * _STRAY_SHARE:
            raise _too_long(source, period, last - first)
        first, last = time[kept].min(), time[kept].max()
        time = time.clip(first, last)
    if first > 2 * LONGEST_PERIOD_S or last < -LONGEST_PERIOD_S:
        raise Refusal(
            source, f"period {period} begins at {first:,.0f} s, like a time of day", TIMES_OF_DAY
        )
    busy_seconds = np.zeros(int(last - first) + 1, bool)
    for block in blocks(len(time)):
        busy_seconds[(time[block] - first).astype(np.intp)] = True
    steps = np.diff(np.flatnonzero(busy_seconds))
    if kept.all() and steps.max(initial=0) <= _STRAY_GAP_S and last - first <= LONGEST_PERIOD_S:
        return kept
    second = (time - first).astype(np.int32)
    counts = np.bincount(second[kept])
    busy = np.flatnonzero(counts)
    for island in np.split(busy, np.flatnonzero(np.diff(busy) > _STRAY_GAP_S) + 1):
        if len(island) <= 3 and counts[island].sum() < _STRAY_SHARE * len(time):
            counts[island] = 0
    if not counts.any():
        raise Refusal(source, f"the times of period {period} lie minutes apart", _SECONDS)
    if np.ptp(np.flatnonzero(counts)) > LONGEST_PERIOD_S:
        raise _too_long(source, period, last - first)
    return kept if np.count_nonzero(counts) == len(busy) else kept & (counts > 0)[second]


def _too_long(source: str, period: int, span_s: float) -> Refusal:
    return Refusal(
        source,
        f"the times of period {period} span {span_s:,.0f} s, and the most is {LONGEST_PERIOD_S:,}",
        f"{_SECONDS}. For milliseconds, write --columns time=NAME/1000",
    )


def distinct_times(time: Floats) -> tuple[Floats, Ints]:
    """The rising times that differ by a millisecond, and each sample's place among them.

    A table of ticks does it without sorting.
    """
    changes = time[1:] != time[:-1]
    if np.count_nonzero(changes) < len(changes) // 4:
        firsts = np.flatnonzero(np.r_[True, changes])
        times, frame = distinct_times(time[firsts])
        return times, np.repeat(frame, np.diff(firsts, append=len(time)))
    origin = np.floor(time.min())
    tick = np.empty(len(time), np.int32)
    used = np.zeros(round((time.max() - origin) * _TICKS_PER_S) + 2, bool)
    for block in blocks(len(time)):
        tick[block] = np.rint((time[block] - origin) * _TICKS_PER_S)
        used[tick[block]] = True
    ticks = np.flatnonzero(used)
    place = np.zeros(len(used), np.int32)
    place[ticks] = np.arange(len(ticks))
    frame, times = look_up(place, tick), np.full(len(ticks), np.inf)
    for block in blocks(len(time)):
        np.minimum.at(times, frame[block], time[block])
    return times, frame


def usual_step(times: Floats) -> float:
    """Of distinct, rising times."""
    return float(np.median(np.diff(times))) if len(times) > 1 else np.inf


def is_too_slow(step_s: float) -> bool:
    return 1 / step_s < LOWEST_RATE_HZ - 0.05


def check_rate(source: str, period: int, step_s: float, may_be_low: bool) -> None:
    if (is_too_slow(step_s) and not may_be_low) or 1 / step_s > HIGHEST_RATE_HZ + 6:
        raise Refusal(
            source,
            f"period {period} has {1 / step_s:.3g} frames a second, and playstate reads"
            f" {LOWEST_RATE_HZ} to {HIGHEST_RATE_HZ}",
            "Export at a rate in that range, with time in seconds since the period began",
        )
