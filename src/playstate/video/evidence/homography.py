"""Maps from the ground to a picture. Every function takes any leading axes."""

import numpy as np

from playstate.core.arrays import Floats


def fit_homography(ground: Floats, pixels: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """From (..., points, 2) twice: the 3 × 3 map, and how firmly the points fix it.

    The firmness is 0 for too few points or points in a line, and about 0.1 for a good spread.
    Points of no weight may be NaN. The map gives a positive depth amid the points.
    """
    (source, to_source), (target, to_target) = (
        _normalised(points, weights) for points in (ground, pixels)
    )
    none = np.zeros_like(source)
    rows = np.concatenate(
        [
            np.concatenate([source, none, -target[..., :1] * source], axis=-1),
            np.concatenate([none, source, -target[..., 1:2] * source], axis=-1),
        ],
        axis=-2,
    )
    weighted = rows * np.concatenate([weights, weights], axis=-1)[..., None]
    values, vectors = np.linalg.eigh(weighted.mT @ rows)
    unit = (vectors[..., 0] * np.copysign(1, vectors[..., 8:, 0])).reshape(*values.shape[:-1], 3, 3)
    firmness = np.sqrt(abs(values[..., 1]) / (values[..., -1] + 1e-12))
    return np.linalg.solve(to_target, unit @ to_source), firmness


def project(homography: Floats, ground: Floats) -> tuple[Floats, Floats]:
    """The pixels of (..., points, 2), and at each the 2 × 2 pixels per metre of x and of y.

    Both are NaN behind the camera.
    """
    mapped = ground @ homography[..., :2].mT + homography[..., None, :, 2]
    depth = np.where(mapped[..., 2:] > 1e-9, mapped[..., 2:], np.nan)
    pixels = mapped[..., :2] / depth
    linear, tilt = homography[..., None, :2, :2], homography[..., None, 2:, :2]
    return pixels, (linear - pixels[..., None] * tilt) / depth[..., None]


def scales(slopes: Floats) -> tuple[Floats, Floats]:
    """Pixels per metre across the line of sight, and per metre of height.

    The more that the ground is foreshortened, the lower the camera, and the taller people look.
    """
    total = (slopes**2).sum(axis=(-2, -1))
    area = slopes[..., 0, 0] * slopes[..., 1, 1] - slopes[..., 0, 1] * slopes[..., 1, 0]
    difference = np.sqrt(np.maximum(total**2 - 4 * area**2, 0))
    across = np.sqrt((total + difference) / 2)
    return across, np.maximum(np.sqrt(difference), across / 2)


def _normalised(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Homogeneous points round the origin at a spread of 1, and the map that puts them there."""
    share = (weights / (weights.sum(axis=-1, keepdims=True) + 1e-12))[..., None]
    points = np.nan_to_num(points).astype(float)
    centre = (share * points).sum(axis=-2, keepdims=True)
    spread = np.sqrt((share * (points - centre) ** 2).sum(axis=(-2, -1), keepdims=True)) + 1e-6
    transform = np.eye(3) / spread
    transform[..., :2, 2], transform[..., 2, 2] = -(centre / spread)[..., 0, :], 1
    moved = (points - centre) / spread
    return np.concatenate([moved, np.ones_like(moved[..., :1])], axis=-1), transform
