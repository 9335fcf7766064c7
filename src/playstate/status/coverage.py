"""Where enough players are seen to say anything."""

from playstate.core.arrays import Bools, runs
from playstate.motion import Motion

FEWEST_PLAYERS = 5
# A glimpse between two blind spells says nothing either.
_SHORTEST_VIEW_S = 2.0


def enough_players(motion: Motion, longest_blink_s: float = 0.0) -> Bools:
    enough = motion.seen.sum(axis=1) >= FEWEST_PLAYERS
    for first, stop in runs(~enough):
        enough[first:stop] = stop - first <= longest_blink_s * motion.rate_hz
    for first, stop in runs(enough):
        if stop - first < _SHORTEST_VIEW_S * motion.rate_hz:
            enough[first:stop] = False
    return enough
