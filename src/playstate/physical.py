"""How far the players ran."""

import numpy as np

from playstate.arrays import Floats, length
from playstate.motion import Motion

# Below this smoothed speed a player stands, and what moves is the tracking system's jitter.
STANDING_M_S = 0.3


def distance_per_frame(motion: Motion) -> Floats:
    """Metres, as (frames, players); 0 where a player is unseen or standing.

    Speed is integrated by the trapezoid rule over each unbroken run, so none crosses a gap.
    """
    speed = length(motion.velocity)
    half_step = np.where(speed >= STANDING_M_S, speed / (2 * motion.rate_hz), 0)
    joined = motion.seen[1:] & motion.seen[:-1]
    distance = np.zeros_like(half_step)
    distance[:-1] += half_step[:-1] * joined
    distance[1:] += half_step[1:] * joined
    return distance
