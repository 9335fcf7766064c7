"""Who touched the ball last, who will touch it next, and when and how each spell on it ends."""

import torch
from torch import Tensor, nn

from playstate.actions.evidence import CHANNELS, LAST, NEXT, RECEIVES, RELEASES
from playstate.train.movement.features import (
    BALL_FEATURES,
    OWN_FEATURES,
    PLACE_FEATURES,
    SURROUNDING_FEATURES,
    Movement,
    Pairs,
    Scene,
    describe_players,
)
from playstate.train.movement.layers import PlayerBlock, with_nobody


class Head(nn.Module):
    def __init__(self, width: int, channels: int) -> None:
        super().__init__()
        self.head = nn.Linear(width, channels)
        self.nobody = nn.Sequential(nn.Linear(width, 16), nn.ReLU(), nn.Linear(16, channels))
        # Touches are rare, and starting there saves the first hundred steps.
        self.head.bias.data[RECEIVES : RELEASES + 1] = -4

    def forward(self, state: Tensor, seen: Tensor) -> Tensor:
        everybody = seen.transpose(2, 3) @ state / (seen.sum(dim=2, keepdim=True) + 0.5)
        return with_nobody(self.head(state), self.nobody(everybody), seen)


class PositionsNetwork(nn.Module):
    """Blind to the ball. Halfway it guesses who has it, and then looks again from there."""

    OUTPUTS = ("evidence", "guess")

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.embed = nn.Linear(OWN_FEATURES + SURROUNDING_FEATURES, width)
        self.first = nn.ModuleList(PlayerBlock(width, dilation) for dilation in (1, 2, 4))
        self.guess = Head(width, 2)
        self.reconsider = nn.Linear(2 * (PLACE_FEATURES + 2), width)
        self.second = nn.ModuleList(PlayerBlock(width, dilation) for dilation in (6, 3, 1))
        self.decide = Head(width, CHANNELS)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        movement = Movement(Scene(*inputs))
        features, neighbourhoods = describe_players(movement)
        state = self.embed(features)
        seen, neighbourhoods = movement.scene.seen[..., None].to(state), neighbourhoods.to(state)
        state = state * seen
        for block in self.first:
            state = block(state, neighbourhoods)
        guess = self.guess(state, seen)
        views = [_seen_from(movement, guess[..., role].detach()) for role in (LAST, NEXT)]
        state = state + self.reconsider(torch.cat(views, dim=-1)) * seen
        for block in self.second:
            state = block(state, neighbourhoods)
        return self.decide(state, seen), guess


def _seen_from(movement: Movement, logits: Tensor) -> Tensor:
    belief = torch.softmax(logits, dim=2)[:, :, :-1]
    sharp = belief * belief + 1e-12
    sharp = sharp / sharp.sum(dim=2, keepdim=True)
    x, y = ((plane * sharp).sum(dim=2, keepdim=True) for plane in (movement.x, movement.y))
    is_ours = (belief * movement.attack).sum(dim=2, keepdim=True) * movement.attack
    return torch.cat([movement.towards(x, y), 4 * belief[..., None], is_ours[..., None]], dim=-1)


class BallNetwork(nn.Module):
    """The same evidence from a ball track, which may be flat, coarse, noisy or patchy."""

    OUTPUTS = ("evidence",)

    def __init__(self, width: int = 24) -> None:
        super().__init__()
        self.embed = nn.Linear(OWN_FEATURES + BALL_FEATURES, width)
        self.blocks = nn.ModuleList(PlayerBlock(width, dilation) for dilation in (1, 2, 5, 1))
        self.decide = Head(width, CHANNELS)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        movement = Movement(Scene(*inputs))
        state = self.embed(torch.cat([movement.own(), movement.ball()], dim=-1))
        seen = movement.scene.seen[..., None].to(state)
        neighbourhoods = Pairs(movement).neighbourhoods().to(state)
        state = torch.relu(state) * seen
        for block in self.blocks:
            state = block(state, neighbourhoods)
        return (self.decide(state, seen),)
