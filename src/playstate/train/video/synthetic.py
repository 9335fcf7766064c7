"""Sightings for stretches with a ball track and no film.

Tracking is far more plentiful than labelled film, and where the ball would lie in a crop is
geometry. The crop network's errors are borrowed from real sequences whose ball moved much the same.
"""

from collections.abc import Sequence

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, length
from playstate.train.video.periods import FilmedPeriod
from playstate.video.evidence.framing import CROP_SIZE, place_in_crop
from playstate.video.evidence.sightings import Sightings

_LENDERS = 8  # for each synthetic sequence, so that its errors differ from one draw to the next
_MOST_REAL_SEQUENCES = 16_000
_SAME_CAMERA_FRAMES = 100
_FAR_OUTSIDE = 10  # pixels, beyond which all places are alike
_FOUND_WITHIN = 6


class RealSequences:
    """Where the ball was in each crop, and what was seen."""

    def __init__(self, periods: Sequence[FilmedPeriod], sightings: Sequence[Sightings]) -> None:
        rows = []
        for period, own in zip(periods, sightings, strict=True):
            at = np.nonzero(own.looked)
            true = place_in_crop(period.ball_offsets(*at), own.to_ground[at])
            rows.append((true, own.ball_in_crop[at], own.to_ground[at]))
        true, seen, cameras = map(np.concatenate, zip(*rows, strict=True))
        known = np.flatnonzero(np.isfinite(true).all(axis=(1, 2)))
        kept = np.random.default_rng(0).permutation(known)[:_MOST_REAL_SEQUENCES]
        self.true, self.seen, self.cameras = _bounded(true[kept]), seen[kept], cameras[kept]

    @property
    def are_enough(self) -> bool:
        return len(self.true) >= _LENDERS

    def most_like(self, places: Floats) -> Ints:
        """(sequences, _LENDERS): the closest in each of so many groups of real sequences."""
        count = len(self.true) // _LENDERS * _LENDERS
        real = self.true[:count].reshape(count, -1)
        likeness = places.reshape(len(places), real.shape[1]) @ real.T - (real**2).sum(axis=1) / 2
        groups = likeness.reshape(len(places), _LENDERS, count // _LENDERS)
        return groups.argmax(axis=2) + np.arange(_LENDERS) * groups.shape[2]


class SyntheticSightings:
    def __init__(self, period: FilmedPeriod, real: RealSequences) -> None:
        self._real = real
        self._looked: Bools = period.candidates
        self._frame, self._column = np.nonzero(period.candidates)
        stretch = self._frame // _SAME_CAMERA_FRAMES
        cameras = np.random.default_rng(0).choice(real.cameras, stretch.max(initial=0) + 1)
        self._to_ground = cameras[stretch]
        offsets = period.ball_offsets(self._frame, self._column)
        self._true = _bounded(place_in_crop(offsets, self._to_ground))
        parts = np.array_split(self._true, len(self._true) // 500 + 1)
        self._lenders = np.concatenate([real.most_like(part) for part in parts])

    def part(self, frames: slice, rng: np.random.Generator) -> Sightings:
        """With no cues."""
        sequences = np.arange(*np.searchsorted(self._frame, [frames.start, frames.stop]))
        lenders = self._lenders[sequences, rng.integers(_LENDERS, size=len(sequences))]
        seen, theirs = self._real.seen[lenders], self._real.true[lenders]
        was_found = length(seen[..., :2] - theirs) < _FOUND_WITHIN
        seen[..., :2] += (self._true[sequences] - theirs) * was_found[..., None]

        sightings = Sightings.none(*self._looked[frames].shape)
        at = self._frame[sequences] - frames.start, self._column[sequences]
        sightings.looked[at], sightings.ball_in_crop[at] = 1, seen
        sightings.to_ground[at] = self._to_ground[sequences]
        return sightings


def _bounded(places: Floats) -> Floats:
    """A ball that the track has lost is out of sight."""
    places = np.nan_to_num(places, nan=-_FAR_OUTSIDE)
    return places.clip(-_FAR_OUTSIDE, np.add(CROP_SIZE, _FAR_OUTSIDE)).astype(np.float32)
