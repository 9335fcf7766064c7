"""Whom the state of the game leaves as possible actors. Nobody else is looked at."""

import numpy as np

from playstate.actions.evidence import LAST, NEXT
from playstate.arrays import Bools, Floats, log_softmax

_MOST_AT_ONCE = 6
_LEAST_CHANCE = 0.015
# The ball's coming and going tell as much as the touch itself.
_REACH_FRAMES = 2


def choose_candidates(evidence: Floats, available: Bools) -> Bools:
    """(frames, players): of those `available`, the likeliest to have had the ball or to get it."""
    last, upcoming = (np.exp(log_softmax(evidence[..., role]))[:, :-1] for role in (LAST, NEXT))
    chance = nearby_most(np.maximum(last, upcoming) * available, _REACH_FRAMES) * available
    rank = max(chance.shape[1] - _MOST_AT_ONCE, 0)
    return (chance >= np.sort(chance, axis=1)[:, rank, None]) & (chance > _LEAST_CHANCE)


def nearby_most(values: np.ndarray, reach: int) -> np.ndarray:
    """The highest value within `reach` frames, along the first axis."""
    padded = np.pad(values, [(reach, reach), (0, 0)], "edge")
    return np.max([padded[shift : shift + len(values)] for shift in range(2 * reach + 1)], axis=0)
