"""Trains TAAD and TAAD + GNN end to end, by the recipe of Ochin and others (2025)."""

import math
import zipfile
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.optim.swa_utils import update_bn

from playstate.core.disk import checksum
from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch
from playstate.core.progress import Progress, silent
from playstate.models.device import choose_device, mixed_precision, on_device
from playstate.models.file import Model, load_model
from playstate.published.ochin.graph_network import HEAD_FRAMES
from playstate.published.ochin.taad.clips import TrainingSet
from playstate.published.ochin.taad.methods import METHODS, TAAD_GNN
from playstate.published.ochin.taad.network import Taad
from playstate.published.ochin.taad.recipes import RECIPES, Recipe
from playstate.published.ochin.taad.sizes import SIZES, Size
from playstate.published.ochin.taad.stored import as_model, as_network
from playstate.published.ochin.taad.validation import validate
from playstate.published.ochin.taad.x3d import load_kinetics
from playstate.train.loop import Batch, Plan, Run, in_processes, run_training

_SETTLING_CLIPS = 96


def train_taad(
    matches: list[LabelledMatch],
    *,
    method: str = TAAD_GNN,
    size: str = "full",
    epochs: float | None = None,
    start: str | Path | Model | None = None,
    batch: int | None = None,
    bystanders: int | None = None,
    light: float = 1.0,
    seed: int = 0,
    device: str | None = None,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> Model:
    """`start` is PyTorchVideo's X3D_S.pyth, or an earlier model of either method at this size.

    `batch` is how many clips are in memory at once. A run that was killed carries on from
    `checkpoint`, which the caller removes once the model is saved.
    """
    for option, value, known in (("--method", method, METHODS), ("--size", size, SIZES)):
        if value not in known:
            raise Refusal(option, f"{value} is not known", f"Give one of: {', '.join(known)}")
    recipe = RECIPES["full from random weights" if size == "full" and start is None else size]
    recipe = replace(recipe, epochs=epochs or recipe.epochs, light=light)
    if bystanders is not None:
        if SIZES[size].tile is None:
            cause = "only the small size looks at each player apart from the rest"
            raise Refusal("--bystanders", cause, "Leave it out, or give --size small")
        recipe = replace(recipe, bystanders=bystanders)
    if choose_device(device).type == "cpu" and size == "full":
        batch = batch or 1  # each takes gigabytes, and a CPU gains nothing from more
    recipe = recipe.in_batches_of(batch) if batch else recipe

    network, origin = first_network(method, SIZES[size], start, seed)
    progress("Finding the clips", 0, 1)
    clips = TrainingSet(matches, network.size, recipe.sampling)
    return train_network(network, origin, clips, recipe, Run(seed, device, checkpoint, progress))


def first_network(
    method: str, size: Size, start: str | Path | Model | None, seed: int
) -> tuple[Taad, str]:
    """The network before training, and in words where its weights are from."""
    torch.manual_seed(seed)
    network = Taad(size, with_graph=method == TAAD_GNN)
    if start is None:
        return network, "random weights"
    if not isinstance(start, Model) and not Path(start).is_file():
        raise Refusal(start, "there is no such file", "Give X3D_S.pyth, or an earlier model")
    if not isinstance(start, Model) and not _is_model_file(Path(start)):
        if size != SIZES["full"]:
            cause = "this is no playstate model, and Kinetics weights fit only the full size"
            raise Refusal(start, cause, "Leave out --from, or give an earlier small model")
        load_kinetics(network.backbone, Path(start))
        return network, "Kinetics weights"
    model = start if isinstance(start, Model) else load_model(Path(start))
    earlier = as_network(model)
    if (earlier.size.tile is None) != (
        size.tile is None
    ) or earlier.with_graph > network.with_graph:
        cause = "this model is of another size, or has a graph network that TAAD lacks"
        raise Refusal(model.name, cause, "Give the --size and --method that it was trained with")
    network = Taad(earlier.size, network.with_graph)  # an earlier release's small size differs
    _take_over(network, earlier)
    return network, "an earlier model"


def train_network(
    network: Taad, origin: str, clips: TrainingSet, recipe: Recipe, run: Run
) -> Model:
    steps = recipe.steps(clips.epoch_clips)
    settings = {"start": origin, "recipe": asdict(recipe), "steps": steps, "seed": run.seed}
    first_weights = b"".join(each.numpy().tobytes() for each in network.state_dict().values())
    identity = {"data": clips.fingerprint(), "weights": checksum(first_weights)}
    title = f"Training {'TAAD + GNN' if network.with_graph else 'TAAD'} from {origin}"
    plan = plan_for(network.size, recipe, title, steps, settings | identity)
    draw = partial(
        clips.draw, clips=recipe.clips_per_batch, bystanders=recipe.bystanders, light=recipe.light
    )
    try:
        loss_of = partial(recipe.loss, network)
        losses = run_training(network, recipe.optimiser(network), draw, loss_of, plan, run)
    except torch.OutOfMemoryError:
        cause = f"{recipe.clips_per_batch} clips at once do not fit in the GPU's memory"
        raise Refusal("--batch", cause, "Give fewer, or --size small") from None
    random = np.random.default_rng(run.seed)
    batches = min(_SETTLING_CLIPS // recipe.clips_per_batch + 1, steps * recipe.batches_per_step)
    settle_norms(network, (draw(random) for _ in range(batches)), run.device)
    change_cost, scores = validate(network, clips, run)
    last_losses = losses[-math.ceil(steps / 10) :]
    scores |= {"last_training_loss": round(sum(last_losses) / len(last_losses), 4)}
    settings |= {"change_cost": change_cost, "actions": clips.counts}
    return as_model(network, clips.names, settings, scores)


def plan_for(size: Size, recipe: Recipe, title: str, steps: int, identity: dict[str, Any]) -> Plan:
    plan = recipe.plan(title, steps, identity)
    # Tiles are kept in this process once decoded, and their number differs from batch to batch.
    return plan if size.tile else replace(plan, draw_ahead=in_processes, has_one_shape=True)


def settle_norms(network: Taad, batches: Iterable[Batch], device_name: str | None = None) -> None:
    """Measures the batch norms' statistics on the final weights: running ones lag behind."""
    device = choose_device(device_name)
    inputs = (on_device(batch, device) for batch in batches)
    with mixed_precision(device):
        update_bn(inputs, network.to(device))
    network.cpu()


def _is_model_file(path: Path) -> bool:
    """PyTorch's checkpoints can be zip archives too."""
    return zipfile.is_zipfile(path) and zipfile.Path(path, "card.json").exists()


def _take_over(network: Taad, earlier: Taad) -> None:
    """A graph network that is new starts without a say, so the answers are at first the same."""
    if network.with_graph == earlier.with_graph:
        network.load_state_dict(earlier.state_dict())
        return
    network.backbone.load_state_dict(earlier.backbone.state_dict())
    network.pyramid.load_state_dict(earlier.pyramid.state_dict())
    head = earlier.head.state_dict()
    visual = head["temporal.weight"].unflatten(1, (HEAD_FRAMES, -1))
    head["temporal.weight"] = functional.pad(visual, (network.size.graph_width, 0)).flatten(1)
    network.get_submodule("head.head").load_state_dict(head)
