"""The colours of each person's shirt, shorts and socks, and of the grass that shows their light."""

import cv2
import numpy as np

from playstate.core.arrays import Floats, Picture
from playstate.video.detection.boxes import centres, sides

SHIRT, SHORTS, SOCKS, GRASS = range(4)
_ACROSS, _DOWN = np.linspace(-0.9, 0.9, 19), np.linspace(0.04, 1.08, 27)  # in shares of the box
_BANDS = np.array([(0.18, 0.44), (0.49, 0.62), (0.72, 0.92)])


def kit_colours(picture: Picture, boxes: Floats) -> Floats:
    """(boxes, 4, 3) RGB."""
    if not len(boxes):
        return np.zeros((0, 4, 3), np.float32)
    size = sides(boxes)
    columns = centres(boxes)[:, :1] + size[:, :1] * _ACROSS - 0.5
    rows = boxes[:, 1:2] + size[:, 1:] * _DOWN - 0.5
    places = np.stack(np.broadcast_arrays(columns[:, None], rows[..., None]), axis=-1)
    flat = places.astype(np.float32).reshape(len(boxes), -1, 2)
    pixels = cv2.remap(picture, flat, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    pixels = pixels.reshape(*places.shape[:3], 3).astype(np.float32)
    beside = pixels[:, _DOWN > 0.75][:, :, abs(_ACROSS) > 0.55].reshape(len(boxes), -1, 3)
    grass = np.median(beside, axis=1)
    is_inside = abs(_ACROSS) < 0.45
    body = pixels[:, :, is_inside]
    # A pixel counts by how little it looks like the grass, and how near the middle it is.
    unlike = np.linalg.norm(body - grass[:, None, None], axis=-1) / (
        grass.mean(axis=1)[:, None, None] + 20
    )
    weights = (np.minimum(unlike / 0.45, 1) ** 3 + 1e-3) * np.exp(
        -0.5 * (_ACROSS[is_inside] / 0.25) ** 2
    )
    bands = ((_BANDS[:, :1] <= _DOWN) & (_BANDS[:, 1:] >= _DOWN)).astype(np.float32)
    totals = bands @ (weights[..., None] * body).sum(axis=2)
    colours = totals / (weights.sum(axis=2) @ bands.T)[..., None]
    return np.concatenate([colours, grass[:, None]], axis=1).astype(np.float32)
