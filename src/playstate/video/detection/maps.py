"""What the detector gives for each cell of a picture, and how that becomes boxes."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, logit, sigmoid, softmax
from playstate.video.detection.boxes import overlaps

CELL = 4  # pixels
PERSON_HEAT, BALL_HEAT = 0, 1
# A box is its centre's offset from the cell's middle, and the logarithms of its sides, in cells.
PERSON_BOX, BALL_BOX = slice(2, 6), slice(6, 10)
ROLES = slice(10, 13)
CHANNELS = 16  # the rest are spare: a CPU works on 16 at once
PLAYER, GOALKEEPER, OFFICIAL = range(3)

_SAME_PERSON = 0.5  # overlap


@dataclass(frozen=True, eq=False)
class Found:
    """People or balls, the surest first."""

    boxes: Floats  # (found, 4) left, top, right, bottom in pixels
    scores: Floats
    roles: Floats  # (found, 3) the chance of a player, a goalkeeper and an official

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Found":
        return Found(self.boxes[rows], self.scores[rows], self.roles[rows])

    def moved(self, scale: Floats, shift: Floats) -> "Found":
        return Found(self.boxes * np.tile(scale, 2) + np.tile(shift, 2), self.scores, self.roles)


def joined(parts: Sequence[Found]) -> Found:
    parts = [Found(np.zeros((0, 4)), np.zeros(0), np.zeros((0, 3))), *parts]
    boxes, scores, roles = zip(
        *((each.boxes, each.scores, each.roles) for each in parts), strict=True
    )
    return Found(np.concatenate(boxes), np.concatenate(scores), np.concatenate(roles))


def mirrored(maps: Floats) -> Floats:
    flipped = maps[..., ::-1].copy()
    flipped[[PERSON_BOX.start, BALL_BOX.start]] *= -1
    return flipped


def people_in(maps: Floats, least_score: float) -> Found:
    """`maps` is (CHANNELS, rows, columns)."""
    return without_repeats(_peaks(maps, PERSON_HEAT, PERSON_BOX, least_score), _SAME_PERSON)


def balls_in(maps: Floats, least_score: float) -> Found:
    return without_repeats(_peaks(maps, BALL_HEAT, BALL_BOX, least_score), 0.1)


def without_repeats(found: Found, same: float) -> Found:
    """Leaves out each box that overlaps a surer one by more than `same`."""
    found = found[np.argsort(-found.scores, kind="stable")]
    repeats = np.triu(overlaps(found.boxes, found.boxes) > same, 1)
    is_kept = np.ones(len(found), bool)
    for row in np.flatnonzero(repeats.any(axis=1)):
        is_kept &= ~(repeats[row] & is_kept[row])
    return found[is_kept]


def _peaks(maps: Floats, heat: int, box: slice, least_score: float, most: int = 200) -> Found:
    logits = maps[heat]
    highest = cv2.dilate(logits, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    rows, columns = np.nonzero((logits >= highest) & (logits > logit(np.array(least_score))))
    best = np.argsort(-logits[rows, columns])[:most]
    cells = maps[:, rows[best], columns[best]].T
    centres = np.column_stack([columns[best], rows[best]]) + 0.5 + cells[:, box][:, :2]
    halves = np.exp(cells[:, box][:, 2:]) / 2
    boxes = CELL * np.hstack([centres - halves, centres + halves])
    return Found(boxes, sigmoid(cells[:, heat]), softmax(cells[:, ROLES]))
