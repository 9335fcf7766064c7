"""Looks at the frames of one stretch of video: the camera, the people and what may be the ball."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from playstate.core.arrays import Floats, Picture, Size
from playstate.models.network import Network
from playstate.video.camera import geometry
from playstate.video.detection.boxes import centres
from playstate.video.detection.chase import BallChase
from playstate.video.detection.colours import kit_colours
from playstate.video.detection.maps import Found, joined
from playstate.video.detection.search import Effort, close_scales, search
from playstate.video.series import interpolated
from playstate.video.tracks.sightings import Seen, Sightings, snapshot_number

_MOST_PEOPLE, _MOST_BALLS = 60, 6
_FOLLOWED_BALL_SCORE = 0.3
_BALL_MEMORY_S = 0.5


class CameraSource(Protocol):
    def see(self, time: float, picture: Picture, people: Floats) -> Floats | None: ...

    def cameras(self) -> Floats: ...


@dataclass(frozen=True)
class _BallSighting:
    time: float
    place: Floats  # a point in 3D along its line of sight


def scan(
    frames: Iterable[tuple[float, Picture]],
    size: Size,
    source: CameraSource,
    detector: Network,
    effort: Effort,
    snapshot_every_s: float,
    start: float,
) -> Sightings:
    """Frames before `start` only let the camera settle.

    Unless `snapshot_every_s` is 0, between one snapshot and the next only the ball is followed.
    """
    times: list[float] = []
    snapshots: list[int] = []
    nothing = _seen(0, joined([]), None)
    people, balls = [nothing], [nothing]
    last_people: Floats = np.zeros((0, 4))
    recent_balls: list[_BallSighting] = []
    chase, between = BallChase(detector), list[Picture]()
    for time, picture in frames:
        frame = len(times)
        times.append(time)
        if (
            snapshot_every_s
            and snapshots
            and _is_same_snapshot(time, times[snapshots[-1]], snapshot_every_s)
        ):
            between.append(picture)
            continue
        snapshots.append(frame)
        camera = source.see(time, picture, last_people)
        last_people = np.zeros((0, 4))
        if camera is not None and time >= start - snapshot_every_s:
            expected = (
                chase.onwards(between)
                if snapshot_every_s
                else _expected_ball(recent_balls, time, camera, size)
            )
            found, candidates = search(detector, picture, camera, effort, expected)
            if snapshot_every_s:
                chased = chase.back(candidates, partial(close_scales, camera, size))
                balls += [
                    _seen(at, each, None) for at, each in enumerate(chased, frame - len(chased))
                ]
            people.append(_seen(frame, found[:_MOST_PEOPLE], picture))
            balls.append(_seen(frame, candidates[:_MOST_BALLS], None))
            last_people = geometry.from_pixels(found.boxes.reshape(-1, 2), size).reshape(-1, 4)
            if len(candidates) and candidates.scores[0] > _FOLLOWED_BALL_SCORE:
                place = _along_sight(
                    camera, geometry.from_pixels(centres(candidates.boxes[:1]), size)
                )
                recent_balls = [*recent_balls[-1:], _BallSighting(time, place)]
        between = []
    each_time, cameras = np.array(times), source.cameras()
    if len(snapshots) < len(times):  # next to a snapshot whose camera is unknown, so is this one
        cameras = interpolated(each_time[snapshots], cameras, each_time)
    everything = Sightings(size, each_time, cameras, Seen.joined(people), Seen.joined(balls))
    return everything.between(start, np.inf)


def _is_same_snapshot(time: float, last_snapshot: float, step_s: float) -> bool:
    return bool(snapshot_number(time, step_s) == snapshot_number(last_snapshot, step_s))


def _seen(frame: int, found: Found, picture: Picture | None) -> Seen:
    colours = np.zeros((len(found), 4, 3)) if picture is None else kit_colours(picture, found.boxes)
    return Seen(
        np.full(len(found), frame, np.int32),
        found.boxes.astype(np.float32),
        found.scores.astype(np.float32),
        found.roles.astype(np.float16),
        colours.round().astype(np.uint8),
    )


def _along_sight(camera: Floats, points: Floats) -> Floats:
    sight = geometry.sight_lines(camera, points)[0]
    fall = max(-sight[2], 0.05 * np.linalg.norm(sight))
    return camera[geometry.PLACE] + sight * camera[geometry.HEIGHT] / fall


def _expected_ball(recent: list[_BallSighting], time: float, camera: Floats, size: Size) -> Floats:
    """In pixels: where the ball is if it has kept going."""
    recent = [each for each in recent if time - each.time <= _BALL_MEMORY_S]
    if not recent:
        return np.zeros((0, 2))
    first, last = recent[0], recent[-1]
    velocity = (last.place - first.place) / max(last.time - first.time, 1e-3)
    points = geometry.project(camera, (last.place + velocity * (time - last.time))[None])
    return geometry.to_pixels(points[geometry.is_in_picture(points, size)], size)
