"""One period in one video, with every tracked player matched to their picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playstate.core.arrays import Bools, Floats, nearest
from playstate.core.match import Period
from playstate.motion import Motion
from playstate.video.alignment.clock import fits, tracked_for
from playstate.video.alignment.pairs import Pairs, pair_up
from playstate.video.alignment.search import Alignment
from playstate.video.alignment.snapshots import Snapshots, painted, tracked_at
from playstate.video.camera import geometry
from playstate.video.file import Video
from playstate.video.series import interpolated
from playstate.video.tracks.people import FEET_ABOVE_BOTTOM
from playstate.video.tracks.sightings import Sightings

_LOOK_REACH_S = 0.4
_BOX_SHAPE = 0.45  # width over height


@dataclass(frozen=True, eq=False)
class Shown:
    """Only frames that fit the tracking are kept. Methods take the period's time and pitch."""

    alignment: Alignment
    video: Video
    sightings: Sightings
    snapshots: Snapshots
    motion: Motion

    @classmethod
    def of(
        cls,
        alignment: Alignment,
        video: Video,
        sightings: Sightings,
        snapshots: Snapshots,
        motion: Motion,
    ) -> "Shown":
        snapshots = snapshots[fits(alignment, snapshots, motion)]
        kept = sightings.of_frames(_is_near(snapshots.time, sightings.time) & sightings.is_placed)
        return cls(alignment, video, kept, snapshots, motion)

    @cached_property
    def pairs(self) -> Pairs:
        return pair_up(self.snapshots, tracked_for(self.alignment, self.snapshots, self.motion)[0])

    def period_time(self, video_times: Floats) -> Floats:
        return self.alignment.recording.period_time(video_times)

    def covers(self, times: Floats) -> Bools:
        return _is_near(self.period_time(self.snapshots.time), times)

    def shifts(self, times: Floats) -> Floats:
        """(times, players, 2) from each track to where the camera puts its player."""
        shifts = interpolated(self.period_time(self.snapshots.time), self.pairs.shifts, times)
        return shifts * self.alignment.flip.astype(np.float32)

    def corrected(self, times: Floats, places: Floats) -> Floats:
        """(times, 2) places by the camera, less its error as the tracked players show it."""
        errors = self.pairs.camera_errors()[nearest(self.period_time(self.snapshots.time), times)]
        terms = np.column_stack([places * self.alignment.flip, np.ones(len(places))])
        return places - (terms[:, None] @ errors)[:, 0] * self.alignment.flip

    def boxes(self, times: Floats) -> Floats:
        """(times, players, 4) x, y, w, h in the video's own pixels; NaN out of view."""
        size = self.sightings.size
        cameras = interpolated(self.period_time(self.sightings.time), self.sightings.cameras, times)
        places = (tracked_at(self.motion, times)[0] + self.shifts(times)) * self.alignment.flip
        places *= painted(cameras, self.snapshots.pitch)[:, None]
        points = geometry.project(cameras, places)
        heights = size[0] * geometry.standing_height(cameras, places)[..., None]
        corners = geometry.to_pixels(points, size) - heights * [
            _BOX_SHAPE / 2,
            1 - FEET_ABOVE_BOTTOM,
        ]
        boxes = np.concatenate([corners, heights * [_BOX_SHAPE, 1]], axis=-1)
        boxes[..., ::2] *= self.video.size[0] / size[0]
        is_shown = geometry.is_in_picture(points, size) & self.covers(times)[:, None]
        return np.where(is_shown[..., None], boxes.round(1), np.nan).astype(np.float32)


def covered_share(shown: Sequence[Shown], period: Period) -> float:
    """How much of the period any of them shows."""
    covered = [each.covers(period.time) for each in shown if each.motion.period == period.number]
    return float(np.any(covered, axis=0).mean()) if covered else 0.0


def _is_near(snapshots: Floats, times: Floats) -> Bools:
    if not len(snapshots):
        return np.zeros(len(times), bool)
    return abs(snapshots[nearest(snapshots, times)] - times) < _LOOK_REACH_S
