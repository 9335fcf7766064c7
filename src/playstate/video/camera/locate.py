"""The camera of one picture, or none if the picture does not show it beyond doubt."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, Ints, Picture, Size
from playstate.video.camera import geometry
from playstate.video.camera.fit import (
    PIXEL,
    Belief,
    Misses,
    aimed_at,
    fit_camera,
    line_misses,
    with_slopes,
)
from playstate.video.camera.geometry import is_in_picture, on_ground, project
from playstate.video.camera.maps import PitchMaps
from playstate.video.camera.markings import marking_points
from playstate.video.camera.paint import expected_paint, find_paint

MOST_DOUBT_M = 1.5
_LEAST_PITCH_SHARE = 0.08
_FEWEST_LINE_POINTS = 25
# The network's guesses of places err together, so all of them count as this many.
_GROUND_WORTH = 2.0
_LINE_SPREAD_CELLS = 0.9
_NEAR_CELLS = 1.8
_SURE_NAME = 0.6
_LEAST_AGREEMENT, _LEAST_CONFIRMED = 0.6, 0.7
# Where a pixel of the network's view is more than this, as in a panorama, a wrong camera fits too.
_COARSEST_M = 0.75
_LEAST_NAMED_ALIKE = 0.75
_SMALLEST_PITCH, _LARGEST_PITCH = (86, 45), (122, 85)
_LOWEST_M, _LOWEST_OVER_THE_PITCH_M = 1.5, 12.0
_CLOSE_UP = 0.42  # a person's height, as a share of the picture's


@dataclass(frozen=True, eq=False)
class Located:
    belief: Belief
    evidence: list[Misses]
    explained: float  # the share of the lines in the picture that the camera accounts for
    confirmed: float  # the share of the lines that it expects which are there
    named_alike: (
        float  # of the lines that it accounts for, the share that the network names as it does
    )
    pixel_m: float  # how much of the pitch's depth the network usually sees in one pixel
    doubt_m: float

    @property
    def fits(self) -> bool:
        return (
            self.agreement >= _LEAST_AGREEMENT
            and self.confirmed >= _LEAST_CONFIRMED
            and self.named_alike >= _LEAST_NAMED_ALIKE
            and self.pixel_m <= _COARSEST_M
            and _is_possible(self.belief.camera)
        )

    @property
    def is_sure(self) -> bool:
        return self.fits and self.doubt_m <= MOST_DOUBT_M

    @property
    def agreement(self) -> float:
        return self.explained * self.confirmed


def shows_pitch(maps: PitchMaps) -> bool:
    return maps.pitch_share >= _LEAST_PITCH_SHARE and len(maps.line_points) >= _FEWEST_LINE_POINTS


def locate(maps: PitchMaps, white: Picture, prior: Belief) -> Located:
    """From the network's rough places, to its named lines, to the paint."""
    rough = _ground_misses(maps, 1.0)
    starts = aimed_at(maps.ground, maps.ground_points, prior)
    costs = np.log1p(np.nan_to_num(rough(starts), nan=1e3) ** 2).sum(axis=1)
    camera = fit_camera(starts[costs.argmin()], prior, [rough], 15).camera
    ground = _ground_misses(maps, np.sqrt(len(maps.ground) / _GROUND_WORTH))
    spread = _LINE_SPREAD_CELLS * maps.cell
    is_named = maps.sureness > _SURE_NAME
    for slack in (12, 4, 1.5):
        named = line_misses(maps.line_points[is_named], maps.markings[is_named], slack * spread)
        camera = fit_camera(camera, prior, [ground, named], 8).camera
    for near in (2 * _NEAR_CELLS, _NEAR_CELLS):
        markings, distance = _nearest_markings(camera, maps.line_points)
        is_near = distance < near * maps.cell
        lines = line_misses(maps.line_points[is_near], markings[is_near], spread)
        evidence = [lines, find_paint(white, camera, 2.5 * near * PIXEL).misses(near / _NEAR_CELLS)]
        belief = fit_camera(camera, prior, evidence, 5)
        camera = belief.camera
    return judged(belief, evidence, maps)


def judged(belief: Belief, evidence: list[Misses], maps: PitchMaps) -> Located:
    markings, distance = _nearest_markings(belief.camera, maps.line_points)
    is_explained = distance < _NEAR_CELLS * maps.cell
    is_alike = (markings == maps.markings)[is_explained & (maps.sureness > _SURE_NAME)]
    expected = expected_paint(belief.camera, maps.size)[0]
    return Located(
        belief,
        evidence,
        explained=float(is_explained.sum() / max(len(distance), 1)),
        confirmed=float((maps.paint_near(expected) > 0.15).sum() / max(len(expected), 1)),
        named_alike=float(is_alike.sum() / max(len(is_alike), 1)),
        pixel_m=_pixel_m(belief.camera, maps),
        doubt_m=doubt_m(belief, maps.size),
    )


def doubt_m(belief: Belief, size: Size) -> float:
    """How far out the less certain part of the pitch in view may be; infinite for a close-up."""
    camera = belief.camera
    points = geometry.picture_grid(size, size[0] // 14)
    ground = on_ground(camera, points)
    is_pitch = geometry.beyond_lines(camera, ground) < 0
    if is_pitch.sum() < 4:
        return np.inf
    if (
        np.median(geometry.standing_height(camera, ground[is_pitch]))
        > _CLOSE_UP * size[1] / size[0]
    ):
        return np.inf

    def places(cameras: Floats) -> Floats:
        # On a pitch of the camera's own size, as positions are given against the lines.
        pitch = camera[geometry.PITCH] / cameras[:, None, geometry.PITCH]
        return (on_ground(cameras, points[is_pitch]) * pitch).reshape(len(cameras), -1)

    slopes = with_slopes(places, camera)[1]
    variances = (belief.covariance @ slopes * slopes).sum(axis=0).reshape(-1, 2).sum(axis=1)
    return float(np.sqrt(np.quantile(abs(variances), 0.9)))


def _pixel_m(camera: Floats, maps: PitchMaps) -> float:
    here, below = (on_ground(camera, maps.ground_points + [0, step]) for step in (0, maps.cell))
    return float(np.median(np.nan_to_num(np.linalg.norm(below - here, axis=1), nan=np.inf)))


def _is_possible(camera: Floats) -> bool:
    """The pitch is of a lawful size, and only a drone or a cable holds a camera over it."""
    pitch, is_over = (
        camera[geometry.PITCH],
        geometry.beyond_lines(camera, camera[None, geometry.X : geometry.Y + 1]) < -2,
    )
    is_lawful = (pitch > _SMALLEST_PITCH).all() and (pitch < _LARGEST_PITCH).all()
    return bool(
        is_lawful
        and camera[geometry.HEIGHT] > (_LOWEST_OVER_THE_PITCH_M if is_over[0] else _LOWEST_M)
    )


def _ground_misses(maps: PitchMaps, slack: float) -> Misses:
    def misses(cameras: Floats) -> Floats:
        away = on_ground(cameras, maps.ground_points) - maps.ground
        return (away / (slack * maps.ground_spreads)).reshape(len(cameras), -1)

    return misses


def _nearest_markings(camera: Floats, points: Floats) -> tuple[Ints, Floats]:
    """For each picture point, the marking that the camera puts closest to it, and how close."""
    ground, markings = marking_points(camera, 1.0)
    drawn = project(camera, ground)
    is_near = is_in_picture(drawn, (1, 1), 0.5)
    rows = np.flatnonzero(is_near[:-1] & is_near[1:] & (np.diff(markings) == 0))
    if not len(rows):
        return np.zeros(len(points), int), np.full(len(points), np.inf)
    flat, at = (each.astype(np.float32).view(np.complex64)[:, 0] for each in (drawn, points))
    steps = flat[rows + 1] - flat[rows] + 1e-9
    along = (at[:, None] - flat[rows]) / steps
    distance = abs((along - along.real.clip(0, 1)) * steps)
    return markings[rows[distance.argmin(axis=1)]], distance.min(axis=1)
