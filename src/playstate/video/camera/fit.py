"""Fits a camera to what a picture shows, by robust least squares under a prior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.core.game import Pitch
from playstate.video.camera import geometry
from playstate.video.camera.geometry import PARAMETERS, aimed_camera, on_ground, project
from playstate.video.camera.markings import off_marking

# From cameras of (cameras, PARAMETERS) to (cameras, misses), in units of each miss's usual size.
Misses = Callable[[Floats], Floats]

PIXEL = 1 / 1280  # tolerances are given in the pixels of a picture of this width
_NUDGE = 1e-6
_OUTLIER = 2.0  # a miss of this many usual sizes has half the weight
_LOST = 30.0  # the miss of a point that the camera cannot see
_MOST_SURPRISE = 100.0  # the sum of squares of standard deviations
_TRIED_STEPS = np.array([1.0, 0.5, 0.2, 0.05])


@dataclass(frozen=True)
class Belief:
    """A camera, and how well it is known: the inverse of its covariance."""

    camera: Floats
    information: Floats  # (PARAMETERS, PARAMETERS)

    @classmethod
    def of(cls, camera: Floats, spreads: Floats) -> "Belief":
        return cls(camera, np.diag(1 / spreads**2))

    @property
    def covariance(self) -> Floats:
        return np.linalg.inv(self.information)

    def allows(self, camera: Floats) -> bool:
        away = camera - self.camera
        return bool(away @ self.information @ away < _MOST_SURPRISE)

    def joined(self, other: "Belief") -> "Belief":
        information = self.information + other.information
        pull = other.information @ (other.camera - self.camera)
        return Belief(self.camera + np.linalg.solve(information, pull), information)


def usual_camera(pitch: Pitch | None = None, *, wide: bool = False) -> Belief:
    """What is known before looking: it stands beside the near touchline, and is about level."""
    camera = aimed_camera(np.array([0, -60, 17.0]), np.zeros(2), 1.5, pitch or Pitch())
    spreads = np.full(PARAMETERS, 1e-4)
    spreads[:3] = 1, 0.5, 0.1 if wide else 0.02
    spreads[geometry.ZOOM] = 1
    spreads[geometry.PLACE] = 25, 20, 10
    spreads[geometry.BARREL] = 1 if wide else 0.07
    spreads[geometry.PITCH] = 0.3 if pitch else (3, 2)
    spreads[geometry.ARC] = 0.03 if pitch else 0.5
    if wide:
        camera[[geometry.ZOOM, geometry.Y, geometry.HEIGHT, geometry.BARREL]] = -0.7, -44, 9, -0.7
    return Belief.of(camera, spreads)


def point_misses(ground: Floats, points: Floats, spread: float | Floats) -> Misses:
    """For places on the pitch that are seen at known picture points."""

    def misses(cameras: Floats) -> Floats:
        return ((project(cameras, ground) - points) / spread).reshape(len(cameras), -1)

    return misses


def line_misses(points: Floats, markings: Ints, spread: float | Floats) -> Misses:
    """For picture points that lie somewhere on known markings. Misses are across the line."""
    nudged = np.concatenate([points, points + [PIXEL, 0], points + [0, PIXEL]])
    repeated = np.tile(markings, 3)

    def misses(cameras: Floats) -> Floats:
        metres = off_marking(cameras, on_ground(cameras, nudged), repeated)
        here, right, below = np.split(metres, 3, axis=-1)
        return here / (np.hypot(right - here, below - here) + 1e-9) * PIXEL / spread

    return misses


def fit_camera(start: Floats, prior: Belief, evidence: Sequence[Misses], steps: int = 10) -> Belief:
    """Gauss–Newton steps on a Cauchy loss, so that a few wrong points do no harm."""

    def misses_of(cameras: Floats) -> Floats:
        return np.concatenate([each(cameras) for each in evidence], axis=-1)

    def costs_of(cameras: Floats, misses: Floats) -> Floats:
        away = cameras - prior.camera
        data = _OUTLIER**2 * np.log1p((np.where(np.isnan(misses), _LOST, misses) / _OUTLIER) ** 2)
        return data.sum(axis=-1) + (away @ prior.information * away).sum(axis=-1)

    camera, information = start, prior.information
    for _ in range(steps):
        misses, slopes = with_slopes(misses_of, camera)
        cost = costs_of(camera, misses)
        is_seen = np.isfinite(slopes).all(axis=0)
        misses, slopes = misses[is_seen], slopes[:, is_seen]
        weighted = slopes / (1 + (misses / _OUTLIER) ** 2)
        information = prior.information + weighted @ slopes.T
        downhill = prior.information @ (prior.camera - camera) - weighted @ misses
        tried = camera + np.outer(_TRIED_STEPS, np.linalg.solve(information, downhill))
        with np.errstate(over="ignore", invalid="ignore"):
            gains = cost - costs_of(tried, misses_of(tried))
        if gains.max() > 0:
            camera = tried[gains.argmax()]
        if not gains.max() > 0.05:
            break
    return Belief(camera, information)


def with_slopes(function: Misses, camera: Floats) -> tuple[Floats, Floats]:
    """A function's values (values,), and their change with each parameter (PARAMETERS, values)."""
    values = function(camera + _NUDGE * np.eye(PARAMETERS + 1, PARAMETERS, -1))
    return values[0], (values[1:] - values[0]) / _NUDGE


def camera_from_points(
    ground: Floats, points: Floats, spread: float | Floats, prior: Belief
) -> Belief:
    """With no first guess. It starts from the best of many stands, aimed at the points."""
    starts = aimed_at(ground, points, prior, all_round=True)
    errors = np.linalg.norm(project(starts, ground) - points, axis=-1)
    best = np.argsort(np.median(np.nan_to_num(errors, nan=9.0), axis=-1))[:3]
    fits = []
    for camera in starts[best]:
        for slack in (10, 1):
            fit = fit_camera(camera, prior, [point_misses(ground, points, slack * spread)], 20)
            camera = fit.camera
        misses = np.nan_to_num(point_misses(ground, points, spread)(camera[None]), nan=_LOST)
        fits.append((np.log1p((misses / _OUTLIER) ** 2).sum(), fit))
    return min(fits, key=lambda each: each[0])[1]


def aimed_at(ground: Floats, points: Floats, prior: Belief, all_round: bool = False) -> Floats:
    """Cameras where the prior allows, turned and zoomed to put the places near their points."""
    stands = np.array(
        [(x, y, z) for x in (-35, 0, 35) for y in (-38, -50, -75) for z in (6, 14, 30)]
    )
    if all_round:
        stands = np.vstack([stands, -stands * [1, 1, -1], [(x, 0, 12) for x in (-80, -60, 60, 80)]])
    spreads = np.sqrt(np.diag(prior.covariance))[geometry.PLACE]
    stands = np.vstack([prior.camera[geometry.PLACE], stands])
    stands = stands[(abs(stands - stands[0]) < 7 * spreads).all(axis=1)]
    cameras = np.tile(prior.camera, (len(stands), 1))
    for camera, stand in zip(cameras, stands, strict=True):
        aimed = aimed_camera(stand, np.median(ground, axis=0), 1, Pitch())
        camera[: geometry.HEIGHT + 1] = aimed[: geometry.HEIGHT + 1]
    middle = points.mean(axis=0)
    for _ in range(3):
        seen = np.nan_to_num(project(cameras, ground)).clip(-3, 3)
        shift = (seen.mean(axis=1) - middle) / np.exp(cameras[:, geometry.ZOOM, None])
        cameras[:, [geometry.PAN, geometry.TILT]] += np.arctan(shift)
        sizes = np.linalg.norm(seen.std(axis=1), axis=-1) + 1e-6
        cameras[:, geometry.ZOOM] += np.log((np.linalg.norm(points.std(axis=0)) + 1e-6) / sizes)
    return cameras
