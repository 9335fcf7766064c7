"""How much of a track's movement is the tracker's.

Each estimate is the standard deviation in metres of a white noise that disturbs speeds as much.
"""

import numpy as np

from playstate.core.arrays import Floats, length

_MOST_PROBES = 2000
_FOURTH_DIFFERENCE = np.array([1, -4, 6, -4, 1], np.float32)
# A player's centre hardly moves to and fro within a few fifths of a second, so there all is noise.
_JITTER_BIN_S = 0.2
_WANDER_BIN_S = 0.8
# What real play alone gives over the longer bins, at most, in m √s.
_PLAY_AS_WANDER = 0.07
_LEAST_SHARE_OF_STAIRS = 0.3
# More samples than one in this time see the same stair again, and average nothing out.
_SHORTEST_STAIR_S = 0.09


def estimate_jitter(time: Floats, xy: Floats, frame_s: float) -> float:
    """Noise that was interpolated or rounded is smooth from one sample to the next.

    So it is also measured between the means of a few samples, and by the size of the rounding.
    """
    between_bins = _between_bins(time, xy, frame_s, _JITTER_BIN_S, 0.5)
    return max(_between_samples(time, xy), between_bins, _rounding(xy, frame_s))


def estimate_wander(time: Floats, xy: Floats, frame_s: float) -> float:
    """The noise of a track that was interpolated between slow updates. It shows in walking."""
    measured = _between_bins(time, xy, frame_s, _WANDER_BIN_S, 0.25)
    return float(np.sqrt(max(measured**2 - _PLAY_AS_WANDER**2 / frame_s, 0)))


def _between_samples(time: Floats, xy: Floats) -> float:
    middle = np.linspace(1, len(time) - 2, min(len(time) - 2, _MOST_PROBES)).astype(int)
    share = (time[middle] - time[middle - 1]) / (time[middle + 1] - time[middle - 1])
    expected = xy[middle - 1] + share[:, None] * (xy[middle + 1] - xy[middle - 1])
    # Under pure noise, the median of this distance is √(1.5 · 2 ln 2) deviations.
    return float(np.median(length(xy[middle] - expected))) / 1.44


def _between_bins(time: Floats, xy: Floats, frame_s: float, bin_s: float, quantile: float) -> float:
    per_bin = round(bin_s / frame_s + 0.01)
    span = per_bin * len(_FOURTH_DIFFERENCE)
    if per_bin < 2 or len(time) < 8 * span:
        return 0.0
    probes = min(len(time) // per_bin, _MOST_PROBES // per_bin * 2)
    first = np.linspace(0, len(time) - span, probes, dtype=int)
    first = first[time[first + span - 1] - time[first] < 1.2 * span * frame_s]
    if len(first) < 20:
        return 0.0
    rows = first[:, None] + np.arange(span)
    weights = np.repeat(_FOURTH_DIFFERENCE, per_bin)
    # Taken from each probe's own straight line, so that uneven times add nothing.
    elapsed = time[rows] - time[first, None]
    velocity = (xy[rows[:, -1]] - xy[first]) / elapsed[:, -1:]
    left = weights @ xy.take(rows, axis=0) - velocity * (elapsed @ weights)[:, None]
    under_pure_noise = np.sqrt(-2 * np.log(1 - quantile) * (weights @ weights))
    return float(np.quantile(length(left), quantile) / under_pure_noise)


def _rounding(xy: Floats, frame_s: float) -> float:
    """A rounded track is a staircase: many of its steps follow a repeat."""
    first = np.linspace(0, len(xy) - 3, min(len(xy) - 2, _MOST_PROBES), dtype=int)
    before, step = length(np.diff(xy.take(first + np.arange(3)[:, None], axis=0), axis=0))
    moves = step > 0
    if moves.sum() < 5 or np.mean(before[moves] == 0) < _LEAST_SHARE_OF_STAIRS:
        return 0.0
    stairs = step[moves & (before == 0)]
    stair_m = np.sqrt(np.mean(np.minimum(stairs, 2 * np.median(stairs)) ** 2))
    return float(stair_m / np.sqrt(12) * np.sqrt(max(_SHORTEST_STAIR_S / frame_s, 1)))
