"""Joins samples that are too far apart for straight lines."""

import numpy as np

from playstate.core.arrays import Floats, Ints


def curve(time: Floats, points: np.ndarray, at: Floats, longest_s: float) -> np.ndarray:
    """A Catmull-Rom spline. Straight lines would cut each turn short, and flatten each burst."""
    right = np.searchsorted(time, at).clip(1, len(time) - 1)
    left = right - 1
    span = time[right] - time[left]
    chord = points[right] - points[left]

    def slope(knot: Ints) -> np.ndarray:
        earlier, later = np.maximum(knot - 1, 0), np.minimum(knot + 1, len(time) - 1)
        seconds = time[later] - time[earlier]
        central = (points[later] - points[earlier]) / seconds * span
        return np.where(seconds <= 2 * longest_s, central, chord)

    share = (at - time[left]) / span
    bend = (slope(left) - chord) * (1 - share) - (slope(right) - chord) * share
    return points[left] + share * chord + share * (1 - share).clip(0) * bend
