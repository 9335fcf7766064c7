"""The pitch's painted lines, for a pitch of any size."""

from functools import cache
from typing import NamedTuple

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.core.game import (
    CENTRE_CIRCLE_RADIUS_M,
    GOAL_AREA_DEPTH_M,
    GOAL_AREA_HALF_WIDTH_M,
    PENALTY_AREA_DEPTH_M,
    PENALTY_AREA_HALF_WIDTH_M,
    PENALTY_SPOT_M,
)
from playstate.video.camera.geometry import ARC, LENGTH, PITCH


class Marking(NamedTuple):
    """Its points are `path` in metres plus `anchor` in shares of the half length and half width."""

    name: str
    anchor: Floats  # (2, 2), at the start and the end
    path: Floats  # (2, 2) for a straight line; for a circle, its centre and then its two angles
    is_circle: bool = False


def _markings() -> list[Marking]:
    def marking(name: str, anchor: list, path: list, is_circle: bool = False) -> Marking:
        return Marking(name, np.broadcast_to(anchor, (2, 2)), np.array(path, float), is_circle)

    still = [[0, 0], [0, 0]]
    found = [
        marking("far touchline", [[-1, 1], [1, 1]], still),
        marking("near touchline", [[-1, -1], [1, -1]], still),
        marking("halfway line", [[0, -1], [0, 1]], still),
        marking("centre circle", [0, 0], [[0, 0], [0, 2 * np.pi]], True),
    ]
    arc = np.arccos((PENALTY_AREA_DEPTH_M - PENALTY_SPOT_M) / CENTRE_CIRCLE_RADIUS_M)
    for side, end in (("left", -1), ("right", 1)):
        found.append(marking(f"{side} goal line", [[end, -1], [end, 1]], still))
        for area, depth, half in (
            ("penalty area", PENALTY_AREA_DEPTH_M, PENALTY_AREA_HALF_WIDTH_M),
            ("goal area", GOAL_AREA_DEPTH_M, GOAL_AREA_HALF_WIDTH_M),
        ):
            front = -end * depth
            found += [
                marking(f"{side} {area}, front", [end, 0], [[front, -half], [front, half]]),
                marking(f"{side} {area}, far", [end, 0], [[0, half], [front, half]]),
                marking(f"{side} {area}, near", [end, 0], [[0, -half], [front, -half]]),
            ]
        facing = np.pi * (end > 0)
        path = [[-end * PENALTY_SPOT_M, 0], [facing - arc, facing + arc]]
        found.append(marking(f"{side} penalty arc", [end, 0], path, True))
    return found


MARKINGS = _markings()
_ANCHORS = np.array([each.anchor[0] for each in MARKINGS], float)
_ORIGINS = np.array([each.path[0] for each in MARKINGS])
_IS_CIRCLE = np.array([each.is_circle for each in MARKINGS])
_IS_ARC = _IS_CIRCLE & (_ANCHORS[:, 0] != 0)
_RUNS_ACROSS = np.array([np.ptp(each.anchor + each.path, axis=0)[0] == 0 for each in MARKINGS])


def marking_points(camera: Floats, step_m: float = 1.0) -> tuple[Floats, Ints]:
    """Points in order along every marking of the camera's pitch, and the marking of each."""
    anchors, offsets, markings = _samples(step_m)
    outwards = (offsets - _ORIGINS[markings]) * _IS_ARC[markings, None] / CENTRE_CIRCLE_RADIUS_M
    return anchors * camera[PITCH] / 2 + offsets + camera[ARC] * outwards, markings


def off_marking(camera: Floats, ground: Floats, markings: Ints) -> Floats:
    """Signed metres from each point to its marking, as if that had no ends."""
    origins = _ANCHORS[markings] * camera[..., None, PITCH] / 2 + _ORIGINS[markings]
    x, y = ground[..., 0] - origins[..., 0], ground[..., 1] - origins[..., 1]
    straight = np.where(_RUNS_ACROSS[markings], x, y)
    radius = CENTRE_CIRCLE_RADIUS_M + camera[..., ARC, None] * _IS_ARC[markings]
    return np.where(_IS_CIRCLE[markings], np.hypot(x, y) - radius, straight)


def spots(camera: Floats) -> Floats:
    """The centre spot and the two penalty spots."""
    return np.outer([0, -1, 1], [camera[LENGTH] / 2 - PENALTY_SPOT_M, 0])


@cache
def _samples(step_m: float) -> tuple[Floats, Floats, Ints]:
    anchors, offsets, markings = [], [], []
    for number, each in enumerate(MARKINGS):
        if each.is_circle:
            count = int(np.ptp(each.path[1]) * CENTRE_CIRCLE_RADIUS_M / step_m) + 2
            angles = np.linspace(each.path[1, 0], each.path[1, 1], count)
            round_it = np.column_stack([np.cos(angles), np.sin(angles)])
            offsets.append(each.path[0] + CENTRE_CIRCLE_RADIUS_M * round_it)
        else:
            count = int(np.ptp(each.anchor * [52.5, 34] + each.path, axis=0).max() / step_m) + 2
            offsets.append(np.linspace(each.path[0], each.path[1], count))
        anchors.append(np.linspace(each.anchor[0], each.anchor[1], count))
        markings.append(np.full(count, number))
    return np.concatenate(anchors), np.concatenate(offsets), np.concatenate(markings)
