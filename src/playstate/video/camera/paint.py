"""Finds the paint itself, close to where a camera expects each line."""

from dataclasses import dataclass

import cv2
import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, Picture
from playstate.video.camera.fit import PIXEL, Belief, Misses, fit_camera, line_misses
from playstate.video.camera.geometry import from_pixels, is_in_picture, project, to_pixels
from playstate.video.camera.markings import marking_points
from playstate.video.resize import resized

_WIDEST = 1280
_LINE_WIDTH_M = 0.12
_SPACING = 14 * PIXEL
_ALONG = np.array([-3, -1, 1, 3])  # pixels; a line goes on, and grain does not
_LEAST_CONTRAST = 0.035  # of the grass's brightness
_LEAST_LEVELS = 2.5
# Neighbouring points share their errors, so each counts for less than its own sharpness.
_SPREAD = 1.2 * PIXEL


@dataclass(frozen=True)
class Paint:
    """One row for each place in view at which a line should be."""

    points: Floats  # where the paint is, or where it should be
    markings: Ints
    is_found: Bools

    def misses(self, slack: float = 1.0) -> Misses:
        found = self.is_found
        return line_misses(self.points[found], self.markings[found], slack * _SPREAD)


def whiteness(picture: Picture) -> Picture:
    """Red and blue, in which paint differs most from grass."""
    height, width = picture.shape[:2]
    if width > 2 * _WIDEST:
        picture = resized(picture, (width // 2, height // 2))
    white = cv2.transform(picture, np.array([[0.4, 0.25, 0.35]]))
    return resized(white, (_WIDEST, round(_WIDEST * height / width))) if width > _WIDEST else white


def fit_to_paint(
    white: Picture, start: Floats, prior: Belief, reaches: tuple[float, ...]
) -> tuple[Belief, Paint]:
    """Looks for the paint within each of the falling `reaches`, and fits the camera each time."""
    camera = start
    for reach in reaches:
        paint = find_paint(white, camera, reach)
        belief = fit_camera(camera, prior, [paint.misses(reach / reaches[-1])], steps=4)
        camera = belief.camera
    return belief, paint


def find_paint(white: Picture, camera: Floats, reach: float) -> Paint:
    """The brightest ridge across each line, at most `reach` picture widths away."""
    size = white.shape[1], white.shape[0]
    points, along, width, markings = expected_paint(camera, size)
    if not len(points):
        return Paint(points, markings, np.zeros(0, bool))
    across = along[:, ::-1] * [-1, 1]
    # A wide line is sampled coarsely, so that every line is a ridge about two samples wide.
    step = np.maximum(width * size[0] / 2.5, 1)[:, None, None, None]
    count = int(np.ceil(reach * size[0])) + 4
    offsets = np.arange(-count, count + 1)
    places = (to_pixels(points, size) - 0.5)[:, None, None] + step * (
        offsets[:, None, None] * across[:, None, None] + _ALONG[:, None] * along[:, None, None]
    )
    places = places.astype(np.float32).reshape(len(points), -1, 2)
    samples = cv2.remap(white, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    profile = samples.reshape(len(points), -1, len(_ALONG)).mean(axis=-1, dtype=np.float32)
    middle = (profile[:, 2:-4] + 2 * profile[:, 3:-3] + profile[:, 4:-2]) / 4
    # Against the brighter side, so that the edge of a shadow or a mown stripe is no ridge.
    ridge = middle - np.maximum(profile[:, :-6], profile[:, 6:])
    distance = abs(offsets[3:-3]) * step[:, 0, 0] / (reach * size[0] + step[:, 0, 0])
    peak = (ridge * (1 - 0.5 * distance**2).clip(0))[:, 1:-1].argmax(axis=1) + 1
    rows = np.arange(len(points))
    before, top, after = (middle[rows, peak + shift] for shift in (-1, 0, 1))
    fraction = ((after - before) / np.maximum(2 * (2 * top - before - after), 1e-3)).clip(-1, 1)
    contrast = ridge[rows, peak]
    is_found = contrast > np.maximum(_LEAST_CONTRAST * (top - contrast), _LEAST_LEVELS)
    shift = is_found * (offsets[peak + 3] + fraction) * step[:, 0, 0, 0]
    return Paint(
        from_pixels(to_pixels(points, size) + shift[:, None] * across, size), markings, is_found
    )


def expected_paint(camera: Floats, size: tuple[int, int]) -> tuple[Floats, Floats, Floats, Ints]:
    """Points spaced evenly in the picture, with the line's direction and its width there."""
    ground, markings = marking_points(camera, 0.5)
    points = project(camera, ground)
    steps = np.diff(points, axis=0)
    lengths = np.linalg.norm(steps, axis=-1)
    is_shown = (
        is_in_picture(points[:-1], size, -4 * PIXEL) & (np.diff(markings) == 0) & (lengths > 0)
    )
    travelled = np.cumsum(np.where(is_shown, lengths, 0)) // _SPACING
    rows = np.flatnonzero(is_shown & (np.diff(travelled, prepend=-1) > 0))
    along = steps[rows] / lengths[rows, None]
    sideways = (ground[rows + 1] - ground[rows])[:, ::-1] * [-1, 1] * _LINE_WIDTH_M / 0.5
    edge = project(camera, ground[rows] + sideways) - points[rows]
    width = np.nan_to_num(abs(edge[:, 0] * along[:, 1] - edge[:, 1] * along[:, 0]))
    return points[rows], along, width, markings[rows]
