"""The people in each frame that was looked at, and how well tracked places fit them."""

from dataclasses import dataclass, fields, replace

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, Size, nearest
from playstate.core.game import Pitch
from playstate.motion import Motion
from playstate.video.camera import geometry
from playstate.video.tracks.kits import Kits, learn_kits, outfield_colours
from playstate.video.tracks.people import place_people
from playstate.video.tracks.pieces import kit_chances
from playstate.video.tracks.sightings import Sightings

FEWEST_PEOPLE = 4
_LEAST_SCORE, _MOST_BEYOND_M = 0.35, 2.5
# A tracked player is about this near to their own picture, and anybody is this near to somebody.
_NEAR_M, _AROUND_M = 1.5, 7.0
_MISSED_SHARE = 0.2
_EDGE = 0.01  # of the picture's width, within which people are often cut off


@dataclass(frozen=True, eq=False)
class Snapshots:
    """Places are on the tracking's pitch, with x to the picture's right."""

    time: Floats  # (snapshots,) of the video
    cameras: Floats
    places: Floats  # (snapshots, people, 2), NaN after the last
    kits: Floats  # (snapshots, people, 3) the chances of one team's kit, the other's, and any other
    known_kits: Kits
    size: Size
    pitch: Pitch

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Snapshots":
        arrays = (field.name for field in fields(self) if field.type is Floats)
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def fit(self, places: Floats) -> Floats:
        """For (snapshots, points, 2), the log-odds that a player there is one of the people.

        It is 0 out of view. It is below 0 on average for the players of another moment or match.
        """
        squares = np.square(places[:, :, None] - self.places[:, None]).sum(axis=-1)
        near, around = (
            np.nansum(np.exp(squares / (-2 * spread**2)), axis=-1) / spread**2
            for spread in (_NEAR_M, _AROUND_M)
        )
        odds = _MISSED_SHARE + (1 - _MISSED_SHARE) * near / (around + 0.5 / _AROUND_M**2)
        return np.where(self.shows(places), np.log(odds), 0)

    def shows(self, places: Floats) -> Bools:
        points = geometry.project(self.cameras, places * painted(self.cameras, self.pitch)[:, None])
        return geometry.is_in_picture(points, self.size, -_EDGE)


def snapshots_in(sightings: Sightings, pitch: Pitch) -> Snapshots | None:
    """Those with enough people to be matched, if there are any."""
    people = place_people(sightings)
    rows = np.flatnonzero((people.seen.scores > _LEAST_SCORE) & (people.beyond_m < _MOST_BEYOND_M))
    frames, first, snapshot, counts = np.unique(people.seen.frame[rows], True, True, True)
    colours = outfield_colours(people)
    if min(counts.max(initial=0), len(colours)) < FEWEST_PEOPLE:
        return None
    places, kits = (np.full((len(frames), counts.max(), n), np.nan, np.float32) for n in (2, 3))
    at, cameras = (snapshot, np.arange(len(rows)) - first[snapshot]), sightings.cameras[frames]
    places[at] = people.places[rows] / painted(cameras, pitch)[snapshot]
    known = learn_kits(colours)
    kits[at] = kit_chances(people, known.evidence(people))[rows]
    snapshots = Snapshots(
        sightings.time[frames], cameras, places, kits, known, sightings.size, pitch
    )
    return snapshots[counts >= FEWEST_PEOPLE]


def painted(cameras: Floats, pitch: Pitch) -> Floats:
    """(..., 2): the length and width that a camera measures, over the tracking's."""
    return cameras[..., geometry.PITCH] / np.array([pitch.length, pitch.width])


def tracked_at(motion: Motion, times: Floats) -> tuple[Floats, Floats]:
    """(times, players, 2) places and velocities; NaN where unseen, and outside the period."""
    frames = nearest(motion.time, times)
    since = (times - motion.time[frames]).astype(np.float32)[:, None, None]
    since[abs(since) > 1 / motion.rate_hz] = np.nan
    change = motion.acceleration[frames] * since
    velocity = motion.velocity[frames]
    return motion.position[frames] + (velocity + change / 2) * since, velocity + change
