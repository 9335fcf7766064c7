"""Who restarted play, how, and where."""

from typing import NamedTuple

import numpy as np

from playstate.arrays import Floats, length, log_softmax, nearest
from playstate.game import (
    GOAL_AREA_DEPTH_M,
    GOAL_AREA_HALF_WIDTH_M,
    PENALTY_SPOT_M,
    RESTARTS,
    Pitch,
)
from playstate.motion import Motion
from playstate.status.evidence import StatusEvidence

_TAKER_FRAMES = (-2, 1)  # round the end
_PLACE_SLACK_M = 3.0
_WORST_FIT = -7.0
_ANYWHERE = [RESTARTS.index("free_kick"), RESTARTS.index("drop_ball")]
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
    taker_score = np.log(np.exp(log_softmax(evidence.taker[around])).mean(axis=0) + 1e-9)
    moment = int(nearest(motion.time, evidence.time[frame]))
    position = motion.position[moment]
    if motion.ball is not None:
        soon = slice(max(moment - 2, 0), moment + 4)
        gap = np.fmin.reduce(
            length(motion.position[soon] - motion.ball[soon, None, :2]), initial=np.inf
        )
        if gap.min() < np.inf:
            taker_score -= np.append(np.minimum(gap, 8), 4) / 2

    spots = _nearest_spots(position * motion.attack[:, None], motion.pitch) * motion.attack[:, None]
    fit = np.maximum(-0.5 * (length(spots - position) / _PLACE_SLACK_M) ** 2, _WORST_FIT)
    # A free kick may be anywhere, so it is seldom just where another restart would be.
    fit[_ANYWHERE] -= _RARE_PLACE * np.exp(np.delete(fit, _ANYWHERE, axis=0).max(axis=0))
    fit = np.pad(np.nan_to_num(fit, nan=-np.inf), [(0, 0), (0, 1)])
    score = np.log(kinds)[:, None] + taker_score + fit
    kind, taker = np.unravel_index(score.argmax(), score.shape)
    if taker == len(position):
        return Restart(RESTARTS[kind])
    x, y = spots[kind, taker].tolist()
    return Restart(RESTARTS[kind], int(motion.team[taker]), int(taker), (x, y))


def _nearest_spots(position: Floats, pitch: Pitch) -> Floats:
    """(restarts, players, 2): the closest place where each player could take each restart."""
    goal_line, touchline = pitch.length / 2, pitch.width / 2
    x, y = np.clip(position, [-goal_line, -touchline], [goal_line, touchline]).T
    side, nought = np.copysign(touchline, y), 0 * x
    in_goal_area = np.clip(y, -GOAL_AREA_HALF_WIDTH_M, GOAL_AREA_HALF_WIDTH_M)
    spots = {
        "kick_off": (nought, nought),
        "goal_kick": (np.minimum(x, GOAL_AREA_DEPTH_M - goal_line), in_goal_area),
        "free_kick": (x, y),
        "corner": (nought + goal_line, side),
        "penalty": (nought + goal_line - PENALTY_SPOT_M, nought),
        "throw_in": (x, side),
        "drop_ball": (x, y),
    }
    return np.array([spots[name] for name in RESTARTS]).transpose(0, 2, 1)
