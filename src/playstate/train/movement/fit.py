"""Fits a network to windows of play, and takes it into and out of a model file."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from playstate.core.arrays import Floats
from playstate.core.progress import Progress
from playstate.models.file import Model
from playstate.train.export import to_onnx
from playstate.train.loop import Batch, Plan, Run, run_training, warm_up_and_decay
from playstate.train.movement.features import Scene
from playstate.train.muon import Muon

Arrays = dict[str, Any]
Loss = Callable[[tuple[Tensor, ...], dict[str, Tensor]], Tensor]


# The axes of frames and of players, which may have any size when a graph runs.
SCENE_AXES = {
    **dict.fromkeys(("position", "velocity", "acceleration", "seen"), (1, 2)),
    **dict.fromkeys(("attack", "keeper", "ball", "ball_seen"), (1,)),
}


class Source(Protocol):
    """One labelled period."""

    @property
    def size(self) -> int: ...

    def draw(self, rng: np.random.Generator) -> tuple[Arrays, Arrays]:
        """A window's inputs, as a batch of one, and its targets."""


@dataclass(frozen=True)
class Mix:
    sources: Sequence[Source]
    shares: Floats

    @classmethod
    def of(cls, *groups: tuple[Sequence[Source], float]) -> "Mix":
        """Each group has its share of the batches, and an empty one leaves that to the others.

        A short match counts for more than its length, as each match brings its own habits.
        """
        sizes = [(np.sqrt([source.size for source in group]), share) for group, share in groups]
        shares = np.concatenate([share * size / max(size.sum(), 1) for size, share in sizes])
        return cls([source for group, _ in groups for source in group], shares / shares.sum())

    def batch(self, size: int, rng: np.random.Generator) -> tuple[Scene, dict[str, Tensor]]:
        picks = rng.choice(len(self.sources), size, p=self.shares)
        inputs, targets = zip(*(self.sources[pick].draw(rng) for pick in picks), strict=True)
        scene = Scene(
            *(
                torch.from_numpy(np.concatenate([each[name] for each in inputs]))
                for name in Scene._fields
            )
        )
        return scene, {
            name: torch.from_numpy(np.stack([each[name] for each in targets]))
            for name in targets[0]
        }


def fit(
    network: nn.Module,
    draw: Callable[[np.random.Generator], tuple[Sequence[Tensor], dict[str, Tensor]]],
    loss: Loss,
    *,
    title: str,
    steps: int,
    learning_rate: float,
    seed: int,
    progress: Progress,
    device: str | None = None,
) -> None:
    """`draw` gives a batch's inputs and targets."""

    def draw_batch(rng: np.random.Generator) -> Batch:
        inputs, targets = draw(rng)
        return {"inputs": inputs, "targets": targets}

    def loss_of(batch: Batch) -> Tensor:
        outputs = network(*batch["inputs"])
        with torch.autocast(outputs[0].device.type, enabled=False):
            return loss(outputs, batch["targets"])

    plan = Plan(title, steps, warm_up_and_decay(learning_rate, steps), largest_gradient=1.0)
    run = Run(seed, device, progress=progress)
    run_training(network, Muon(network), draw_batch, loss_of, plan, run)


def network_parts(name: str, network: Any, scene: Scene) -> dict[str, bytes]:
    """The graph that analyses a match, and the weights that later training can start from."""
    graph = to_onnx(network, scene._asdict(), network.OUTPUTS, SCENE_AXES)
    return {f"{name}.onnx": graph, f"{name}.npz": weights_of(network)}


def weights_of(network: nn.Module) -> bytes:
    arrays: dict[str, Any] = {key: values.numpy() for key, values in network.state_dict().items()}
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def load_weights(network: nn.Module, model: Model, name: str) -> None:
    with np.load(io.BytesIO(model.parts[f"{name}.npz"]), allow_pickle=False) as weights:
        network.load_state_dict({key: torch.from_numpy(weights[key]) for key in weights})


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1)
