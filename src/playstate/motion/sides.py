"""Which way each team attacks in a period, and who keeps goal."""

from collections.abc import Sequence

import numpy as np

from playstate.arrays import Bools, Floats, Ints
from playstate.game import Pitch
from playstate.match import Player

_KEEPER_RANGE_M = 26.0
_KEEPER_GAP_M = 5.0
_KICK_OFF_S = 2.0


def find_sides(
    time: Floats, position: Floats, team: Ints, players: Sequence[Player], pitch: Pitch
) -> tuple[Floats, Bools]:
    """For each column: 1 if it attacks towards +x, else -1; and whether it is a goalkeeper."""
    x = position[..., 0]
    first, second = x[:, team == 0], x[:, team == 1]
    lean = _lean_against_rivals(first, second) or (
        _lean_alone(time, first) - _lean_alone(time, second)
    )
    attack = np.where((team == 0) == (lean >= 0), 1, -1).astype(np.float32)
    keeper = np.array([player.role == "goalkeeper" for player in players])
    from_own_goal = x * attack + pitch.length / 2
    for side in np.unique(team):
        if np.isnan(x[:, keeper & (team == side)]).all():
            keeper[team == side] |= _stays_behind(from_own_goal[:, team == side])
    return attack, keeper


def _lean_against_rivals(ours: Floats, theirs: Floats) -> float:
    """Positive if we attack towards +x: wherever play is, a team stands nearer its own goal."""
    both = ~np.isnan(ours).all(axis=1) & ~np.isnan(theirs).all(axis=1)
    if both.mean() < 0.05:
        return 0.0
    ours, theirs = ours[both], theirs[both]
    measures = (np.nanmean, np.nanmin, np.nanmax)
    return float(sum(np.mean(of(theirs, axis=1) - of(ours, axis=1)) for of in measures))


def _lean_alone(time: Floats, x: Floats) -> float:
    """The same from one team's shape, in rough metres of evidence."""
    enough = (~np.isnan(x)).sum(axis=1) >= 6
    if not enough.any():
        return 0.0
    time, x = time[enough], x[enough]
    from_left, from_right = np.sort(x, axis=1), np.sort(-x, axis=1)
    lean = _looks_like_the_back(from_left) - _looks_like_the_back(from_right)
    # Most teams spend more time in their own half, but the best do not, so this counts for little.
    lean -= 0.1 * float(np.nanmean(x))
    if time[0] < _KICK_OFF_S:
        lean += 10 * (float(from_right[0, 1] > -1.5) - float(from_left[0, 1] > -1.5))
    return lean


def _looks_like_the_back(depth: Floats) -> float:
    """The back of a team is a goalkeeper alone, or a level line of defenders."""
    alone = float(np.median(depth[:, 1] - depth[:, 0]))
    if alone > 1.5 * _KEEPER_GAP_M:
        return alone
    return -float(np.median(depth[:, 3] - depth[:, 0]) + np.median(depth[:, 1] - depth[:, 0]))


def _stays_behind(from_own_goal: Floats) -> Bools:
    """Who is mostly near their goal and well behind the rest. A replaced keeper makes two."""
    if from_own_goal.shape[1] < 2:
        return np.zeros(from_own_goal.shape[1], bool)
    second_deepest = np.sort(from_own_goal, axis=1)[:, 1:2]
    behind = (from_own_goal < _KEEPER_RANGE_M) & (from_own_goal < second_deepest - _KEEPER_GAP_M)
    comparable = ~np.isnan(from_own_goal + second_deepest)
    return behind.sum(axis=0) > 0.5 * comparable.sum(axis=0)
