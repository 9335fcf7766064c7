"""How long the ball takes from one player to the next."""

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.game import FASTEST_BALL_MS

# The median time is this lead, and the distance at this speed; log-normal, with a long tail.
_LEAD_S, _SPEED_MS, _SPREAD = 0.45, 16.0, 0.33


def flight_fit(distance_m: Floats, seconds: Floats) -> Floats:
    """The logarithm of how well a time suits a distance: 0 at best, middling if that is unknown."""
    median_s = _LEAD_S * np.minimum(1, distance_m / 5) + distance_m / _SPEED_MS + 0.05
    miss = np.log(seconds / median_s) / _SPREAD
    fit = -3 * np.log1p(miss * miss / 5) - 20 * (distance_m > FASTEST_BALL_MS * (seconds + 0.2))
    return np.nan_to_num(fit, nan=-1.0)
