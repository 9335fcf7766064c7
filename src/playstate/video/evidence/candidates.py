"""Whom the state of the game leaves as possible actors. Nobody else is looked at."""

import numpy as np

from playstate.actions.evidence import LAST, NEXT
from playstate.core.arrays import Bools, Floats, length, softmax
from playstate.motion import Motion

_AT_ONCE = 5
# The ball's coming and going tell as much as the touch itself.
_REACH_FRAMES = 3
# Positions cannot tell which of two players in a duel has the ball, so each lends the other this.
_LENT_TO_NEIGHBOUR = 0.3
_NEIGHBOUR_M = 1.5


def choose_candidates(evidence: Floats, motion: Motion, available: Bools) -> Bools:
    """(frames, players): of those `available`, the likeliest to have had the ball or to get it.

    Their number is fixed. In training, positions know the answer, and a short list would tell it.
    """
    last, upcoming = (softmax(evidence[..., role])[:, :-1] for role in (LAST, NEXT))
    chance = np.maximum(last, upcoming)
    for likeliest in (last.argmax(axis=1), upcoming.argmax(axis=1)):
        at = np.arange(len(chance)), likeliest
        gap = length(motion.position - motion.position[at][:, None])
        lent = _LENT_TO_NEIGHBOUR * chance[at][:, None] * np.exp(-gap / _NEIGHBOUR_M)
        chance = np.fmax(chance, lent)
    chance = np.where(available, nearby_most(chance, _REACH_FRAMES), -1)
    chosen = np.zeros_like(available)
    np.put_along_axis(chosen, np.argsort(-chance, axis=1)[:, :_AT_ONCE], True, axis=1)
    return chosen & available


def nearby_most(values: np.ndarray, reach: int) -> np.ndarray:
    """The highest value within `reach` frames, along the first axis."""
    padded = np.pad(values, [(reach, reach), (0, 0)], "edge")
    return np.max([padded[shift : shift + len(values)] for shift in range(2 * reach + 1)], axis=0)
