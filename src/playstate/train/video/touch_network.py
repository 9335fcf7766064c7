"""The network that follows the sightings over time, and says who touches the ball, and how."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from playstate.actions.evidence import CHANNELS
from playstate.motion import RATE_HZ
from playstate.train.actions.networks import Head
from playstate.train.movement.features import OWN_FEATURES, Movement, Pairs, Scene
from playstate.train.movement.layers import PlayerBlock
from playstate.video.evidence.boxes import PLAYER_HEIGHT_M
from playstate.video.evidence.framing import BURST, FEET, PLAYER_PIXELS

INPUTS = (*Scene._fields, "looked", "ball_in_crop", "to_ground", "cues")
_BALL_FEATURES = 14
_SPEED_UNIT_MS = 10.0
_DROPOUT = 0.04
_SPAN = 2  # crops over which the ball's velocity is measured


class TouchNetwork(nn.Module):
    """Not told what the positions network thinks, which in training is too good to be true."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.embed = nn.Linear(OWN_FEATURES + CHANNELS + 1 + BURST * _BALL_FEATURES, width)
        self.blocks = nn.ModuleList(PlayerBlock(width, dilation) for dilation in (1, 2, 5, 3, 1))
        self.decide = Head(width, CHANNELS)

    def forward(self, *inputs: Tensor) -> tuple[Tensor]:
        *scene, looked, ball, to_ground, cues = inputs
        movement = Movement(Scene(*scene))
        with torch.autocast("cpu", enabled=False):
            own = [movement.own(), 2 * cues, looked[..., None]]
            features = torch.cat([*own, _ball_features(movement, ball, to_ground)], dim=-1)
            neighbourhoods = Pairs(movement).neighbourhoods()
        state = self.embed(features)
        seen, neighbourhoods = movement.scene.seen[..., None].to(state), neighbourhoods.to(state)
        for block in self.blocks:
            if self.training:  # for a player's whole window, as frames repeat each other
                state = state * functional.dropout(torch.ones_like(state[:, :1]), _DROPOUT)
            state = block(state * seen, neighbourhoods)
        return (self.decide(state, seen),)


def _ball_features(movement: Movement, ball: Tensor, to_ground: Tensor) -> Tensor:
    """Where the ball seems to be in each crop, how it moves, and how sharply it turns.

    One picture cannot tell high from far, so a ball in the air seems to lie behind its place.
    """

    def in_time(values: Tensor) -> Tensor:  # (batch, frames × BURST, players)
        return values.expand_as(ball[..., 0]).transpose(2, 3).flatten(1, 2)

    right, down = (in_time(ball[..., axis] - FEET[axis]) for axis in range(2))
    sure, attack = in_time(ball[..., 2]), movement.attack
    x, y = (
        (in_time(to_ground[..., row, :1]) * right + in_time(to_ground[..., row, 1:]) * down)
        * attack
        for row in range(2)
    )
    own = [in_time(movement.scene.velocity[..., axis, None]) * attack for axis in range(2)]
    aside, up = (pixels * PLAYER_HEIGHT_M / PLAYER_PIXELS for pixels in (right.abs(), -down))

    per_crop = BURST * RATE_HZ / _SPAN / _SPEED_UNIT_MS
    in_x, in_y, out_x, out_y = (
        ((_later(plane, span) - plane) * (per_crop * span / _SPAN)).clamp(-4, 4)
        for span in (-_SPAN, _SPAN)
        for plane in (x, y)
    )
    arrives, leaves = sure * _later(sure, -_SPAN), sure * _later(sure, _SPAN)
    turn = _norm(out_x - in_x, out_y - in_y) * arrives * leaves
    near = torch.exp(-_norm(x, y) / 0.8) * sure
    features = [
        sure,
        *(plane * sure / 2 for plane in (x, y)),
        *(plane * sure for plane in (aside, up)),
        4 * near,
        2 * near / (near.sum(dim=2, keepdim=True) + 0.05),
        4 * torch.exp(-_norm(aside, up - PLAYER_HEIGHT_M) / 0.5) * sure,
        2 * (out_x + own[0] / _SPEED_UNIT_MS) * leaves,
        2 * (out_y + own[1] / _SPEED_UNIT_MS) * leaves,
        2 * _norm(in_x, in_y) * arrives,
        2 * _norm(out_x, out_y) * leaves,
        2 * turn,
        6 * turn * near,
    ]
    stacked = torch.stack(features, dim=-1)
    batch, frames, players = ball.shape[:3]
    return stacked.reshape(batch, frames, BURST, players, -1).transpose(2, 3).flatten(3)


def _later(values: Tensor, crops: int) -> Tensor:
    return functional.pad(values, (0, 0, -crops, crops))


def _norm(x: Tensor, y: Tensor) -> Tensor:
    return torch.sqrt(x * x + y * y + 1e-6)
