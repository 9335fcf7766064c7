"""Trains the graph network of Ochin and others (2025) on the game state alone."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from playstate.core.labelled import LabelledMatch
from playstate.core.progress import Progress, silent
from playstate.models.file import Card, Model
from playstate.published.ochin.actions import METHOD, NETWORK_PART
from playstate.published.ochin.clips import IGNORED, Clip, ClipSampler
from playstate.published.ochin.game_graph import (
    CLASSES,
    NEAREST_PLAYERS,
    STATE_FEATURES,
    TEAM,
    VELOCITY_X,
    VELOCITY_Y,
    X,
    Y,
    game_graph,
)
from playstate.published.ochin.graph_network import GraphNetwork
from playstate.published.ochin.tubes import BACKGROUND
from playstate.train.export import to_onnx
from playstate.train.label_checks import check_labels

STEPS = 1200
CLIPS_PER_STEP = 6
CHANGE_COST = 0.5

_LEARNING_RATE = 5e-4
_WEIGHT_DECAY = 1e-5
_SHARE_AT_FULL_RATE = 10 / 13
_BACKGROUND_WEIGHT, _ACTION_WEIGHT = 0.05, 0.95


def train_ochin(
    matches: list[LabelledMatch],
    *,
    steps: int = STEPS,
    seed: int = 0,
    clips_per_step: int = CLIPS_PER_STEP,
    progress: Progress = silent,
) -> Model:
    """A step is one update of the weights. The paper gathers 120 clips for each."""
    for labelled in matches:
        check_labels(labelled, "actions")
    sampler = ClipSampler(matches)
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    network = GraphNetwork()
    optimiser = _optimiser(network)
    schedule = torch.optim.lr_scheduler.MultiStepLR(optimiser, [round(steps * _SHARE_AT_FULL_RATE)])
    class_weights = torch.full([len(CLASSES)], _ACTION_WEIGHT)
    class_weights[BACKGROUND] = _BACKGROUND_WEIGHT
    # Where the processor has no instructions for it, bfloat16 is slower than float32.
    has_bfloat16 = bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())

    for step in range(steps):
        optimiser.zero_grad()
        # One clip at a time, because clips differ in how many players they show.
        for _ in range(clips_per_step):
            state, neighbours, labels = _augmented(sampler.draw(random), random)
            with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
                logits = network(state, neighbours)
                loss = functional.cross_entropy(
                    logits.flatten(0, 2), labels.flatten(), class_weights, ignore_index=IGNORED
                )
            (loss / clips_per_step).backward()
        optimiser.step()
        schedule.step()
        progress("Training the graph network", step + 1, steps)

    settings = {
        "decoder": "tubes",
        "change_cost": CHANGE_COST,
        "reach_frames": network.reach_frames,
        "steps": steps,
        "clips_per_step": clips_per_step,
        "seed": seed,
    }
    card = Card("actions", METHOD, [labelled.name for labelled in matches], settings=settings)
    return Model(card, {NETWORK_PART: export_graph_network(network)})


def export_graph_network(network: GraphNetwork) -> bytes:
    example = {
        "state": torch.zeros(2, 5, 3, STATE_FEATURES),
        "neighbours": torch.zeros(2, 5, 3, NEAREST_PLAYERS + 2, dtype=torch.int64),
    }
    axes = {0: "clips", 1: "frames", 2: "players"}
    with torch.no_grad():
        return to_onnx(network, example, {"logits": axes}, dict.fromkeys(example, axes))


def _optimiser(network: GraphNetwork) -> torch.optim.Adam:
    weights = [parameter for parameter in network.parameters() if parameter.ndim > 1]
    biases = [parameter for parameter in network.parameters() if parameter.ndim == 1]
    groups: list[dict[str, Any]] = [
        {"params": weights, "weight_decay": _WEIGHT_DECAY},
        {"params": biases},
    ]
    return torch.optim.Adam(groups, lr=_LEARNING_RATE)


def _augmented(clip: Clip, random: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
    """A batch of one clip, mirrored at random along and across the pitch."""
    graph = game_graph(clip.motion, clip.frames)
    state = graph.state
    if random.random() < 0.5:
        state[..., [Y, VELOCITY_Y]] *= -1
    if random.random() < 0.5:
        # Teams are told by the end that they defend, so changing ends swaps them.
        state[..., [X, VELOCITY_X]] *= -1
        state[..., TEAM] = 1 - state[..., TEAM]
    labels = torch.tensor(clip.labels[None, :, graph.columns], dtype=torch.int64)
    return torch.tensor(state[None]), torch.tensor(graph.neighbours[None]), labels
