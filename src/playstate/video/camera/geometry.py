"""A camera is one vector of numbers, so that it can be fitted and smoothed like any other.

Picture points are in picture widths from the picture's middle, with y down, and so do not depend
on resolution. Functions take cameras of (..., PARAMETERS) and points of (..., points, 2 or 3).
"""

import numpy as np

from playstate.core.arrays import Bools, Floats, Size
from playstate.core.game import Pitch

# Radians. Pan is 0 straight across the pitch and grows to the right; tilt grows downwards.
PAN, TILT, ROLL = 0, 1, 2
ZOOM = 3  # the logarithm of the focal length, in picture widths
X, Y, HEIGHT = 4, 5, 6  # metres from the centre spot
# The division model of distortion (Fitzgibbon 2001). A wide lens has a negative barrel.
BARREL = 7
# The true size of the pitch is fitted with the camera: only the areas and circles are fixed by law.
LENGTH, WIDTH = 8, 9
# For stitched or cropped panoramas: the vertical barrel's excess, the lens's centre, and the
# logarithm of how much the picture is stretched vertically.
VERTICAL_BARREL, CENTRE_X, CENTRE_Y, STRETCH = 10, 11, 12, 13
ARC = 14  # metres by which the penalty arcs are too large: they are the line most often drawn wrong
PARAMETERS = 15
PLACE, PITCH = slice(X, HEIGHT + 1), slice(LENGTH, WIDTH + 1)


def aimed_camera(place: Floats, target: Floats, focal: float, pitch: Pitch) -> Floats:
    """A camera at `place` (x, y, height) that has the ground's `target` in mid-picture."""
    across, along = np.asarray(target) - place[:2]
    camera = np.zeros(PARAMETERS)
    camera[[PAN, TILT]] = np.arctan2(across, along), np.arctan2(place[2], np.hypot(across, along))
    camera[[ZOOM, LENGTH, WIDTH]] = np.log(focal), pitch.length, pitch.width
    camera[PLACE] = place
    return camera


def from_pixels(pixels: Floats, size: Size) -> Floats:
    """Pixels count from the picture's top left corner, so the first one's middle is at 0.5."""
    return (pixels - np.divide(size, 2)) / size[0]


def to_pixels(points: Floats, size: Size) -> Floats:
    return points * size[0] + np.divide(size, 2)


def picture_grid(size: Size, step: int) -> Floats:
    """(rows × columns, 2): the middle of each square of `step` pixels."""
    across, down = ((np.arange(side // step) + 0.5) * step for side in size)
    return from_pixels(np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2), size)


def is_in_picture(points: Floats, size: Size, margin: float = 0.0) -> Bools:
    return (abs(points) - np.divide(size, 2 * size[0])).max(axis=-1) <= margin


def project(camera: Floats, places: Floats) -> Floats:
    """Where places on the ground (x, y) or above it (x, y, z) are seen; NaN behind the camera."""
    if places.shape[-1] == 2:
        places = np.concatenate([places, np.zeros_like(places[..., :1])], axis=-1)
    seen = (places - camera[..., None, PLACE]) @ _axes(camera).mT
    right, down, depth = seen[..., 0], seen[..., 1], seen[..., 2]
    focal, barrel, vertical_barrel, stretch = _lens(camera)
    bend = barrel * right**2 + vertical_barrel * down**2
    with np.errstate(invalid="ignore"):
        divisor = depth + np.sqrt(depth**2 - 4 * focal**2 * bend)
    scale = 2 * focal / np.where(divisor > 1e-6, divisor, np.nan)
    points = np.stack([scale * right, scale * down * stretch], axis=-1)
    return points + camera[..., None, CENTRE_X : CENTRE_Y + 1]


def sight_lines(camera: Floats, points: Floats) -> Floats:
    """The direction in which each picture point lies, in the pitch's axes; of any length."""
    focal, barrel, vertical_barrel, stretch = _lens(camera)
    right = points[..., 0] - camera[..., None, CENTRE_X]
    down = (points[..., 1] - camera[..., None, CENTRE_Y]) / stretch
    depth = focal * (1 + barrel * right**2 + vertical_barrel * down**2)
    return np.stack([right, down, depth], axis=-1) @ _axes(camera)


def on_ground(camera: Floats, points: Floats, height: float | Floats = 0.0) -> Floats:
    """Where each line of sight comes down to `height`; NaN above the horizon."""
    sight = sight_lines(camera, points)
    fall = np.where(sight[..., 2] < -1e-9, sight[..., 2], np.nan)
    reach = (height - camera[..., None, HEIGHT]) / fall
    return camera[..., None, X : Y + 1] + reach[..., None] * sight[..., :2]


def standing_height(camera: Floats, ground: Floats, height_m: float = 1.8) -> Floats:
    """How tall a person at each place looks, in picture widths."""
    heads = np.concatenate([ground, np.full_like(ground[..., :1], height_m)], axis=-1)
    return np.linalg.norm(project(camera, heads) - project(camera, ground), axis=-1)


def beyond_lines(camera: Floats, ground: Floats) -> Floats:
    """Metres outside the pitch; negative inside it."""
    return (abs(ground) - camera[..., None, PITCH] / 2).max(axis=-1)


def _lens(camera: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    barrel = camera[..., BARREL, None]
    return (
        np.exp(camera[..., ZOOM, None]),
        barrel,
        barrel + camera[..., VERTICAL_BARREL, None],
        np.exp(camera[..., STRETCH, None]),
    )


def _axes(camera: Floats) -> Floats:
    """(..., 3, 3): rows of the picture's right, its down, and the way the camera looks."""
    sin, cos = np.sin(camera[..., :3, None]), np.cos(camera[..., :3, None])
    (sin_pan, sin_tilt, sin_roll), (cos_pan, cos_tilt, cos_roll) = (
        (each[..., PAN, :], each[..., TILT, :], each[..., ROLL, :]) for each in (sin, cos)
    )
    level = np.concatenate([cos_pan, -sin_pan, 0 * sin_pan], axis=-1)
    down = np.concatenate([-sin_pan * sin_tilt, -cos_pan * sin_tilt, -cos_tilt], axis=-1)
    ahead = np.concatenate([sin_pan * cos_tilt, cos_pan * cos_tilt, -sin_tilt], axis=-1)
    rolled = (cos_roll * level + sin_roll * down, cos_roll * down - sin_roll * level)
    return np.stack([*rolled, ahead], axis=-2)
