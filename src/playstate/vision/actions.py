"""Who played which action, from a match's video and its tracking."""

from collections.abc import Callable

import numpy as np
import polars as pl

from playstate import taad, tables
from playstate.actions import FoundActions, actions_from
from playstate.actions.evidence import network_evidence, with_ball
from playstate.actions.spells import Spell, find_spells
from playstate.actions.weights import ActionWeights
from playstate.arrays import Floats, within
from playstate.match import Match, Period
from playstate.models.file import Model
from playstate.models.network import Network
from playstate.motion import Motion
from playstate.status.result import Status
from playstate.vision.candidates import choose_candidates
from playstate.vision.crops import cut_looks, on_screen
from playstate.vision.evidence import sighted_evidence, trust
from playstate.vision.footage import Footage
from playstate.vision.sightings import sight

Progress = Callable[[str, float, float], None]

_RUN_UP_FRAMES = 3


def video_actions(
    match: Match,
    motions: list[Motion],
    statuses: list[Status],
    footage: Footage,
    models: dict[str, Model],
    progress: Progress,
) -> FoundActions:
    """Of the action model, only the network that reads a ball track is used."""
    model, none = models["video"], tables.ACTIONS.to_frame()
    if model.card.method in taad.METHODS:
        return FoundActions(taad.taad_actions(match, footage, model, progress), none)

    weights = ActionWeights(**model.card.settings["weights"])
    found = [FoundActions(none, none)]
    for period, motion, status in zip(match.periods, motions, statuses, strict=True):
        if spells := find_spells(status):
            evidence = video_evidence(period, motion, spells, footage, model, progress)
            if motion.ball is not None and "ball.onnx" in models["actions"].parts:
                ball = whole_evidence(motion, models["actions"], "ball")
                evidence = with_ball(evidence, ball, motion, weights.positions_beside_ball)
            found.append(actions_from(match, period, motion, spells, evidence, weights))
    return FoundActions(
        pl.concat(each.actions for each in found), pl.concat(each.candidates for each in found)
    )


def video_evidence(
    period: Period,
    motion: Motion,
    spells: list[Spell],
    footage: Footage,
    model: Model,
    progress: Progress,
) -> Floats:
    prior = whole_evidence(motion, model, "positions")
    spans = np.array([(spell.first - _RUN_UP_FRAMES, spell.stop) for spell in spells], float)
    is_live = within(np.arange(len(prior), dtype=float), spans)
    available = on_screen(period, motion, footage) & is_live[:, None]
    sightings = sight(
        cut_looks(period, motion, footage, choose_candidates(prior, motion, available)),
        Network(model.parts["crops.onnx"]),
        available.shape,
        lambda frame: progress(f"Watching period {period.number}", frame, len(prior)),
    )
    sighted = sighted_evidence(prior, motion, sightings, Network(model.parts["touches.onnx"]))
    settings = model.card.settings
    share = (1 - settings["positions_beside_video"]) * trust(sightings, settings["ball_found"])
    return prior + share[:, None, None] * (sighted - prior)


def whole_evidence(motion: Motion, model: Model, name: str) -> Floats:
    return network_evidence(motion, np.array([[0, len(motion.time)]]), model, name)
