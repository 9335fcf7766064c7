"""Which person in each snapshot is which tracked player, and how far from their track."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from playstate.core.arrays import Floats, length
from playstate.video.alignment.snapshots import Snapshots
from playstate.video.series import smoothed

_GATES_M = (4.0, 3.0, 2.0)
_KIT_WEIGHT = 1.5
_WANDER_S, _STRIDE_S = 4.0, 0.3  # over which a vest's error holds, and any error
_CAMERA_ERROR_M, _CAMERA_ERROR_REACH_M = 0.4, 25.0


@dataclass(frozen=True, eq=False)
class Pairs:
    time: Floats  # (snapshots,) of the video
    tracked: Floats  # (snapshots, players, 2) as the camera has the pitch
    misses: Floats  # from there to the player's picture; NaN if none was found
    kits: Floats  # (players, 3) as in Snapshots

    @cached_property
    def shifts(self) -> Floats:
        """The misses without their noise, and also where a player was hidden."""
        wander = smoothed(self.time, self.misses, _WANDER_S)
        return wander + smoothed(self.time, self.misses - wander, _STRIDE_S)

    def camera_errors(self) -> Floats:
        """(snapshots, 3, 2): what each one's misses share, as a map of a place's x, y and 1.

        The noisier the tracks, the less they are allowed to say.
        """
        is_paired = ~np.isnan(self.misses[..., :1])
        counts = is_paired.sum(axis=1).clip(1)
        places, misses = (np.where(is_paired, each, 0) for each in (self.tracked, self.misses))
        middle = places.sum(axis=1) / counts
        own = misses - (misses.sum(axis=1) / counts)[:, None]
        noise_m = np.median(length(own[is_paired[..., 0]])) + 0.05
        spans = (places - middle[:, None]) / _CAMERA_ERROR_REACH_M
        terms = np.concatenate([spans, np.ones_like(is_paired)], axis=-1) * is_paired
        caution = (noise_m / _CAMERA_ERROR_M) ** 2 * np.eye(3)
        errors = np.linalg.solve(terms.mT @ terms + caution, terms.mT @ misses)
        errors[:, :2] /= _CAMERA_ERROR_REACH_M
        errors[:, 2] -= (middle[:, None] @ errors[:, :2])[:, 0]
        return smoothed(self.time, errors, _STRIDE_S)


def pair_up(snapshots: Snapshots, tracked: Floats) -> Pairs:
    """Each round learns every player's kit and wander, and so can pair more strictly."""
    wander, worn = np.zeros_like(tracked), np.full((tracked.shape[1], 3), 1 / 3)
    is_shown = snapshots.shows(tracked)
    for gate_m in _GATES_M:
        people = np.full(tracked.shape[:2], -1)
        for snapshot, (expected, places, kits) in enumerate(
            zip(tracked + wander, snapshots.places, snapshots.kits, strict=True)
        ):
            costs = 9 * (length(expected[:, None] - places) / gate_m) ** 2 - 9
            costs -= _KIT_WEIGHT * np.log(3 * worn @ kits.T) - 2 * ~is_shown[snapshot, :, None]
            players, own = linear_sum_assignment(np.fmin(costs, 0))
            people[snapshot, players] = np.where(costs[players, own] < 0, own, -1)
        at, is_paired = (np.arange(len(snapshots))[:, None], people), people[..., None] >= 0
        misses = np.where(is_paired, snapshots.places[at] - tracked, np.nan)
        wander = smoothed(snapshots.time, misses, _WANDER_S)
        worn = np.where(is_paired, snapshots.kits[at], 0).sum(axis=0) + 1
        worn /= worn.sum(axis=1, keepdims=True)
    return Pairs(snapshots.time, tracked, misses, worn)
