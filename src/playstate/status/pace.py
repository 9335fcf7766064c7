"""A second opinion on the dead ball, from little but how fast the players go before and after.

It is much blunter than the network, but a tracking system's quirks hardly sway it.
"""

from collections.abc import Sequence

import numpy as np

from playstate.core.arrays import Floats, length, running_total
from playstate.motion import Motion

_QUANTILES = np.array([0.25, 0.5, 0.75, 0.95])
_EDGES_S = np.array([-12, -4.8, -1.6, 0, 1.6, 4.8, 12])
_USUAL_SPEED_MS = 1.5
_FAR_FROM_LINE_M = -4.0


def pace_logits(motion: Motion, stride: int, weights: Sequence[float]) -> Floats:
    return pace_features(motion, stride) @ weights[:-1] + weights[-1]


def pace_features(motion: Motion, stride: int) -> Floats:
    """(frames, 30): four speeds, and whether somebody stands at a touchline, over six spans."""
    speed = length(motion.velocity[::stride][:, ~motion.keeper])
    speed = np.pad(speed, [(0, 0), (0, 1)], constant_values=np.nan)  # there may be only keepers
    ranks = (_QUANTILES * np.isfinite(speed).sum(axis=1, keepdims=True)).astype(int)
    speeds = np.take_along_axis(np.sort(speed, axis=1), ranks, axis=1)
    outside = abs(motion.position[::stride][:, ~motion.keeper, 1]) - motion.pitch.width / 2
    waiting = np.fmax.reduce(outside - speed[:, :-1] / 2, axis=1, initial=_FAR_FROM_LINE_M)
    now = np.column_stack(
        [np.log(np.nan_to_num(speeds, nan=_USUAL_SPEED_MS) + 0.5), waiting.clip(max=0) / 4]
    )

    edges = np.round(_EDGES_S * motion.rate_hz / stride).astype(int)
    total = running_total(np.pad(now, [(edges[-1], edges[-1]), (0, 0)], "edge"))
    sums = np.diff(total[np.arange(len(now))[:, None] + edges + edges[-1]], axis=1)
    means = sums / np.diff(edges)[:, None]
    return means.reshape(len(now), -1)
