"""How a player speeds up and turns, given the others and what is about to happen to the ball."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from playstate.train.imitate.situations import (
    ARRIVES,
    HOLDER,
    RECEIVER,
    RELEASES,
    THIRD,
    UNSEEN,
    Situations,
)

_BATCH_SIZE = 512
_GAUSSIANS = 3
_ON_THE_BALL_WEIGHT = 4.0  # two players in 22 would otherwise hardly be learnt
_PUSH, _JERK = 0, 1  # among the vectors


class Running(nn.Module):
    """A mixture of Gaussians over the next push, as if the player attacked towards +x."""

    def __init__(self, vectors: int, numbers: int, styles: int) -> None:
        super().__init__()
        self.embed = nn.Linear(2 * vectors + numbers, 160)
        self.style = nn.Embedding(styles, 160)
        self.style.weight.data *= 0.05
        self.layers = nn.Sequential(
            nn.SiLU(),
            nn.Dropout(0.05),
            nn.Linear(160, 128),
            nn.SiLU(),
            nn.Linear(128, 5 * _GAUSSIANS),
        )

    def forward(self, vectors: Tensor, numbers: Tensor, style: Tensor) -> tuple[Tensor, ...]:
        """Each Gaussian's logit, mean and log-spread. `vectors` is (..., count, 2)."""
        with torch.autocast(vectors.device.type, enabled=False):
            state = self.embed(torch.cat([vectors.flatten(-2), numbers], dim=-1))
            outputs = self.layers(state + self.style(style)).unflatten(-1, (_GAUSSIANS, 5))
        carrying_on = 1.6 * vectors[..., _PUSH, None, :] + 0.75 * vectors[..., _JERK, None, :]
        spread = outputs[..., 3:].clamp(-3, 2.5) - 1.2
        return outputs[..., 0], carrying_on + outputs[..., 1:3] / 2, spread

    def draw_push(self, now: Situations) -> Tensor:
        logits, mean, spread = self(*describe(now), now.style[:, None])
        chosen = draw(logits)[..., None, None].expand(-1, -1, 1, 2)
        push = torch.normal(mean.gather(2, chosen), spread.gather(2, chosen).exp())
        return torch.view_as_complex(push[:, :, 0].clamp(-9, 9)) * now.attack


def draw(logits: Tensor) -> Tensor:
    """One choice along the last axis."""
    return (logits - torch.empty_like(logits).exponential_().log()).argmax(dim=-1)


def running_loss(outputs: tuple[Tensor, ...], targets: dict[str, Tensor]) -> Tensor:
    logits, mean, spread = outputs
    miss = (targets["push"][:, None] - mean) / spread.exp()
    return -(logits.log_softmax(-1) - (miss**2 / 2 + spread).sum(-1)).logsumexp(-1).mean()


class Examples:
    """One for each seen player of each situation."""

    def __init__(self, known: Situations, coming: Tensor) -> None:
        self._row, player = rows = torch.nonzero(~coming.isnan(), as_tuple=True)
        self.vectors, self.numbers = (each[rows] for each in describe(known))
        self._push = torch.view_as_real(coming * known.attack)[rows]
        self._style = known.style[self._row]
        is_on_ball = (known.roles[self._row, :THIRD] == player[:, None]).any(dim=1)
        weights = torch.where(is_on_ball, _ON_THE_BALL_WEIGHT, 1.0).double()
        # Where few players are seen, the tracking is a camera's, and noisy.
        weights *= known.seen.double().mean(dim=1)[self._row] ** 2
        self._shares = np.cumsum((weights / weights.sum()).numpy())

    def batch(self, rng: np.random.Generator) -> tuple[list[Tensor], dict[str, Tensor]]:
        rows = np.searchsorted(self._shares[:-1], rng.random(_BATCH_SIZE))
        mirror = torch.ones(_BATCH_SIZE, 2)
        mirror[::2, 1] = -1
        inputs = [self.vectors[rows] * mirror[:, None], self.numbers[rows], self._style[rows]]
        return inputs, {"push": self._push[rows] * mirror}


def describe(now: Situations) -> tuple[Tensor, Tensor]:
    """For each player: vectors, which turn with the pitch, and numbers, which do not."""
    position, velocity, push, times = now.position, now.velocity, now.push, now.times
    vectors = [push / 2, (push - now.earlier_push) / 1.5, position / 30, velocity / 3]
    numbers = [velocity.abs() / 3, push.abs() / 2, now.keeper]
    numbers += [torch.sigmoid(position.imag.abs() - 32), torch.sigmoid(position.real.abs() - 48)]

    def look_at(place: Tensor, is_known: Tensor | float = 1.0) -> None:
        way = place - position
        metres = way.abs()
        vectors.extend([way / (metres + 1.5) * is_known, way / 20 * is_known])
        numbers.extend([(metres.log1p() - 2.3) * is_known, 2 * torch.exp(-metres / 4) * is_known])

    clock = [torch.tanh(times / 0.6), torch.tanh(times / 3), torch.exp(-((times / 0.35) ** 2))]
    ticks = torch.cat(clock, dim=1)[..., None].unbind(1)
    numbers += ticks
    for role in (HOLDER, RECEIVER, THIRD):
        is_known = now.roles[:, role, None] != UNSEEN
        is_self = 2.0 * (now.roles[:, role, None] == torch.arange(position.shape[1]))
        look_at(now.of_role(position, role), is_known)
        vectors.append(now.of_role(velocity, role) / 3 * is_known)
        numbers += [is_self, now.attack * now.of_role(now.attack, role) * is_known]
        numbers += [is_self * tick for tick in ticks if role != THIRD]
    look_at(ball := _ball(now))
    vectors.append(ball / 30)
    for mean in _neighbourhoods(now):
        look_at(mean(position))
        vectors += [mean(velocity) / 3, mean(push) / 1.5]
    turned = torch.stack(torch.broadcast_tensors(*vectors), dim=-1) * now.attack[..., None]
    return torch.view_as_real(turned), torch.stack(torch.broadcast_tensors(*numbers), dim=-1)


def _ball(now: Situations) -> Tensor:
    """At the holder's feet, or on its way to where the receiver is heading."""
    leaves, arrives = now.times[:, RELEASES, None], now.times[:, ARRIVES, None]
    to = now.of_role(now.position + 0.6 * now.velocity * arrives.clamp(0, 1.5), RECEIVER)
    share = (-leaves / (arrives - leaves + 0.01)).clamp(0, 1)
    flying = now.sent_from[:, None] * (1 - share) + to * share
    return torch.where(leaves > 0, now.of_role(now.position, HOLDER), flying)


def _neighbourhoods(now: Situations) -> list[Callable[[Tensor], Tensor]]:
    """Means over the closest, the near and all the outfield players: mates, and then rivals."""
    apart = (now.position[:, None] - now.position[..., None]).abs()
    is_mate = now.attack[:, None] == now.attack[..., None]
    is_other = now.seen[:, None] & ~torch.eye(apart.shape[1], dtype=torch.bool)

    def mean_by(weights: Tensor) -> Callable[[Tensor], Tensor]:
        shares = weights / (weights.sum(dim=2, keepdim=True) + 1e-12)
        return lambda values: torch.view_as_complex(shares @ torch.view_as_real(values))

    kernels = torch.exp(-apart / 1.5), torch.exp(-apart / 6), 1 - now.keeper[:, None]
    return [mean_by(each * (team & is_other)) for team in (is_mate, ~is_mate) for each in kernels]
