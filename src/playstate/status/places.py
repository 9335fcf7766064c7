"""Where the laws put each restart."""

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, length
from playstate.core.game import (
    GOAL_AREA_DEPTH_M,
    GOAL_AREA_HALF_WIDTH_M,
    PENALTY_AREA_DEPTH_M,
    PENALTY_AREA_HALF_WIDTH_M,
    PENALTY_SPOT_M,
    RESTARTS,
    Pitch,
)
from playstate.motion import Motion

ANYWHERE = [RESTARTS.index("free_kick"), RESTARTS.index("drop_ball")]
WORST_FIT = -7.0
_SLACK_M = 3.0
_KICK_OFF = RESTARTS.index("kick_off")
_MOST_OVER_HALFWAY = 2
_DEEPEST_AT_KICK_OFF_M = 31.0
_WAITING_MS, _FEWEST_WAITING = 1.5, 5
# How far from halfway the players in view are, on average, and the spread of that.
_CROWD_M = {"kick_off": (5, 11), "penalty": (33, 6), "corner": (38, 10)}


def nearest_spots(position: Floats, attack: Floats, pitch: Pitch) -> Floats:
    """(restarts, ..., players, 2): the closest place where each could take each restart."""
    goal_line, touchline = pitch.length / 2, pitch.width / 2
    x = (position[..., 0] * attack).clip(-goal_line, goal_line)
    y = (position[..., 1] * attack).clip(-touchline, touchline)
    side, nought = np.copysign(touchline, y), 0 * x
    in_goal_area = np.clip(y, -GOAL_AREA_HALF_WIDTH_M, GOAL_AREA_HALF_WIDTH_M)
    spots = {
        "kick_off": (nought, nought),
        "goal_kick": (np.minimum(x, GOAL_AREA_DEPTH_M - goal_line), in_goal_area),
        "free_kick": (x, y),
        "corner": (nought + goal_line, side),
        "penalty": (nought + goal_line - PENALTY_SPOT_M, nought),
        "throw_in": (x, side),
        "drop_ball": (x, y),
    }
    return np.moveaxis(np.array([spots[name] for name in RESTARTS]) * attack, 1, -1)


def is_lined_up(motion: Motion, frames: Ints) -> Bools:
    """For a kick-off: all are in their own half, some wait at halfway, and none is far back."""
    attack = motion.attack[~motion.keeper]
    x = motion.position[frames][..., ~motion.keeper, 0] * attack
    in_view = [(~np.isnan(x[..., attack == way])).sum(axis=-1) for way in np.unique(motion.attack)]
    are_enough = (np.min(in_view, axis=0) >= 4) & (np.sum(in_view, axis=0) >= 8)
    are_in_place = ((x > _SLACK_M).sum(axis=-1) <= 1) & ~(x < -_DEEPEST_AT_KICK_OFF_M).any(axis=-1)
    return are_enough & are_in_place & ((abs(x) < _SLACK_M).sum(axis=-1) >= 2)


def is_set_for_penalty(motion: Motion, frames: Ints) -> Bools:
    """One player is alone in the area, near the spot, and a crowd waits at its edge."""
    position = motion.position[frames][:, ~motion.keeper]
    is_slow = length(motion.velocity[frames][:, ~motion.keeper]) < _WAITING_MS
    is_set = np.zeros(len(frames), bool)
    for way in (1, -1):
        depth, wide = motion.pitch.length / 2 - way * position[..., 0], abs(position[..., 1])
        is_inside = (depth < PENALTY_AREA_DEPTH_M - 1) & (wide < PENALTY_AREA_HALF_WIDTH_M - 1)
        may_take = is_inside & (depth > GOAL_AREA_DEPTH_M) & (wide < _SLACK_M)
        may_take &= motion.attack[~motion.keeper] == way
        waits = is_slow & (depth < PENALTY_AREA_DEPTH_M + 7) & (wide < PENALTY_AREA_HALF_WIDTH_M)
        is_alone = (is_inside.sum(axis=1) == 1) & may_take.any(axis=1)
        is_set |= is_alone & ((waits & ~is_inside).sum(axis=1) >= _FEWEST_WAITING)
    return is_set


def place_fit(position: Floats, attack: Floats, pitch: Pitch) -> Floats:
    """(restarts, ..., players + 1): from 0, where that player stands right to take that restart.

    The last is somebody unseen, if somebody is missing and the others stand right.
    """
    miss = length(nearest_spots(position, attack, pitch) - position) / _SLACK_M
    fit = np.nan_to_num(np.maximum(-0.5 * miss**2, WORST_FIT), nan=-np.inf)
    x = position[..., 0]
    count = (~np.isnan(x)).sum(axis=-1, keepdims=True)
    are_all_seen = count >= 22
    unseen = np.tile(WORST_FIT * are_all_seen, (len(RESTARTS), *[1] * x.ndim))
    middle = abs(np.nansum(x, axis=-1, keepdims=True)) / count.clip(min=1)
    for name, (usual, spread) in _CROWD_M.items():
        crowd_fit = -0.5 * ((middle - usual) / spread) ** 2 * (count > 0)
        unseen[RESTARTS.index(name)] += np.maximum(crowd_fit, WORST_FIT)
    fit = np.concatenate([fit, unseen], axis=-1)
    # Either way round, since one team's direction may be misjudged.
    over_halfway = np.minimum(*((way * x * attack > _SLACK_M).sum(axis=-1) for way in (1, -1)))
    fit[_KICK_OFF] += WORST_FIT * (over_halfway > _MOST_OVER_HALFWAY)[..., None]
    return fit
