"""Which way each team attacks in a period, and who keeps goal."""

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.match import Match, Period

_KEEPER_RANGE_M = 26.0
_KEEPER_GAP_M = 5.0
_SWEEPER_GAP_M = 12.0
_KICK_OFF_S = 2.0
_FEWEST_FOR_A_SHAPE = 6
_DECISIVE = 10.0


def find_sides(match: Match, period: Period, team: Ints) -> tuple[Floats, Bools]:
    """For each column: 1 if it attacks towards +x, else -1; and whether it is a goalkeeper."""
    x = _each_second(period)
    lean = (
        match.direction.get(period.number)
        or _lean_against_rivals(x[:, team == 0], x[:, team == 1])
        or _lean_in_all_periods(match, period, team == 0)
        - _lean_in_all_periods(match, period, team == 1)
    )
    attack = np.where((team == 0) == (lean >= 0), 1, -1).astype(np.float32)
    keeper = np.array([player.role == "goalkeeper" for player in match.players])
    from_own_goal = x * attack + match.pitch.length / 2
    for side in np.unique(team):
        if np.isnan(x[:, keeper & (team == side)]).all():
            keeper[team == side] |= _stays_behind(from_own_goal[:, team == side])
    return attack, keeper


def _each_second(period: Period) -> Floats:
    return period.positions[:: max(1, round(1 / period.frame_s)), :, 0]


def _lean_against_rivals(ours: Floats, theirs: Floats) -> float:
    """Positive if we attack towards +x: wherever play is, a team stands nearer its own goal."""
    both = ~np.isnan(ours).all(axis=1) & ~np.isnan(theirs).all(axis=1)
    if both.mean() < 0.05:
        return 0.0
    ours, theirs = ours[both], theirs[both]
    measures = (np.nanmean, np.nanmin, np.nanmax)
    return float(sum(np.mean(of(theirs, axis=1) - of(ours, axis=1)) for of in measures))


def _lean_in_all_periods(match: Match, period: Period, columns: Bools) -> float:
    """Defenders stay defenders, so the players' order shows whether a team has changed ends."""
    order = _usual_places(_each_second(period)[:, columns])
    lean = 0.0
    for other in match.periods:
        x = _each_second(other)[:, columns]
        agreement = float(np.sign(order @ _usual_places(x)))
        lean += agreement * _lean_alone(x, other.time[0] < _KICK_OFF_S, match.pitch.length / 2)
    return lean


def _usual_places(x: Floats) -> Floats:
    """How far each player usually is to the right of the team; 0 if never seen."""
    seen = ~np.isnan(x)
    middle = np.nansum(x, axis=1, keepdims=True) / np.maximum(seen.sum(axis=1, keepdims=True), 1)
    return np.nansum(x - middle, axis=0) / len(x)


def _lean_alone(x: Floats, is_from_kick_off: bool, goal_line: float) -> float:
    """The same from one team's shape."""
    x = x[(~np.isnan(x)).sum(axis=1) >= _FEWEST_FOR_A_SHAPE]
    if len(x) < 2:
        return 0.0
    lean = _looks_like_the_back(x, goal_line) - _looks_like_the_back(-x, goal_line)
    if is_from_kick_off:
        # All but the taker, at most, start in their own half.
        in_left_half, in_right_half = (int(np.sum(side * x[0] > 1.5) <= 1) for side in (1, -1))
        lean += _DECISIVE * (in_left_half - in_right_half)
    return lean


def _looks_like_the_back(x: Floats, goal_line: float) -> float:
    """Of the team's left end. The back is a goalkeeper alone, or else a line of defenders.

    Such a line is always the same players, who stand level, move as one and seldom go far up.
    """
    order = np.argsort(x, axis=1)
    depth = np.take_along_axis(x, order[:, :4], axis=1)
    gap = np.median(depth[:, 1] - depth[:, 0])
    if gap > 1.5 * _KEEPER_GAP_M and np.median(depth[:, 0]) < _KEEPER_RANGE_M - goal_line:
        return 2 * _DECISIVE
    same_players = np.sort(np.bincount(order[:, :2].ravel()))[-2:].mean() / len(x)
    steps = np.take_along_axis(np.diff(x, axis=0), order[:-1, :3], axis=1)
    disunity = np.nan_to_num(steps.std(axis=1)).clip(max=3).mean()
    spread = np.median(depth[:, 3] - depth[:, 0])
    furthest = np.quantile(depth[:, 1], 0.98)
    return float(8 * same_players - 3 * disunity - 0.5 * gap - 0.25 * spread - 0.04 * furthest)


def _stays_behind(from_own_goal: Floats) -> Bools:
    """Who is mostly well behind the rest, and more so if far out. A replaced keeper makes two."""
    if from_own_goal.shape[1] < 2:
        return np.zeros(from_own_goal.shape[1], bool)
    gap = np.sort(from_own_goal, axis=1)[:, 1:2] - from_own_goal
    behind = gap > np.where(from_own_goal < _KEEPER_RANGE_M, _KEEPER_GAP_M, _SWEEPER_GAP_M)
    return behind.sum(axis=0) > 0.5 * (~np.isnan(gap)).sum(axis=0)
