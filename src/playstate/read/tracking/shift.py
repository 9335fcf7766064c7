"""Finds positions that are all a few metres off the pitch, as from corners picked on a map."""

import numpy as np

from playstate.core.arrays import Floats, Ints, length
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.match import Period
from playstate.read.tracking.frames import each_second

_LEAST_SHIFT_M = 2.0
_FEWEST_PLAYER_SECONDS = 1500
_FEWEST_AT_KICK_OFF = 6
_KICK_OFF_S = 1.0
_MOST_SHIFT_M = 14.0
_RUNNING_M_S = 3.0
# The shares of positions that lie beyond each line: corners are rarer than throw-ins.
_BEYOND = np.array([0.0005, 0.002])
# How much further than from line to line the players then reach, at least and at most.
_SPARE_M = (-1.5, 6.5)
_MOST_OVERRUN_M = 3.5


def find_shift(
    source: str, periods: list[Period], team: Ints, pitch: Pitch, remedy: str | None
) -> Floats:
    """What to take off x and y. A shift that shows, but not its size, is refused with `remedy`."""
    shift = np.zeros(2, np.float32)
    half = np.array([pitch.length, pitch.width]) / 2
    places, speeds = map(np.concatenate, zip(*(_in_play(p, half) for p in periods), strict=True))
    running = places[speeds > _RUNNING_M_S]
    if len(places) < _FEWEST_PLAYER_SECONDS or len(running) < 100:
        return shift
    low, high = (np.diag(np.quantile(places, q, axis=0)) for q in (_BEYOND, 1 - _BEYOND))
    middle, spare = (low + high) / 2, high - low - 2 * half
    spans_the_pitch = (_SPARE_M[0] < spare) & (spare < _SPARE_M[1])
    # Players fetch the ball from well outside the lines, but they do not play there.
    runs_outside = np.quantile(running * np.sign(middle), 0.997, axis=0) > half + 1
    if spans_the_pitch[1] and runs_outside[1] and abs(middle[1]) > _LEAST_SHIFT_M:
        shift[1] = middle[1]

    lines = [line for period in periods for line in _halfway_lines(period, team)]
    line = float(np.mean(lines)) if lines and np.ptp(lines) < 4 else np.nan
    overrun, overrun_after = (max(high[0] - s, s - low[0]) - half[0] for s in (0, line))
    is_confirmed = (spans_the_pitch[0] and abs(middle[0] - line) < _LEAST_SHIFT_M) or (
        overrun_after < _MOST_OVERRUN_M < overrun and overrun - overrun_after > _LEAST_SHIFT_M
    )
    if abs(line) > _LEAST_SHIFT_M and (
        is_confirmed or (len(lines) > 1 and overrun_after < overrun)
    ):
        shift[0] = line
    elif (
        remedy and spans_the_pitch[0] and abs(middle[0]) > 2 * _LEAST_SHIFT_M and not abs(line) < 2
    ):
        cause = (
            f"the players go {overrun:.0f} m beyond one goal line and never reach the other, and no"
            " kick-off shows where the halfway line is"
        )
        raise Refusal(source, cause, remedy)
    return shift.round(1)


def _in_play(period: Period, half: Floats) -> tuple[Floats, Floats]:
    """Positions and speeds, without the minutes that a player spent at the side, as on a bench."""
    time, places = each_second(period)
    speeds = length(np.diff(places, axis=0)) / np.diff(time)[:, None]
    if not len(speeds):
        return places[:0, 0], time[:0]
    is_central = (np.abs(places[1:]) < half * (1, 0.6)).all(axis=-1)
    minute = np.arange(len(speeds)) // 60
    playing = np.logical_or.reduceat(is_central, np.arange(0, len(speeds), 60))[minute]
    playing &= ~np.isnan(speeds)
    return places[1:][playing], speeds[playing]


def _halfway_lines(period: Period, team: Ints) -> list[float]:
    """At the kick-off a team's front players stand on the line, and one of them may be over it."""
    if period.time[0] > _KICK_OFF_S or period.time[-1] < 0:
        return []
    frame = period.positions[np.searchsorted(period.time, 0)]
    lines = []
    for side in np.unique(team):
        x = frame[team == side, 0]
        x = x[~np.isnan(x)]
        if len(x) >= _FEWEST_AT_KICK_OFF:
            way = -np.sign(x.mean())
            taker, first, second = np.sort(x * way)[:-4:-1]
            is_a_line = min(taker - first, first - second) < 1.5 and taker - first < 4
            if is_a_line and abs(first) < _MOST_SHIFT_M and first - np.min(x * way) > 12:
                lines.append(float(first * way))
    return lines
