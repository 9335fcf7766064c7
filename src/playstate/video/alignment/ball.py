"""The ball that a video shows, on the tracking's clock and pitch."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.video.alignment.shown import Shown
from playstate.video.alignment.snapshots import painted
from playstate.video.tracks.ball_flight import RADIUS_M, ball_places
from playstate.video.tracks.ball_path import ball_candidates, best_path
from playstate.video.tracks.people import place_people
from playstate.video.tracks.rows import MOST_BALL_BEYOND_M
from playstate.video.tracks.watch import ALONE

_LEAST_FALL = 0.02  # a line of sight above the horizon is taken to meet the grass far away


@dataclass(frozen=True, eq=False)
class SeenBall:
    """One camera cannot tell high from far, so each sighting is a line: `camera` to `ground`."""

    time: Floats  # (sightings,) rising
    camera: Floats  # (sightings, 3)
    ground: Floats  # (sightings, 2)


@dataclass(frozen=True, eq=False)
class BallTrack:
    time: Floats
    places: Floats  # (times, 3) where gravity tells the distance


class FollowedBall:
    """Its best path through the candidates."""

    def __init__(self, shown: Shown) -> None:
        self._shown = shown
        self._candidates = ball_candidates(shown.sightings, place_people(shown.sightings))
        self._runs = best_path(self._candidates)

    def seen(self) -> SeenBall:
        """As the camera has it, like `shown.shifts`."""
        candidates, rows = self._candidates, _joined(self._runs)
        camera, sight = candidates.origins[rows], candidates.sights[rows]
        reach = (camera[:, 2:] - RADIUS_M) / np.maximum(-sight[:, 2:], _LEAST_FALL)
        ground = self._as_tracked(rows, camera + reach * sight)[:, :2]
        time = self._shown.period_time(candidates.time[rows])
        return SeenBall(time, self._as_tracked(rows, camera), ground)

    def track(self) -> BallTrack:
        """In three dimensions, and corrected for the camera's error."""
        candidates, pitch = self._candidates, self._shown.snapshots.pitch
        step = candidates.time * ALONE.ball_hz // 1
        runs = [run[np.diff(step[run], prepend=-1) > 0] for run in self._runs]
        rows = _joined(runs)
        places = np.vstack([np.zeros((0, 3)), *(ball_places(candidates, run) for run in runs)])
        places = self._as_tracked(rows, places)
        time = self._shown.period_time(candidates.time[rows])
        places[:, :2] = self._shown.corrected(time, places[:, :2])
        beyond = abs(places[:, :2]) - [pitch.length / 2, pitch.width / 2]
        is_kept = beyond.max(axis=1) < MOST_BALL_BEYOND_M
        return BallTrack(time[is_kept], places[is_kept])

    def _as_tracked(self, rows: Ints, places: Floats) -> Floats:
        shown = self._shown
        cameras = shown.sightings.cameras[shown.sightings.balls.frame[self._candidates.rows[rows]]]
        ground = places[:, :2] / painted(cameras, shown.snapshots.pitch) * shown.alignment.flip
        return np.column_stack([ground, places[:, 2]])


def _joined(runs: list[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, int), *runs])
