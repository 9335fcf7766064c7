"""Which action ended each spell on the ball: the networks' belief, within the definitions."""

import numpy as np

from playstate.actions.geometry import SHOOTING_RANGE_M, distance_to_goal, is_cross
from playstate.core.arrays import Bools, Floats, softmax
from playstate.core.game import ACTIONS, Pitch
from playstate.core.rules import (
    BLOCK,
    CROSS,
    DRIVE,
    HEADER,
    PASS,
    SHOT,
    THROW_IN,
    possible_in_open_play,
)

NO_ACTION = DRIVE
_HEADING_RANGE_M = 14.0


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
    shot_odds: Floats,
    cross_by_geometry: float,
) -> Floats:
    """(touches, ACTIONS) in open play. Places have the attack towards +x; `end` may be NaN."""
    chance = softmax(logits) + 1e-6
    chance *= possible_in_open_play(np.arange(len(ACTIONS)), follows_mate[:, None])
    to_goal = distance_to_goal(start, pitch)
    chance[:, SHOT] *= np.where(to_goal > SHOOTING_RANGE_M + 5, 0, shot_odds)
    chance[:, HEADER] *= np.where(to_goal > _HEADING_RANGE_M, 1, shot_odds)
    chance[reaches_mate, SHOT] *= 0.3
    chance[reaches_mate, NO_ACTION] *= 0.1
    chance[~is_first_touch, HEADER : BLOCK + 1] *= 0.15
    chance[is_keeper, BLOCK] = 0

    played = chance[:, PASS] + chance[:, CROSS]
    may_cross = is_cross(start, np.array([pitch.length / 2 - 8, 0]), pitch)
    crossed = chance[:, CROSS] / played * may_cross
    by_geometry = (
        cross_by_geometry * is_cross(start, end, pitch) + (1 - cross_by_geometry) * crossed
    )
    crossed = np.where(np.isnan(end[:, 0]), crossed, by_geometry)
    chance[:, PASS], chance[:, CROSS] = played * (1 - crossed), played * crossed
    return chance / chance.sum(axis=1, keepdims=True)


def restart_probabilities(restart: str | None, open_play: Floats) -> Floats:
    """A kicked restart is a pass, unless it is a shot."""
    chance = np.zeros(len(ACTIONS))
    if restart in ("throw_in", "penalty"):
        chance[THROW_IN if restart == "throw_in" else SHOT] = 1
    else:
        chance[SHOT] = open_play[SHOT] * (restart in ("free_kick", None))
        chance[PASS] = 1 - chance[SHOT]
    return chance
