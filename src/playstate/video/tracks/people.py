"""Puts each person who was found on the pitch, with how uncertain that place is."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Bools, Floats, equal_runs
from playstate.video.camera import geometry
from playstate.video.detection.boxes import centres, covered_share, sides
from playstate.video.tracks.sightings import Seen, Sightings

# A box ends at the nearer foot, so the body is over a point a little higher in the picture.
FEET_ABOVE_BOTTOM = 0.05
_SPREAD = np.array([0.035, 0.035])  # of that point across and down, as a share of the height
_RUN_OFF_M = 5.0
_HEIGHTS = (0.3, 1.6)  # against what the camera expects; a player may be lying down
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class People:
    seen: Seen
    time: Floats
    places: Floats  # (rows, 2) metres
    covariances: Floats  # (rows, 2, 2)
    beyond_m: Floats  # outside the lines
    is_clear: Bools  # whole, upright and with nobody in front, so that the colours are their own
    is_fragment: Bools  # much inside a surer box, so perhaps only a part of that person

    def __len__(self) -> int:
        return len(self.time)


def place_people(sightings: Sightings) -> People:
    """Leaves out those who are far off the pitch, or of a size that nobody there could be."""
    seen = sightings.people[sightings.is_placed[sightings.people.frame]]
    parts = [
        _placed(sightings, seen[first : first + _ROWS_AT_ONCE])
        for first in range(0, max(len(seen), 1), _ROWS_AT_ONCE)
    ]
    places, covariances, beyond, tallness, is_cut = map(np.concatenate, zip(*parts, strict=True))
    is_kept = (beyond < _RUN_OFF_M) & (tallness < _HEIGHTS[1]) & ((tallness > _HEIGHTS[0]) | is_cut)
    hidden, within_surer = _covered_shares(seen)
    is_clear = ~is_cut & (tallness > 0.7) & (hidden < 0.15) & (seen.scores > 0.45)
    seen = seen[is_kept]
    rest = (each[is_kept] for each in (places, covariances, beyond, is_clear, within_surer > 0.35))
    return People(seen, sightings.time[seen.frame], *rest)


def _placed(sightings: Sightings, seen: Seen) -> tuple[np.ndarray, ...]:
    size, cameras, boxes = sightings.size, sightings.cameras[seen.frame], seen.boxes

    def ground_at(pixels: Floats) -> Floats:
        return geometry.on_ground(cameras, geometry.from_pixels(pixels, size)[:, None])

    heights = sides(boxes)[:, 1]
    feet = np.column_stack([centres(boxes)[:, 0], boxes[:, 3] - FEET_ABOVE_BOTTOM * heights])
    expected = size[0] * geometry.standing_height(cameras, ground_at(feet))[:, 0]
    # Of somebody who is cut by the bottom of the picture, the head tells where the feet are.
    is_low = boxes[:, 3] > size[1] - 0.04 * expected - 1
    feet[is_low, 1] = np.maximum(feet[:, 1], boxes[:, 1] + (1 - FEET_ABOVE_BOTTOM) * expected)[
        is_low
    ]
    is_cut = is_low | (boxes[:, :2] < 1.5).any(axis=1) | (boxes[:, 2] > size[0] - 1.5)
    places = ground_at(feet)
    # A doubtful box is usually partly hidden, and then its edges are a guess.
    spread = _SPREAD * (expected * (1 + 2.5 * (0.75 - seen.scores).clip(0) + is_low))[:, None] + 0.3
    slopes = np.concatenate(
        [ground_at(feet + spread * axis) - places for axis in np.eye(2)], axis=1
    )
    return (
        places[:, 0].astype(np.float32),
        (slopes.mT @ slopes).astype(np.float32),
        geometry.beyond_lines(cameras, places)[:, 0].astype(np.float32),
        heights / expected,
        is_cut,
    )


def _covered_shares(seen: Seen) -> Floats:
    """(2, rows): the most of each box that lies in another, and in a surer one."""
    shares = np.zeros((2, len(seen)), np.float32)
    for first, stop in equal_runs(seen.frame):
        boxes = seen.boxes[first:stop]  # the surest first
        covered = covered_share(boxes, boxes)
        np.fill_diagonal(covered, 0)
        is_real = seen.scores[first:stop] > 0.4
        shares[:, first:stop] = (covered * is_real).max(axis=1), np.tril(covered).max(axis=1)
    return shares
