"""The camera from frame to frame: a Kalman filter, and then a smoothing pass back through time.

The picture's own movement predicts each camera and the paint corrects it, so a view with few
lines is carried. The pitch network finds the camera after a cut, and checks it once a second.
"""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, Picture, Size
from playstate.models.network import Network
from playstate.video.camera import flow, geometry
from playstate.video.camera.fit import PIXEL, Belief, fit_camera, point_misses
from playstate.video.camera.geometry import PARAMETERS
from playstate.video.camera.locate import MOST_DOUBT_M, doubt_m, judged, locate, shows_pitch
from playstate.video.camera.maps import PitchMaps, pitch_maps
from playstate.video.camera.paint import Paint, fit_to_paint, whiteness
from playstate.video.camera.survey import Survey

_CHECK_EVERY_S, _CHECK_IN_DOUBT_S = 1.0, 0.3
_LONGEST_UNCHECKED_S = 8.0
_LEAST_PAINT_FOUND = 0.55
_LEAST_EXPLAINED, _WELL_EXPLAINED = 0.5, 0.88  # shares of the lines that the network sees
_FLOW_SPREAD = 1.5 * PIXEL
_FAR_M = 150.0

# How far each parameter may change from one frame to the next, before the picture is looked at.
_STEP = np.full(PARAMETERS, 1e-5)
_STEP[: geometry.ZOOM + 1] = 0.05, 0.03, 0.004, 0.04
_STEP[geometry.PLACE], _STEP[geometry.BARREL], _STEP[geometry.PITCH] = 0.02, 0.003, 0.02
_TRAVELLING_STEP = _STEP.copy()
_TRAVELLING_STEP[geometry.PLACE] = 1.5, 1.5, 0.3


@dataclass(eq=False)
class _Frame:
    belief: Belief | None
    predicted: Belief | None = None  # from the frame before; None where a shot begins
    is_checked: bool = False


class Follower:
    """Give it the frames of one stretch of video in order."""

    def __init__(self, network: Network, survey: Survey, size: Size) -> None:
        self._network, self._survey, self._size = network, survey, size
        self._frames: list[_Frame] = []
        self._stand = survey.stands[0]
        self._before: Picture | None = None
        self._change = np.zeros(PARAMETERS)
        self._looked_at = self._confirmed_at = -np.inf

    def see(self, time: float, picture: Picture, people: Floats) -> Floats | None:
        """A first estimate of the camera. `people` are the last frame's boxes."""
        white = whiteness(picture)
        small = flow.small(white)
        frame, is_in_doubt = self._carried(small, white, people)
        was_lost = not self._frames or self._frames[-1].belief is None
        is_due = time - self._looked_at >= (_CHECK_IN_DOUBT_S if is_in_doubt else _CHECK_EVERY_S)
        if is_due or (frame.belief is None and not was_lost):
            self._looked_at = time
            frame = self._checked(frame, pitch_maps(self._network, picture), white)
            self._confirmed_at = time if frame.is_checked else self._confirmed_at
        if time - self._confirmed_at > _LONGEST_UNCHECKED_S:
            frame = _Frame(None)
        self._frames.append(frame)
        self._before = small
        return None if frame.belief is None else frame.belief.camera

    def cameras(self) -> Floats:
        """(frames, PARAMETERS), NaN where the camera is not known well enough."""
        cameras = np.full((len(self._frames), PARAMETERS), np.nan)
        later: tuple[Floats, Floats, Belief] | None = None
        for number, frame in reversed(list(enumerate(self._frames))):
            if frame.belief is None:
                later = None
                continue
            camera, covariance = frame.belief.camera, frame.belief.covariance
            if later:  # Rauch, Tung and Striebel's step
                gain = covariance @ later[2].information
                camera = camera + gain @ (later[0] - later[2].camera)
                covariance = covariance + gain @ (later[1] - later[2].covariance) @ gain.T
            if doubt_m(Belief(camera, np.linalg.inv(covariance)), self._size) <= MOST_DOUBT_M:
                cameras[number] = camera
            later = (camera, covariance, frame.predicted) if frame.predicted else None
        return cameras

    def _carried(self, small: Picture, white: Picture, people: Floats) -> tuple[_Frame, bool]:
        """The last camera moved on to this frame, and whether the paint casts doubt on it."""
        last = self._frames[-1].belief if self._frames else None
        predicted = last and self._predicted(last, small, people)
        if last is None or predicted is None:
            self._change = np.zeros(PARAMETERS)
            return _Frame(None), True
        # A little of the stand in every frame keeps the camera from wandering off it.
        prior = predicted.joined(Belief(self._stand.camera, self._stand.information / 25))
        belief, paint = fit_to_paint(white, prior.camera, prior, (5 * PIXEL,))
        self._change = belief.camera - last.camera
        return _Frame(belief, predicted), not _lies_on(paint, belief.camera)

    def _predicted(self, last: Belief, small: Picture, people: Floats) -> Belief | None:
        assert self._before is not None
        points = flow.details(self._before, people)
        places = _places_of(last.camera, points, self._survey.travels)
        expected = geometry.project(last.camera + self._change, places)
        rows = np.flatnonzero(np.isfinite(expected[:, 0]))
        found = flow.followed(self._before, small, points[rows], expected[rows])
        is_found = np.isfinite(found[:, 0])
        if not is_found.any():
            return None
        # Errors of following are shared, so that more points soon add nothing.
        spread = _FLOW_SPREAD * np.sqrt(max(is_found.sum() / 20, 1))
        misses = point_misses(places[rows][is_found], found[is_found], spread)
        step = Belief.of(last.camera, _TRAVELLING_STEP if self._survey.travels else _STEP)
        moved = fit_camera(last.camera + self._change, step, [misses], 4)
        return Belief(moved.camera, np.linalg.inv(last.covariance + moved.covariance))

    def _checked(self, frame: _Frame, maps: PitchMaps, white: Picture) -> _Frame:
        if not shows_pitch(maps):
            # Open grass has no lines to check by, but a crowd or a close-up ends the shot.
            return frame if maps.pitch_share > 0.5 else _Frame(None)
        carried = judged(frame.belief, [], maps) if frame.belief else None
        if carried and carried.fits and carried.explained > _WELL_EXPLAINED:
            return _Frame(frame.belief, frame.predicted, is_checked=True)
        is_wrong = carried is not None and carried.explained < _LEAST_EXPLAINED
        if is_wrong:
            self._forget_unchecked()
        for stand in self._survey.stands:
            located = locate(maps, white, stand)
            is_better = (
                not (carried and carried.fits) or located.agreement > carried.agreement + 0.05
            )
            if located.is_sure and stand.allows(located.belief.camera) and is_better:
                self._stand = stand
                return _Frame(located.belief, is_checked=True)
        if carried and carried.fits:
            return _Frame(frame.belief, frame.predicted, is_checked=True)
        return _Frame(None) if is_wrong else frame

    def _forget_unchecked(self) -> None:
        """The camera went wrong at some time since it was last known to be right."""
        for frame in reversed(self._frames):
            if frame.is_checked or frame.belief is None:
                break
            frame.belief = None


def _places_of(camera: Floats, points: Floats, travels: bool) -> Floats:
    """In 3D. Only a camera that stays put can use what is not on the ground."""
    ground = geometry.on_ground(camera, points)
    is_ground = geometry.beyond_lines(camera, ground) < 4
    sight = geometry.sight_lines(camera, points)
    far = camera[geometry.PLACE] + _FAR_M * sight / np.linalg.norm(sight, axis=1, keepdims=True)
    return np.where(
        is_ground[:, None], np.pad(ground, [(0, 0), (0, 1)]), np.nan if travels else far
    )


def _lies_on(paint: Paint, camera: Floats) -> bool:
    close = (abs(paint.misses()(camera[None])) < 2).sum()
    return bool(close >= _LEAST_PAINT_FOUND * len(paint.points))
