"""To whom the receiver will play the ball, and when. It is settled as the holder gets it."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from playstate.core.game import ACTIONS
from playstate.models.pieces import UNLIKELY
from playstate.train.imitate.running import draw
from playstate.train.imitate.situations import (
    ARRIVES,
    ARRIVES_AGAIN,
    GOT,
    HOLDER,
    RECEIVER,
    STEP_S,
    THIRD,
    UNSEEN,
    Situations,
)

_FEATURES = 10
_BATCH_SIZE = 256
_TIMING_SPREAD = 0.12
# These depend on where they are played, which a borrowed turn does not keep.
_PLACED = torch.tensor([ACTIONS.index(name) for name in ("cross", "shot", "throw_in")])


class Passing(nn.Module):
    """A network chooses the player. The timing is borrowed from a real turn that was much alike."""

    def __init__(self, known: Situations) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(_FEATURES, 12), nn.SiLU(), nn.Linear(12, 1))
        turns = known.at(new_turns(known))
        self._options, self._chosen = _options(turns), turns.roles[:, THIRD]
        self._likeness = _likeness(turns)
        self._hold_and_flight = turns.times[:, ARRIVES:].diff(dim=1)
        kind = turns.kinds[:, RECEIVER]
        self._kind = torch.where(torch.isin(kind, _PLACED), ACTIONS.index("pass"), kind)

    def forward(self, features: Tensor, is_possible: Tensor) -> tuple[Tensor]:
        return (self.layers(features)[..., 0].float().masked_fill(~is_possible, UNLIKELY),)

    def batch(self, rng: np.random.Generator) -> tuple[list[Tensor], dict[str, Tensor]]:
        rows = rng.integers(len(self._chosen), size=_BATCH_SIZE)
        return [each[rows] for each in self._options], {"chosen": self._chosen[rows]}

    def passed_on(self, now: Situations) -> Situations:
        """The receiver has just become the holder."""
        now = now._replace(roles=now.roles.roll(-1, dims=1))
        now.roles[:, THIRD] = draw(*self(*_options(now)))
        like = draw(-(torch.cdist(_likeness(now), self._likeness) ** 2))
        seconds = self._hold_and_flight[like] * (_TIMING_SPREAD * torch.randn(len(like), 2)).exp()
        seconds[:, 1].clamp_(min=STEP_S)
        later = now.times[:, ARRIVES_AGAIN, None] + seconds.cumsum(dim=1)
        return now._replace(
            times=torch.cat([now.times[:, ARRIVES:], later], dim=1),
            kinds=torch.stack([now.kinds[:, RECEIVER], self._kind[like]], dim=1),
            sent_from=now.of_role(now.position, HOLDER)[:, 0],
        )


def new_turns(known: Situations) -> Tensor:
    """Where the holder has just got the ball, and the next two players are known."""
    has_third = known.roles[:, THIRD] != UNSEEN
    is_passed = known.roles[:, THIRD] != known.roles[:, RECEIVER]
    return (known.times[:, GOT] > -STEP_S) & has_third & is_passed


def passing_loss(outputs: tuple[Tensor, ...], targets: dict[str, Tensor]) -> Tensor:
    return functional.cross_entropy(outputs[0], targets["chosen"])


def _options(now: Situations) -> tuple[Tensor, Tensor]:
    """Each player as the receiver will see them, and whether they can be chosen."""
    attack, ahead = now.of_role(now.attack, RECEIVER), now.position + now.velocity
    way = (ahead - now.of_role(ahead, RECEIVER)) * attack
    metres, space, players = way.abs(), _space(now).log1p(), torch.arange(way.shape[1])
    features = [
        (now.attack == attack).float(),
        metres.log1p(),
        torch.exp(-metres / 4),
        metres / 20,
        way.real / (metres + 1),
        now.keeper,
        (players == now.roles[:, HOLDER, None]).float(),
        space,
        now.position.real * attack / 30,
        now.of_role(space, RECEIVER).expand_as(space),
    ]
    return torch.stack(features, dim=-1), now.seen & (players != now.roles[:, RECEIVER, None])


def _likeness(now: Situations) -> Tensor:
    """Two of the receiver's turns are alike if these are within about 1 of each other."""
    attack = now.of_role(now.attack, RECEIVER)
    way = now.of_role(now.position, THIRD) - now.of_role(now.position, RECEIVER)
    features = [
        5 * attack * now.of_role(now.attack, THIRD),
        2 * attack * now.of_role(now.attack, HOLDER),
        5 * torch.log(way.abs() + 3),
        1.5 * torch.log(now.of_role(_space(now), RECEIVER) + 2),
        4 * now.of_role(now.keeper, RECEIVER),
        3 * now.seen.float().mean(dim=1, keepdim=True),
    ]
    return torch.cat(features, dim=1)


def _space(now: Situations) -> Tensor:
    """Metres to each player's nearest rival."""
    apart = (now.position[:, None] - now.position[..., None]).abs()
    is_rival = (now.attack[:, None] != now.attack[..., None]) & now.seen[:, None]
    return apart.masked_fill(~is_rival, 99).amin(dim=2)
