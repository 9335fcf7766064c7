"""What the players' movement, and a ball if there is one, say of each moment."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from playstate.core.arrays import Bools, Floats, log_softmax, nearest, sigmoid, softmax, within
from playstate.core.game import RESTARTS
from playstate.models.file import Model
from playstate.models.network import Network
from playstate.models.pieces import run_in_pieces
from playstate.motion import RATE_HZ, Motion
from playstate.status.ball import ball_logits, plainly_out
from playstate.status.pace import pace_logits
from playstate.status.places import is_set_for_penalty, place_fit
from playstate.status.settings import StatusSettings

STRIDE = 2
STEP_S = STRIDE / RATE_HZ
_PIECE_FRAMES = 700
_MARGIN_FRAMES = 68
_HOPELESS_LOGIT = -2.0
_MOST_NETWORK_LOGIT = 5.0
SUREST_LOGIT = 6.0
_RUN_UP_S = 3.5
_AT_A_PENALTY = np.log(np.where(np.array(RESTARTS) == "penalty", 0.94, 0.01))
# By motion, the last model and its evidence, as a match is decoded again once more is known of it.
_KEPT: "WeakKeyDictionary[Motion, tuple[Model, StatusEvidence]]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class StatusEvidence:
    time: Floats  # (frames,) STEP_S apart
    dead: Floats  # logits, zero where too few are seen
    starts: Floats  # logits that a stoppage starts here
    ends: Floats
    restart: Floats  # (frames, restarts) log-probabilities, less where the laws forbid one
    taker: Floats  # (frames, players + 1) logits; the last is somebody unseen
    # That a kick-off will follow, by the network alone; `restart` rules that out until a line-up.
    after_goal: Floats = field(default_factory=lambda: np.empty(0))
    out: Floats = field(default_factory=lambda: np.empty((0, 2)))  # when the ball is plainly out


def status_evidence(motion: Motion, known: Bools, model: Model) -> StatusEvidence:
    if motion not in _KEPT or _KEPT[motion][0] is not model:
        _KEPT[motion] = model, _weigh(motion, known, model)
    return _KEPT[motion][1]


def _weigh(motion: Motion, known: Bools, model: Model) -> StatusEvidence:
    settings = StatusSettings.of(model)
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
        dead = dead + ball_logits(motion, STRIDE, sigmoid(dead), known)
    has_ball = motion.ball is not None and settings.usual_durations
    out = plainly_out(motion) if has_ball else np.empty((0, 2))
    is_out = within(time, out)
    dead[is_out], starts[is_out], ends[is_out] = SUREST_LOGIT, -SUREST_LOGIT, -SUREST_LOGIT
    starts[nearest(time, out[:, 0])] = SUREST_LOGIT
    restart = log_softmax(outputs["restart"] * known[:, None])
    # Only a dead ball is restarted, so the rest of the time is not worth checking.
    near = np.flatnonzero(np.maximum(dead, ends) > _HOPELESS_LOGIT)
    # Penalties are too rare for the network to know, and the laws make their scene unmistakable.
    set_for_penalty = near[is_set_for_penalty(motion, near * STRIDE)]
    restart[within(time, time[set_for_penalty, None] + [0, _RUN_UP_S])] = _AT_A_PENALTY
    fit = place_fit(motion.position[::STRIDE][near], motion.attack, motion.pitch)
    restart[near] += fit.max(axis=-1).T
    return StatusEvidence(
        time=time,
        dead=np.where(known, dead, 0),
        starts=np.where(known, starts, -2),
        ends=np.where(known, ends, -2),
        restart=restart,
        taker=outputs["taker"][..., 0],
        after_goal=softmax(outputs["restart"])[:, RESTARTS.index("kick_off")],
        out=out,
    )
