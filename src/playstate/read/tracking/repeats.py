"""Decides which samples were measured, and which only repeat the one before.

A position repeats when a frame is sent twice, when the tracker updates more slowly than it writes
rows, when it holds a player it has lost, and when the feed freezes. It also repeats when a player
stands, or moves less than the coordinates' last decimal. What tells these apart is the next step:
a stale track has to catch up.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, length, runs
from playstate.core.curves import curve
from playstate.core.limits import is_slow
from playstate.core.match import Period

# Up to this long between two measurements, the way from one to the next is interpolated.
_LONGEST_UPDATE_S = 1.1
# Between updates that usually come further apart than this, no curve recovers the sprints.
_SLOWEST_UPDATES_S = 1.3
_LATE_UPDATE = 1.5  # times the usual wait
_FEWEST_UPDATES = 10
_COARSEST_ROUNDING_M = 1.6
# In a track's smallest steps: rounding alone moves it by one along each axis.
_CATCH_UP_STEPS = 1.9
_LEAST_SHORT_CATCH_UP_M = 0.08
_LEAST_CATCH_UP_M = 0.3
_SETTING_OFF_M = 3.0  # how far a standing player can be by a watch's next fix
_SLOWEST_WALK_M_S = 0.4
_LONGEST_STAND_S = 120.0
_LONGEST_LAST_STAND_S = 60.0
_LONGEST_TEAM_STAND_S = 8.0
_FEWEST_FOR_A_FEED = 5
_PLACING_M = 4.0
_FASTEST_M_S = 12.0


def mend_period(period: Period, dropped: Counter[str]) -> Bools:
    """In place, on positions in metres. Gives the frames in which the whole feed was stale."""
    time, positions = period.time, period.positions
    points = _as_points(positions)
    repeats = np.zeros(points.shape, bool)
    np.equal(points[1:], points[:-1], out=repeats[1:])
    repeating = repeats.sum(axis=1)
    if not repeating.any():
        return np.zeros(len(time), bool)
    seen = (~np.isnan(positions[..., 0])).sum(axis=1)
    is_still = (repeating >= _FEWEST_FOR_A_FEED) & (repeating >= 0.9 * seen)
    placings = _placings(period, is_still)
    frozen = _frozen(time, is_still)
    last_frame = positions[-1].copy()
    dropped["held_positions"] += int(repeats[frozen].sum())
    positions[frozen[:, None] & repeats] = np.nan
    stale = np.zeros(len(time), int)
    for column in np.flatnonzero(repeats.any(axis=0)):
        stale[mend_track(time, positions[:, column], dropped, placings)] += 1
    if frozen[-1]:
        # One frame shows no movement, but it keeps the period's end where it is.
        positions[-1] = last_frame
    return frozen | (is_still & (stale > 0))


def mend_track(
    time: Floats,
    xy: Floats,
    dropped: Counter[str],
    placings: Floats | None = None,
    metres_per_unit: float = 1.0,
) -> Ints:
    """In place, interpolates over short stale spells and blanks long ones. Gives their rows.

    A jump at one of the times in `placings` is no catching up.
    """
    points = np.ascontiguousarray(_as_points(xy))
    rows = np.flatnonzero(~np.isnan(points.real))
    time, points = time[rows], points[rows]
    is_new = np.r_[True, points[1:] != points[:-1]]
    new = np.flatnonzero(is_new)
    if len(new) < 2 or len(new) == len(rows):
        return rows[:0]
    # A spell is a position and its repeats. Each has the step that ends it; the last has none.
    counts = np.diff(new, append=len(rows))
    steps = np.r_[0, np.diff(points[new]), 0, 0] * metres_per_unit
    smallest_m = np.quantile(np.abs(steps[1:-2][:: 1 + len(new) // 4000]), 0.02)
    spell = np.flatnonzero(counts > 1)
    first, last = new[spell], new[spell] + counts[spell] - 1
    before, after, next_after = steps[spell], steps[spell + 1], steps[spell + 2]
    resumes = np.append(time, np.inf)[last + 1]
    is_cut = resumes - time[last] > _LONGEST_UPDATE_S
    usual_s = _usual_wait_s(time[new])
    longest_s = _longest_wait_s(usual_s)
    is_short = resumes - time[first] <= longest_s
    is_placed = np.isin(resumes, () if placings is None else placings)

    catches_up = np.abs(after) > max(_CATCH_UP_STEPS * smallest_m, _LEAST_SHORT_CATCH_UP_M)
    is_slow_feed = _updates_slowly(counts)
    is_late = catches_up | is_slow_feed
    is_late &= is_short & ~is_placed
    is_watch = is_slow(float(np.median(np.diff(time[:2000]))))
    far_m = max(_CATCH_UP_STEPS * smallest_m, _SETTING_OFF_M if is_watch else _LEAST_CATCH_UP_M)
    sets_off = (np.abs(after) < 1.3 * np.abs(next_after)) & (
        np.abs(np.angle(after * next_after.conj())) < 0.4
    )
    is_last, seconds = np.isinf(resumes), time[last] - time[first]
    # The file may end while a slow feed's next update is due. Nobody has stopped dead then.
    is_late |= is_last & (seconds <= longest_s) & is_slow_feed
    is_held = ~is_short & ~is_cut & ~is_placed & (np.abs(after) > far_m) & ~sets_off
    is_held |= is_cut & ~is_last & (np.abs(before) > far_m)
    is_held |= seconds > np.where(is_last, _LONGEST_LAST_STAND_S, _LONGEST_STAND_S)

    # Under rounding, a spell would have lasted about as long as the one before it anyway.
    natural = np.minimum(counts[spell - 1] - 1, counts[spell] // 2) * (spell > 0)
    # And of a long one that ends only a few steps on, the player stood for the first part.
    stood = np.searchsorted(time, time[last] - np.abs(after) / _SLOWEST_WALK_M_S) - first
    is_near = (np.abs(after) > far_m) & (np.abs(after) < 3 * _CATCH_UP_STEPS * smallest_m)
    natural = np.maximum(natural, stood * (is_near & ~is_cut))
    is_no_stair = catches_up | (np.abs(after) > _COARSEST_ROUNDING_M)
    if usual_s > _SLOWEST_UPDATES_S and is_slow_feed and is_no_stair.mean() > 0.5:
        is_held, natural = ~is_late, np.zeros_like(natural)
    late = _repeats_of(first[is_late], last[is_late])
    held = _repeats_of((first + natural)[is_held], last[is_held])
    if len(late):
        measured = np.ones(len(rows), bool)
        measured[late] = measured[held] = False
        between = curve(time[measured], points[measured], time[late], longest_s)
        xy[rows[late]] = np.column_stack([between.real, between.imag])
    xy[rows[held]] = np.nan
    dropped["repeated_positions"] += len(late)
    dropped["held_positions"] += len(held)
    return rows[np.r_[late, held]]


def with_mended_ball(period: Period, stale_times: Floats) -> Period:
    """A ball may lie still, so only its repeats in stale frames are known to be stale."""
    if period.ball is None or not len(stale_times):
        return period
    time, ball = period.time, period.ball.copy()
    repeats = np.r_[False, (ball[1:, :2] == ball[:-1, :2]).all(axis=1)]
    is_stale_frame = np.isin(time, stale_times)
    stale = repeats & is_stale_frame
    measured = ~stale & ~np.isnan(ball[:, 0])
    ball[stale] = np.nan
    after = np.searchsorted(time[measured], time[stale])
    ends = np.r_[-np.inf, time[measured], np.inf]
    longest_s = _longest_wait_s(_usual_wait_s(time[~is_stale_frame]))
    late = np.flatnonzero(stale)[ends[after + 1] - ends[after] <= longest_s]
    for axis in range(3 if len(late) else 0):
        ball[late, axis] = np.interp(time[late], time[measured], ball[measured, axis])
    is_empty = np.isnan(ball[:, 0]) & np.isnan(period.positions[..., 0]).all(axis=1)
    return replace(period, ball=ball).select(~is_empty)


def _as_points(positions: Floats) -> np.ndarray:
    return positions.view(np.complex64)[..., 0]


def _frozen(time: Floats, is_still: Bools) -> Bools:
    """A whole team is never still for long. A file in which nobody ever moves is left as it is."""
    frozen = np.zeros(len(time), bool)
    spans = runs(is_still)
    is_long = time[spans[:, 1] - 1] - time[spans[:, 0] - 1] > _LONGEST_TEAM_STAND_S
    for first, stop in spans[is_long] if not is_still[1:].all() else ():
        frozen[first:stop] = True
    return frozen


def _placings(period: Period, is_still: Bools) -> Floats:
    """When a simulated game puts its players in place for a restart: they jump, and then stand."""
    time, positions = period.time, period.positions
    first, stop = runs(is_still).T
    # In a feed that updates slowly, they do so at every update.
    if is_still.mean() > 0.5 and len(first) >= _FEWEST_UPDATES:
        return time[:0]
    jump = np.maximum(first - 1, 1)
    jumps_m = np.nan_to_num(length(positions[jump] - positions[jump - 1]))
    moved = np.flatnonzero(~is_still)
    waited_s = time[jump] - time[moved[np.maximum(np.searchsorted(moved, jump) - 1, 0)]]
    stand_long = time[stop - 1] - time[jump] > _LONGEST_UPDATE_S
    least_m = np.maximum(_PLACING_M, np.where(stand_long, 0, _FASTEST_M_S * waited_s))
    return time[jump[(jumps_m > least_m[:, None]).sum(axis=1) >= _FEWEST_FOR_A_FEED]]


def _usual_wait_s(updates: Floats) -> float:
    return float(np.median(np.diff(updates))) if len(updates) >= _FEWEST_UPDATES else 0.0


def _longest_wait_s(usual_s: float) -> float:
    """Updates once a second come a little early or late, and then wait for the next row."""
    return max(_LONGEST_UPDATE_S, _LATE_UPDATE * usual_s * (usual_s <= _SLOWEST_UPDATES_S))


def _updates_slowly(counts: Ints) -> bool:
    """Whether the position changes every so many rows, whatever the player's speed."""
    usual = np.median(counts[:: 1 + len(counts) // 4000])
    is_regular = np.mean((counts > 1) & (np.abs(counts - usual) <= max(1, usual / 4))) > 0.75
    return bool(len(counts) >= 5 and is_regular)


def _repeats_of(first: Ints, last: Ints) -> Ints:
    """The rows after each `first`, up to and with its `last`."""
    counts = last - first
    return np.arange(counts.sum()) + np.repeat(first + 1 - (counts.cumsum() - counts), counts)
