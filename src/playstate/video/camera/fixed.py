"""A camera that never moves, from a few marks on the pitch that the user has pointed out."""

from collections.abc import Iterable, Iterator

import numpy as np

from playstate.core.arrays import Floats, Picture
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.read.videos.pitch_points import check_spread
from playstate.video.camera import geometry
from playstate.video.camera.fit import (
    PIXEL,
    Belief,
    camera_from_points,
    fit_camera,
    point_misses,
    usual_camera,
)
from playstate.video.camera.geometry import from_pixels, is_in_picture, project
from playstate.video.camera.locate import judged, shows_pitch
from playstate.video.camera.maps import PitchMaps
from playstate.video.camera.paint import find_paint, whiteness

_CLICK_SPREAD = 2 * PIXEL
_MOST_MISS = 0.015  # of the picture's width
_REACHES = (14, 10, 7, 5, 3, 9, 6, 4, 3)
_LEAST_EXPLAINED = 0.4
_PLAINLY_MORE_PAINT = 0.05


class FixedCamera:
    def __init__(self, camera: Floats) -> None:
        self._camera, self._frames = camera, 0

    def see(self, time: float, picture: Picture, people: Floats) -> Floats:
        self._frames += 1
        return self._camera

    def cameras(self) -> Floats:
        return np.tile(self._camera, (self._frames, 1))


def fixed_camera(source: str, marks: Floats, picture: Picture, pitch: Pitch) -> Floats:
    """`marks` are rows of x, y, pixel_x, pixel_y. The painted lines sharpen the fit.

    The simplest lens that puts the marks and the lines in their places is taken.
    """
    size = picture.shape[1], picture.shape[0]
    ground, pixels = np.hsplit(marks, 2)
    check_spread(source, ground, pitch)
    if not is_in_picture(from_pixels(pixels, size), size, _MOST_MISS).all():
        cause = "some pixels lie outside the picture, which is {} × {}".format(*size)
        raise Refusal(source, cause, "Read them off a frame at the video's own size")
    points, white = from_pixels(pixels, size), whiteness(picture)
    fits = []
    for prior in _lenses(pitch):
        camera = camera_from_points(ground, points, _CLICK_SPREAD, prior).camera
        for each in (camera, _on_paint(camera, prior, ground, points, white)):
            misses = np.linalg.norm(project(each, ground) - points, axis=1)
            if (misses <= _MOST_MISS).all() and each[geometry.HEIGHT] > 1:
                found = find_paint(white, each, 1.5 * PIXEL).is_found
                fits.append((found.sum() / max(len(found), 1) - misses.mean() / (40 * PIXEL), each))
    if not fits:
        remedy = "Check the pixels and signs: x runs to the right, and y away from the camera"
        raise Refusal(source, "no camera sees all the points at those pixels", remedy)
    best = max(score for score, _ in fits)
    return next(camera for score, camera in fits if score >= best - _PLAINLY_MORE_PAINT / 2)


def check_on_lines(source: str, camera: Floats, views: Iterable[PitchMaps]) -> None:
    """Marks can fit one another and still not the video. With no lines to see, they are trusted."""
    fits = [
        judged(Belief.of(camera, np.ones_like(camera)), [], maps).explained > _LEAST_EXPLAINED
        for maps in views
        if shows_pitch(maps)
    ]
    if sum(fits) < 0.7 * len(fits):
        cause = "the camera moves" if any(fits) else "they do not put the lines on the paint"
        remedy = (
            "Read the pixels off this video at its own size; for a camera that moves, give none"
        )
        raise Refusal(source, f"the points do not fit the video: {cause}", remedy)


def _lenses(pitch: Pitch) -> Iterator[Belief]:
    """An ordinary one, a wide one, and a panorama that was stitched, cropped or stretched."""
    for wide, is_stitched in ((False, False), (True, False), (True, True)):
        prior = usual_camera(pitch, wide=wide)
        spreads = np.sqrt(np.diag(prior.covariance))
        # With marks the camera may stand anywhere, and the pitch is as the marks say.
        spreads[[geometry.PAN, geometry.ROLL, geometry.X, geometry.Y]] = 9, 0.2, 60, 80
        spreads[geometry.PITCH] = 1e-3
        if is_stitched:
            spreads[geometry.VERTICAL_BARREL : geometry.STRETCH + 1] = 2, 0.1, 0.2, 0.2
        yield Belief.of(prior.camera, spreads)


def _on_paint(
    camera: Floats, prior: Belief, ground: Floats, points: Floats, white: Picture
) -> Floats:
    marks = point_misses(ground, points, _CLICK_SPREAD)
    for reach in _REACHES:
        paint = find_paint(white, camera, reach * PIXEL)
        camera = fit_camera(camera, prior, [marks, paint.misses(reach / 2)]).camera
    return camera
