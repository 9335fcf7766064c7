"""Array types, and the few helpers that every stage needs."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Picture = NDArray[np.uint8]  # (height, width, 3) in RGB, or (height, width)
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


Size = tuple[int, int]  # a picture's width and height


def runs(mask: Bools) -> Ints:
    """The first index and the index after the last of each unbroken run of True, as rows."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def equal_runs(values: Floats | Ints) -> Iterator[tuple[int, int]]:
    """The first index and the index after the last of each unbroken run of one value."""
    return pairwise(np.flatnonzero(np.diff(values, prepend=-np.inf, append=np.inf)).tolist())


def length(vectors: Floats) -> Floats:
    """The length on the ground of vectors whose last axis is x, y and perhaps z."""
    x, y = vectors[..., 0], vectors[..., 1]
    return np.sqrt(x * x + y * y)


def nearest(grid: Floats, times: Floats | float) -> Ints:
    """The index of the closest value in the rising `grid` to each of `times`."""
    return np.asarray(np.searchsorted((grid[1:] + grid[:-1]) / 2, times))


def within(times: Floats, spans: Floats) -> Bools:
    """Which of the rising `times` lie in any row (start, end) of `spans`, the end left out."""
    edges = np.searchsorted(times, np.reshape(spans, (-1, 2)) - 1e-6)
    opened = np.bincount(edges[:, 0], minlength=len(times) + 1)
    closed = np.bincount(edges[:, 1], minlength=len(times) + 1)
    return np.cumsum(opened - closed)[:-1] > 0


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def log_softmax(logits: Floats) -> Floats:
    """Over the last axis."""
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(logits: Floats) -> Floats:
    return np.exp(log_softmax(logits))


def logit(chance: Floats) -> Floats:
    return np.log(chance / (1 - chance))


def running_total(values: Floats) -> Floats:
    """Along the first axis, from zero, so that total[stop] - total[first] sums first:stop."""
    total = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=total[1:])
    return total


def calibrated(probability: Floats, slope: float, shift: float) -> Floats:
    """Platt's scaling."""
    return sigmoid(slope * logit(np.clip(probability, 1e-3, 1 - 1e-3)) + shift)
