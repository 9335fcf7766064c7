"""Which action may follow which. The action decoder and the refiner both obey these."""

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.game import ACTIONS, SHORTEST_DRIVE_S

DRIVE, PASS, CROSS, THROW_IN, SHOT, HEADER, TACKLE, BLOCK = range(len(ACTIONS))
# What one player is to another.
SELF, MATE, RIVAL = range(3)

# The ball cannot go out and be thrown in sooner, and a restart's taker cannot have it back.
SHORTEST_RESTART_S = 2.0
# Touches closer than this are one touch, unless the second is a rival's challenge.
_SAME_TOUCH_S = 0.2


def is_challenge(action: Ints) -> Bools:
    return (action == TACKLE) | (action == BLOCK)


def lasts_as_drive(seconds: Floats) -> Bools:
    return seconds > SHORTEST_DRIVE_S


def possible_in_open_play(action: Ints, follows_mate: Bools) -> Bools:
    """A throw-in needs a stoppage, and a challenge needs a rival's ball."""
    return (action != THROW_IN) & ~(is_challenge(action) & follows_mate)


def may_follow(first: Ints, second: Ints, relation: Ints, seconds: Floats) -> Bools:
    """For neighbours in a play-by-play that may lack events: given time, most things can follow."""
    is_own, is_soon = relation == SELF, seconds < SHORTEST_RESTART_S
    is_broken = is_soon & ~possible_in_open_play(second, relation != RIVAL)
    is_broken |= is_soon & is_own & ((first == THROW_IN) | (first == second))
    is_broken |= is_own & (first == DRIVE) & ((second == DRIVE) | ~lasts_as_drive(seconds))
    is_broken |= (seconds < _SAME_TOUCH_S) & ~is_challenge(second)
    return np.asarray(~is_broken)
