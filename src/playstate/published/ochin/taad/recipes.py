"""How each size is trained: the paper's recipe, and one for random weights."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from playstate.published.ochin import recipe as paper
from playstate.published.ochin.clips import AS_PUBLISHED, Sampling
from playstate.train.loop import Batch, Plan, warm_up_and_decay
from playstate.train.muon import Muon


@dataclass(frozen=True)
class Recipe:
    """The defaults are the paper's, which has its 120 clips a step in batches of 6."""

    epochs: float = 13
    learning_rate: float = 5e-4
    weight_decay: float = 1e-5
    clips_per_batch: int = 3
    batches_per_step: int = 40
    sampling: Sampling = AS_PUBLISHED
    loss_weights: paper.LossWeights = paper.LOSS_WEIGHTS
    # If set, only the actors, this many players near them and one extra get a tile.
    bystanders: int | None = None
    light: float = 1.0  # the power to which each clip's change of brightness and tint is raised
    uses_muon: bool = False  # with a rate that falls steadily, in place of the paper's Adam
    largest_gradient: float | None = None

    def steps(self, epoch_clips: int) -> int:
        return math.ceil(self.epochs * epoch_clips / self.clips_per_batch / self.batches_per_step)

    def rate_at(self, steps: int, step: int) -> float:
        if self.uses_muon:
            return warm_up_and_decay(self.learning_rate, steps)(step)
        return paper.rate_at(self.learning_rate, steps, step)

    def plan(self, title: str, steps: int, identity: dict[str, Any]) -> Plan:
        rate_at, limit = partial(self.rate_at, steps), self.largest_gradient or math.inf
        return Plan(title, steps, rate_at, identity, self.batches_per_step, limit)

    def optimiser(self, network: nn.Module) -> torch.optim.Optimizer:
        if self.uses_muon:
            return Muon(network, self.learning_rate, weight_decay=self.weight_decay)
        return paper.optimiser(network, self.learning_rate, self.weight_decay)

    def loss(self, network: Callable[[Batch], Tensor], batch: Batch) -> Tensor:
        return paper.clip_loss(network(batch), batch["labels"], self.loss_weights)

    def in_batches_of(self, clips: int) -> "Recipe":
        """About as many clips for each update as before."""
        batches = max(1, round(self.clips_per_batch * self.batches_per_step / clips))
        return replace(self, clips_per_batch=clips, batches_per_step=batches)


# The paper's few, large steps adapt a trained network, but hardly move a random one.
_FROM_RANDOM = Recipe(
    learning_rate=5e-3,
    weight_decay=0.05,
    batches_per_step=1,
    sampling=Sampling(balance=0.25, margin_frames=8),
    loss_weights=(0.33, 1.0, 2.5),
    uses_muon=True,
    largest_gradient=2.0,
)
RECIPES = {
    "full": Recipe(),
    "full from random weights": replace(_FROM_RANDOM, learning_rate=2e-3),
    "small": replace(_FROM_RANDOM, clips_per_batch=6, bystanders=2),
}
