"""Actions by the game-state graph network of Ochin and others (2025), run without PyTorch."""

from typing import Any

import numpy as np
import polars as pl

from playstate.actions.evidence import from_classes
from playstate.actions.find import FoundActions, decode_periods
from playstate.actions.settings import ActionSettings
from playstate.actions.spells import Spell
from playstate.core import tables
from playstate.core.arrays import Floats
from playstate.core.match import Match, Period
from playstate.core.parallel import side_by_side
from playstate.models.file import Model
from playstate.models.network import Network
from playstate.motion import Motion, period_motion
from playstate.published.ochin.game_graph import CLASSES, RATE_HZ, game_graph
from playstate.published.ochin.tubes import BACKGROUND, find_tubes, tube_table
from playstate.status.result import Status

METHOD = "ochin-gnn"
NETWORK_PART = "network.onnx"
_CHUNK_FRAMES = 150


def graph_network_actions(
    match: Match, motions: list[Motion], statuses: list[Status], model: Model
) -> FoundActions:
    """As tubes, or by our decoder if the card's `decoder` is "game"."""
    if model.card.settings.get("decoder") != "game":
        return FoundActions(ochin_actions(match, model), tables.ACTIONS.to_frame())

    numbers = [period.number for period in match.periods]
    classes = dict(zip(numbers, class_probabilities(match, model), strict=True))

    def evidence(period: Period, motion: Motion, spells: list[Spell]) -> Floats:
        return from_classes(*classes[period.number], motion)

    return decode_periods(match, motions, statuses, evidence, ActionSettings.of(model))


def ochin_actions(match: Match, model: Model) -> pl.DataFrame:
    """Every tube as a row of tables.ACTIONS. As in the paper, no rule of the game is applied."""
    found = []
    for period in match.periods:
        motion = period_motion(match, period, RATE_HZ)
        tubes = find_tubes(_probabilities(motion, model), model.card.settings["change_cost"])
        found.append(tube_table(match, motion, tubes))
    return pl.concat(found).sort("period", "time", maintain_order=True)


def class_probabilities(match: Match, model: Model) -> list[tuple[Floats, Floats]]:
    """For each period: times at 25 Hz, and the (frames, players, 9) probabilities of CLASSES."""
    motions = (period_motion(match, period, RATE_HZ) for period in match.periods)
    return [(motion.time, _probabilities(motion, model)) for motion in motions]


def _probabilities(motion: Motion, model: Model) -> Floats:
    """Chunks overlap by as far as the network sees, so they give what one whole graph would."""
    network = Network(model.parts[NETWORK_PART])
    reach = model.card.settings["reach_frames"]
    probabilities = np.empty((*motion.seen.shape, len(CLASSES)), np.float32)

    def fill_chunk(first: int) -> None:
        lead = min(first, reach)
        graph = game_graph(motion, slice(first - lead, first + _CHUNK_FRAMES + reach))
        if len(graph.columns):
            neighbours: Any = graph.neighbours[None]
            logits = network(state=graph.state[None], neighbours=neighbours)["logits"]
            logits = logits[0, lead : lead + _CHUNK_FRAMES]
            odds = np.exp(logits - logits.max(axis=2, keepdims=True))
            chunk = slice(first, first + _CHUNK_FRAMES)
            probabilities[chunk, graph.columns] = odds / odds.sum(axis=2, keepdims=True)

    side_by_side(fill_chunk, range(0, len(motion.time), _CHUNK_FRAMES))
    probabilities[~motion.seen] = np.eye(len(CLASSES))[BACKGROUND]
    return probabilities
