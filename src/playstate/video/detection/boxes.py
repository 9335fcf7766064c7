"""Boxes are rows of left, top, right and bottom."""

import numpy as np

from playstate.core.arrays import Floats


def centres(boxes: Floats) -> Floats:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def sides(boxes: Floats) -> Floats:
    return boxes[..., 2:] - boxes[..., :2]


def overlaps(first: Floats, second: Floats) -> Floats:
    """(first, second): the intersection over the union."""
    shared = _shared_area(first, second)
    return shared / (_area(first)[:, None] + _area(second) - shared + 1e-9)


def covered_share(first: Floats, second: Floats) -> Floats:
    """(first, second): how much of the first box lies in the second."""
    return _shared_area(first, second) / (_area(first)[:, None] + 1e-9)


def _area(boxes: Floats) -> Floats:
    return sides(boxes).prod(axis=-1)


def _shared_area(first: Floats, second: Floats) -> Floats:
    near = np.maximum(first[:, None, :2], second[:, :2])
    far = np.minimum(first[:, None, 2:], second[:, 2:])
    return (far - near).clip(0).prod(axis=-1)
