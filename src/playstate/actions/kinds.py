"""Which action ended each spell on the ball: the networks' belief, within the definitions."""

import numpy as np

from playstate.actions.geometry import SHOOTING_RANGE_M, distance_to_goal, is_cross
from playstate.actions.weights import ActionWeights
from playstate.arrays import Bools, Floats, log_softmax
from playstate.game import ACTIONS, Pitch

NO_ACTION = ACTIONS.index("drive")
_PASS, _CROSS, _THROW_IN, _SHOT, _HEADER, _TACKLE, _BLOCK = (
    ACTIONS.index(name)
    for name in ("pass", "cross", "throw_in", "shot", "header", "tackle", "block")
)


def kind_probabilities(
    logits: Floats,
    start: Floats,
    end: Floats,
    pitch: Pitch,
    *,
    is_first_touch: Bools,
    is_keeper: Bools,
    follows_mate: Bools,
    reaches_mate: Bools,
    cross_by_geometry: float = ActionWeights.cross_by_geometry,
) -> Floats:
    """(touches, ACTIONS) in open play. Places have the attack towards +x; `end` may be NaN."""
    chance = np.exp(log_softmax(logits)) + 1e-6
    chance[:, _THROW_IN] = 0
    chance[distance_to_goal(start, pitch) > SHOOTING_RANGE_M + 5, _SHOT] = 0
    chance[reaches_mate, _SHOT] *= 0.3
    chance[reaches_mate, NO_ACTION] *= 0.1
    chance[~is_first_touch, _HEADER : _BLOCK + 1] *= 0.15
    chance[is_keeper, _BLOCK] = 0
    chance[follows_mate, _TACKLE : _BLOCK + 1] = 0

    played = chance[:, _PASS] + chance[:, _CROSS]
    may_cross = is_cross(start, np.array([pitch.length / 2 - 8, 0]), pitch)
    crossed = chance[:, _CROSS] / played * may_cross
    by_geometry = (
        cross_by_geometry * is_cross(start, end, pitch) + (1 - cross_by_geometry) * crossed
    )
    crossed = np.where(np.isnan(end[:, 0]), crossed, by_geometry)
    chance[:, _PASS], chance[:, _CROSS] = played * (1 - crossed), played * crossed
    return chance / chance.sum(axis=1, keepdims=True)


def restart_probabilities(restart: str | None, open_play: Floats) -> Floats:
    """A kicked restart is a pass, unless it is a shot."""
    chance = np.zeros(len(ACTIONS))
    if restart in ("throw_in", "penalty"):
        chance[_THROW_IN if restart == "throw_in" else _SHOT] = 1
    else:
        chance[_SHOT] = open_play[_SHOT] * (restart in ("free_kick", None))
        chance[_PASS] = 1 - chance[_SHOT]
    return chance
