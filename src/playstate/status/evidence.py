"""What the players' movement, and a ball if there is one, say of each moment."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, length, log_softmax, sigmoid
from playstate.models.file import Model
from playstate.models.network import Network
from playstate.models.pieces import run_in_pieces
from playstate.motion import RATE_HZ, Motion
from playstate.status.pace import pace_logits
from playstate.status.places import place_fit
from playstate.status.settings import StatusSettings

STRIDE = 2
STEP_S = STRIDE / RATE_HZ
_PIECE_FRAMES = 700
_MARGIN_FRAMES = 68
_HOPELESS_LOGIT = -2.0
_MOST_NETWORK_LOGIT = 5.0

_MISSING, _OUTSIDE, _STILL, _SLOW, _FAST = range(5)
# How a ball track tends to look when dead and in play, until the match itself shows otherwise.
# Trackers lose the ball in play too, so a missing ball starts by saying nothing.
_USUAL_LOOKS = np.array([[0.2, 0.2, 0.35, 0.2, 0.05], [0.2, 0.01, 0.02, 0.27, 0.5]])
_USUAL_LOOKS_WORTH_S = 30.0
_MOST_BALL_LOGIT = 3.0


@dataclass(frozen=True, eq=False)
class StatusEvidence:
    time: Floats  # (frames,) STEP_S apart
    dead: Floats  # logits, zero where too few are seen
    starts: Floats  # logits that a stoppage starts here
    ends: Floats
    restart: Floats  # (frames, restarts) log-probabilities, less where the laws forbid one
    taker: Floats  # (frames, players + 1) logits; the last is somebody unseen


def status_evidence(
    motion: Motion, known: Bools, model: Model, settings: StatusSettings
) -> StatusEvidence:
    network = Network(model.parts["status.onnx"])
    time, known = motion.time[::STRIDE], known[::STRIDE]
    whole = np.array([[0, len(time)]])
    outputs = run_in_pieces(
        network, motion, whole, piece=_PIECE_FRAMES, margin=_MARGIN_FRAMES, stride=STRIDE
    )
    dead, starts, ends = outputs["phase"].T.astype(float)
    if settings.pace_share:
        dead = dead.clip(-_MOST_NETWORK_LOGIT, _MOST_NETWORK_LOGIT)
        pace = pace_logits(motion, STRIDE, model.card.settings["pace"])
        dead += settings.pace_share * (pace - dead)
    dead += settings.dead_bias
    if motion.ball is not None:
        dead = dead + _ball_logits(_ball_looks(motion)[::STRIDE], sigmoid(dead), known)
    restart = log_softmax(outputs["restart"] * known[:, None])
    # Only a dead ball is restarted, so the rest of the time is not worth checking.
    near = np.flatnonzero(np.maximum(dead, ends) > _HOPELESS_LOGIT)
    fit = place_fit(motion.position[::STRIDE][near], motion.attack, motion.pitch)
    restart[near] += fit.max(axis=-1).T
    return StatusEvidence(
        time=time,
        dead=np.where(known, dead, 0),
        starts=np.where(known, starts, -2),
        ends=np.where(known, ends, -2),
        restart=restart,
        taker=outputs["taker"][..., 0],
    )


def _ball_looks(motion: Motion) -> Ints:
    assert motion.ball is not None
    place = motion.ball[:, :2]
    speed = length(np.diff(place, axis=0, append=place[-1:])) * motion.rate_hz
    beyond = abs(place) - np.array([motion.pitch.length, motion.pitch.width]) / 2
    looks = {
        _MISSING: np.isnan(place[:, 0]),
        _OUTSIDE: beyond.max(axis=1) > 0.5,
        _STILL: speed < 0.3,
        _FAST: speed > 4,
    }
    return np.select(list(looks.values()), list(looks), _SLOW)


def _ball_logits(looks: Ints, dead: Floats, known: Bools) -> Floats:
    """Providers drop, freeze or follow a dead ball, so each match shows what a look means."""
    sure = (dead > 0.9, dead < 0.1)
    seconds = np.array(
        [np.bincount(looks[frames & known], minlength=5) * STEP_S for frames in sure]
    )
    seconds += _USUAL_LOOKS_WORTH_S * _USUAL_LOOKS
    when_dead, in_play = np.log(seconds / seconds.sum(axis=1, keepdims=True))
    return np.clip(when_dead - in_play, -_MOST_BALL_LOGIT, _MOST_BALL_LOGIT)[looks]
