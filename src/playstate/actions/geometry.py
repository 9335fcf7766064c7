"""Actions that are defined by where they happen. Places are x, y with the attack towards +x."""

import numpy as np

from playstate.core.arrays import Bools, Floats, length
from playstate.core.game import (
    GOAL_HALF_WIDTH_M,
    PENALTY_AREA_DEPTH_M,
    PENALTY_AREA_HALF_WIDTH_M,
    Pitch,
)

_CROSSING_DEPTH_M = 30.0
_CROSSING_WIDTH_M = 16.0
_SHORTEST_CROSS_M = 10.0
SHOOTING_RANGE_M = 35.0
_SHOT_MISS_M = 5.0


def is_cross(start: Floats, end: Floats, pitch: Pitch) -> Bools:
    """From a wide attacking area, inwards into the penalty area."""
    goal_line = pitch.length / 2
    from_wide = (start[..., 0] > goal_line - _CROSSING_DEPTH_M) & (
        abs(start[..., 1]) > _CROSSING_WIDTH_M
    )
    into_area = (end[..., 0] > goal_line - PENALTY_AREA_DEPTH_M) & (
        abs(end[..., 1]) < PENALTY_AREA_HALF_WIDTH_M
    )
    inwards = (start[..., 1] - end[..., 1]) * np.sign(start[..., 1]) > _SHORTEST_CROSS_M
    return from_wide & into_area & inwards


def distance_to_goal(place: Floats, pitch: Pitch) -> Floats:
    return length(place[..., :2] - np.array([pitch.length / 2, 0]))


def is_towards_goal(start: Floats, heading: Floats, pitch: Pitch) -> Bools:
    """Within shooting range, on a line that meets the goal or nearly does."""
    ahead = (pitch.length / 2 - start[..., 0]) / np.maximum(heading[..., 0], 1e-6)
    miss = abs(start[..., 1] + ahead * heading[..., 1]) - GOAL_HALF_WIDTH_M
    return (distance_to_goal(start, pitch) < SHOOTING_RANGE_M) & (miss < _SHOT_MISS_M)
