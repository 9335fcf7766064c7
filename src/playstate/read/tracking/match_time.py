"""Tells match time from a warm-up, half-time or a shoot-out that was tracked with it."""

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, length
from playstate.core.game import CENTRE_CIRCLE_RADIUS_M
from playstate.core.match import Period
from playstate.read.tracking.frames import each_second

_EARLY_S = 2.0
_FEWEST_IN_A_TEAM = 5
_OVER_THE_LINE_M = 1.5
_HUDDLE_M = 5.0
_LIVELY_M_S = 1.0
_OPENING_PLAY_S = 30
# For two teams and for one. A team alone may well be pinned in its own half for a while.
_SHORTEST_WARM_UP_S = {2: 60, 1: 150}
_LEAST_IDLE_SHARE = {2: 0.6, 1: 0.85}
_AS_A_BLOCK = 0.55  # the share of the players' running that their middle does too
_SHORTEST_AFTERMATH_S = 90
_SHOOT_OUT = 5


def is_shoot_out(period: Period) -> bool:
    """All but the taker and the goalkeepers wait in the centre circle, or are not tracked."""
    _, places = each_second(period)
    seen = (~np.isnan(places[..., 0])).sum(axis=1)
    if period.number == _SHOOT_OUT and np.median(seen) < _FEWEST_IN_A_TEAM:
        return True
    return period.number > 2 and bool(_wait_in_the_centre(places).mean() > 0.6)


def match_time(period: Period, team: Ints) -> tuple[float, float]:
    """From when and until when the period is football. Infinite where nothing is to be left out."""
    start = 0.0 if period.time[0] < -_EARLY_S < 0 < period.time[-1] else -np.inf
    time, places = each_second(period)
    time, places = time[time >= start], places[time >= start]
    sides = [places[:, team == side] for side in np.unique(team)]
    is_seen = np.all([_count(side) >= _FEWEST_IN_A_TEAM for side in sides], axis=0)
    if is_seen.sum() < _SHORTEST_WARM_UP_S[2] + _OPENING_PLAY_S:
        return start, np.inf
    time, places, sides = time[is_seen], places[is_seen], [side[is_seen] for side in sides]
    apart = _keep_to_their_halves(sides)
    gathered = _wait_in_the_centre(places) | np.all([_huddle(side) for side in sides], axis=0)

    idle = apart | gathered
    kick_off = _first_kick_off(time, places, apart, idle)
    is_long = kick_off >= _SHORTEST_WARM_UP_S[len(sides)]
    if is_long and idle[:kick_off].mean() >= _LEAST_IDLE_SHARE[len(sides)]:
        is_pinned_back = len(sides) == 1 and _moves_as_a_block(places[:kick_off])
        start = start if is_pinned_back else float(time[kick_off])

    over = idle if len(sides) == 2 else gathered
    # The second from which idle ones outnumber the others by most, each of those counting twice.
    lead = np.cumsum(np.where(over, 1, -2)[::-1])[::-1]
    end = int(lead.argmax())
    has_play = (~over[kick_off:end]).sum() >= _OPENING_PLAY_S
    return start, float(time[end]) if lead[end] >= _SHORTEST_AFTERMATH_S and has_play else np.inf


def _count(places: Floats) -> Ints:
    return (~np.isnan(places[..., 0])).sum(axis=1)


def _keep_to_their_halves(sides: list[Floats]) -> Bools:
    """But for one player each, who may be about to kick off."""

    def all_behind(side: Floats, way: int) -> Bools:
        return (side[..., 0] * way > _OVER_THE_LINE_M).sum(axis=1) <= 1

    ways = ((1, -1), (-1, 1))
    return np.any([np.all(list(map(all_behind, sides, way)), axis=0) for way in ways], axis=0)


def _wait_in_the_centre(places: Floats) -> Bools:
    near = (length(places) < CENTRE_CIRCLE_RADIUS_M + 3).sum(axis=1)
    return (near >= 0.7 * _count(places)) & (near >= _FEWEST_IN_A_TEAM)


def _huddle(side: Floats) -> Bools:
    middle = np.nansum(side, axis=1, keepdims=True) / _count(side)[:, None, None]
    return (length(side - middle) < _HUDDLE_M).sum(axis=1) >= 0.8 * _count(side)


def _moves_as_a_block(side: Floats) -> bool:
    """As a team does in play, where all follow the ball."""
    steps = np.nan_to_num(np.diff(side, axis=0))
    return bool(length(steps.sum(axis=1)).sum() > _AS_A_BLOCK * length(steps).sum())


def _first_kick_off(time: Floats, places: Floats, apart: Bools, idle: Bools) -> int:
    """The last second in which players wait on the halfway line before lively play, or 0."""
    on_the_line = (np.abs(places[..., 0]) < 2 * _OVER_THE_LINE_M).sum(axis=1) >= 2
    for at in np.flatnonzero(apart[:-1] & ~apart[1:] & on_the_line[:-1]):
        after = slice(at + 1, at + 1 + _OPENING_PLAY_S)
        speeds = length(np.diff(places[after], axis=0)) / np.diff(time[after])[:, None]
        speeds = speeds[~np.isnan(speeds)]
        if len(speeds) and idle[after].mean() < 0.5 and speeds.mean() > _LIVELY_M_S:
            return int(at)
    return 0
