"""How long a stoppage lasts before each kind of restart."""

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.game import RESTARTS

# Log-normal: the median in seconds, and the spread of its logarithm. Round figures for the
# professional game; the decoder uses them only as a gentle prior.
USUAL_DURATIONS = {
    "kick_off": (55.0, 0.4),
    "goal_kick": (23.0, 0.5),
    "free_kick": (22.0, 0.75),
    "corner": (30.0, 0.4),
    "penalty": (90.0, 0.5),
    "throw_in": (13.0, 0.6),
    "drop_ball": (55.0, 0.8),
}
# An injury, a substitution or a video review can hold up any restart.
_DELAYED = (70.0, 0.9)
_DELAYED_SHARE = 0.06


def duration_density(seconds: Floats) -> Floats:
    """(..., restarts): the density of the duration's logarithm, given the restart."""
    median, spread = np.array([*(USUAL_DURATIONS[name] for name in RESTARTS), _DELAYED]).T
    deviation = np.log(seconds[..., None] / median) / spread
    density = np.exp(-0.5 * deviation**2) / (spread * np.sqrt(2 * np.pi))
    return (1 - _DELAYED_SHARE) * density[..., :-1] + _DELAYED_SHARE * density[..., -1:]
