"""A second opinion on the dead ball, from little but how hard the players run before and after.

It is blunter than the network. But it judges them against the rest of their own period, which the
network cannot see, so the tracking system and the level of play hardly sway it.
"""

from collections.abc import Sequence

import numpy as np

from playstate.core.arrays import Bools, Floats, length, running_total
from playstate.motion import Motion
from playstate.status.coverage import enough_players

_QUANTILES = np.array([0.25, 0.5, 0.75, 0.95])
_EDGES_S = np.array([-12, -4.8, -1.6, 0, 1.6, 4.8, 12])
_USUAL_SPEED_MS = 1.5
_FAR_FROM_LINE_M = -4.0
_CHANGE_S = 1.6  # so long that a provider's smoothing leaves most of a change of velocity
# A period's own level is one that play reaches even if the ball is dead half the time.
_LEVEL_QUANTILE = 0.75
# A short file may show only a stoppage, so its level leans on this one: 4 speeds and 3 changes.
_USUAL_LEVEL = np.array([0.85, 1.15, 1.4, 1.8, 0.6, 1.05, 1.7])
_USUAL_LEVEL_WORTH_S = 90.0
_MOST_BELOW_USUAL = 0.6
_UNSEEN_BELOW_LEVEL = 0.25  # about halfway from play to a stoppage


def pace_logits(motion: Motion, stride: int, weights: Sequence[float]) -> Floats:
    """A stored model may have weights for only the first features."""
    return pace_features(motion, stride)[:, : len(weights) - 1] @ weights[:-1] + weights[-1]


def pace_features(motion: Motion, stride: int) -> Floats:
    """(frames, 72), over six spans.

    The first 30 are four speeds, and whether somebody stands at a touchline. The rest are those
    speeds and three changes of velocity, against the period's own level.
    """
    rate_hz = motion.rate_hz / stride
    velocity = motion.velocity[::stride][:, ~motion.keeper]
    speed = length(velocity)
    speeds = _quantiles(speed)
    outside = abs(motion.position[::stride][:, ~motion.keeper, 1]) - motion.pitch.width / 2
    waiting = np.fmax.reduce(outside - speed / 2, axis=1, initial=_FAR_FROM_LINE_M)
    plain = [np.log(np.nan_to_num(speeds, nan=_USUAL_SPEED_MS) + 0.5), waiting.clip(max=0) / 4]

    reach = round(_CHANGE_S / 2 * rate_hz)
    padded = np.pad(velocity, [(reach, reach), (0, 0), (0, 0)], constant_values=np.nan)
    changes = _quantiles(length(padded[2 * reach :] - padded[: -2 * reach]))[:, 1:]
    effort = np.log(np.hstack([speeds + 0.5, changes + 0.15]))
    is_known = enough_players(motion)[::stride] & ~np.isnan(effort).any(axis=1)
    relative = np.nan_to_num(effort - _level(effort, is_known, rate_hz), nan=-_UNSEEN_BELOW_LEVEL)
    return np.hstack([_over_spans(each, rate_hz) for each in (np.column_stack(plain), relative)])


def _quantiles(values: Floats) -> Floats:
    """Among the players who are seen."""
    values = np.pad(values, [(0, 0), (0, 1)], constant_values=np.nan)  # there may be only keepers
    ranks = (_QUANTILES * np.isfinite(values).sum(axis=1, keepdims=True)).astype(int)
    return np.take_along_axis(np.sort(values, axis=1), ranks, axis=1)


def _level(effort: Floats, is_known: Bools, rate_hz: float) -> Floats:
    own = np.quantile(np.vstack([effort[is_known], _USUAL_LEVEL]), _LEVEL_QUANTILE, axis=0)
    seconds = is_known.sum() / rate_hz
    trust = seconds / (seconds + _USUAL_LEVEL_WORTH_S)
    return _USUAL_LEVEL + trust * np.maximum(own - _USUAL_LEVEL, -_MOST_BELOW_USUAL)


def _over_spans(now: Floats, rate_hz: float) -> Floats:
    """Each column's mean between each two of the edges."""
    edges = np.round(_EDGES_S * rate_hz).astype(int)
    total = running_total(np.pad(now, [(edges[-1], edges[-1]), (0, 0)], "edge"))
    sums = np.diff(total[np.arange(len(now))[:, None] + edges + edges[-1]], axis=1)
    return (sums / np.diff(edges)[:, None]).reshape(len(now), -1)
