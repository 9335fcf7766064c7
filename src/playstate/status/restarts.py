"""Who restarted play, how, and where."""

from typing import NamedTuple

import numpy as np

from playstate.core.arrays import Floats, length, nearest, softmax
from playstate.core.game import RESTARTS
from playstate.motion import Motion
from playstate.status.evidence import StatusEvidence
from playstate.status.places import ANYWHERE, nearest_spots, place_fit

_TAKER_FRAMES = (-2, 1)  # round the end
_RARE_PLACE = 2.0


class Restart(NamedTuple):
    """The fields of a Stoppage that tell how it ended."""

    restart: str
    team: int | None = None
    taker: int | None = None
    place: tuple[float, float] | None = None


def find_restart(motion: Motion, evidence: StatusEvidence, frame: int, kinds: Floats) -> Restart:
    """The likeliest pair of kind and taker, such that the taker stands where that kind is taken."""
    around = slice(max(frame + _TAKER_FRAMES[0], 0), frame + _TAKER_FRAMES[1])
    taker_score = np.log(softmax(evidence.taker[around]).mean(axis=0) + 1e-9)
    moment = int(nearest(motion.time, evidence.time[frame]))
    position = motion.position[moment]
    if motion.ball is not None:
        soon = slice(max(moment - 2, 0), moment + 4)
        gap = np.fmin.reduce(
            length(motion.position[soon] - motion.ball[soon, None, :2]), initial=np.inf
        )
        if gap.min() < np.inf:
            taker_score -= np.append(np.minimum(gap, 8), 4) / 2

    fit = place_fit(position, motion.attack, motion.pitch)
    # A free kick may be anywhere, so it is seldom just where another restart would be.
    fit[ANYWHERE, :-1] -= _RARE_PLACE * np.exp(np.delete(fit, ANYWHERE, 0)[:, :-1].max(axis=0))
    score = np.log(kinds)[:, None] + taker_score + fit
    kind, taker = np.unravel_index(score.argmax(), score.shape)
    if taker == len(position):
        return Restart(RESTARTS[kind])
    x, y = nearest_spots(position, motion.attack, motion.pitch)[kind, taker].tolist()
    return Restart(RESTARTS[kind], int(motion.team[taker]), int(taker), (x, y))
