"""Actions by the game-state graph network of Ochin and others (2025), run without PyTorch."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from playstate import tables
from playstate.actions.tubes import BACKGROUND, Tubes, find_tubes
from playstate.arrays import Bools, Floats, Ints, length
from playstate.game import ACTIONS
from playstate.match import Match
from playstate.models.file import Model
from playstate.models.network import Network
from playstate.motion import Motion, period_motion
from playstate.parallel import side_by_side

METHOD = "ochin-gnn"
NETWORK_PART = "network.onnx"
CLASSES = ("background", *ACTIONS)
RATE_HZ = 25
NEAREST_PLAYERS = 6
NO_EDGE = -1
# The columns of a node's game state.
X, Y, VELOCITY_X, VELOCITY_Y, TEAM = range(5)
STATE_FEATURES = 5

_SPEED_UNIT_M_S = 2.0
_CHUNK_FRAMES = 150


@dataclass(frozen=True, eq=False)
class GameGraph:
    """A node for each frame and player. An unseen player's node has no edges."""

    columns: Ints  # (players,) the match's columns that are seen in any of the frames
    state: Floats  # (frames, players, 5)
    neighbours: Ints  # (frames, players, 8), each `frame * players + player`, or NO_EDGE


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


def game_graph(motion: Motion, frames: slice) -> GameGraph:
    columns = np.flatnonzero(motion.seen[frames].any(axis=0))
    position, seen = motion.position[frames, columns], motion.seen[frames, columns]
    state = np.empty((*seen.shape, STATE_FEATURES), np.float32)
    state[..., [X, Y]] = position / [motion.pitch.length / 2, motion.pitch.width / 2]
    state[..., [VELOCITY_X, VELOCITY_Y]] = motion.velocity[frames, columns] / _SPEED_UNIT_M_S
    # By the end that they defend, so that it does not matter which team a file lists first.
    state[..., TEAM] = motion.attack[columns] < 0
    neighbours = np.concatenate([_nearest_players(position), _adjacent_frames(seen)], axis=2)
    return GameGraph(columns, np.nan_to_num(state), neighbours)


def _nearest_players(position: Floats) -> Ints:
    frames, players, _ = position.shape
    distance = length(position[:, :, None] - position[:, None])
    distance[:, range(players), range(players)] = np.nan
    nearest = np.argsort(distance, axis=2)[..., :NEAREST_PLAYERS]  # NaN sorts last
    exists = ~np.isnan(np.take_along_axis(distance, nearest, axis=2))
    nodes = np.where(exists, nearest + players * np.arange(frames)[:, None, None], NO_EDGE)
    missing = NEAREST_PLAYERS - nodes.shape[2]
    return np.pad(nodes, [(0, 0), (0, 0), (0, missing)], constant_values=NO_EDGE)


def _adjacent_frames(seen: Bools) -> Ints:
    nodes = np.where(seen, np.arange(seen.size).reshape(seen.shape), NO_EDGE)
    padded = np.pad(nodes, [(1, 1), (0, 0)], constant_values=NO_EDGE)
    return np.where(seen[..., None], np.stack([padded[:-2], padded[2:]], axis=2), NO_EDGE)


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


def tube_table(match: Match, motion: Motion, tubes: Tubes) -> pl.DataFrame:
    is_drive = tubes.label == CLASSES.index("drive")
    touch = np.where(is_drive, tubes.first, (tubes.first + tubes.last) // 2)
    place, end_place = (motion.position[frame, tubes.player] for frame in (touch, tubes.last))
    end_place[~is_drive] = np.nan
    half_frame_s = 0.5 / RATE_HZ
    columns = {
        "period": np.full(len(touch), motion.period),
        "time": motion.time[touch],
        "start": motion.time[tubes.first] - np.where(is_drive, 0, half_frame_s),
        "end": motion.time[tubes.last] + half_frame_s,
        "team": [match.players[column].team for column in tubes.player],
        "player": [match.players[column].known_id for column in tubes.player],
        "action": [CLASSES[label] for label in tubes.label],
        "x": place[:, 0],
        "y": place[:, 1],
        "confidence": tubes.score,
        "end_x": end_place[:, 0],
        "end_y": end_place[:, 1],
    }
    unknown = {name: [None] * len(touch) for name in tables.ACTIONS if name not in columns}
    return tables.rounded(pl.DataFrame(columns | unknown, schema=tables.ACTIONS))
