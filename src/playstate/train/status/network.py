"""Is the ball dead, does a stoppage start or end here, with what restart, and who takes it?"""

import torch
from torch import Tensor, nn

from playstate.core.game import RESTARTS
from playstate.train.movement.features import (
    OWN_FEATURES,
    SURROUNDING_FEATURES,
    Movement,
    Scene,
    describe_players,
)
from playstate.train.movement.layers import FrameBlock, PlayerBlock, pooled, with_nobody


class StatusNetwork(nn.Module):
    OUTPUTS = ("phase", "restart", "taker")

    def __init__(self, width: int = 32, scene_width: int = 64) -> None:
        super().__init__()
        self.embed = nn.Linear(OWN_FEATURES + SURROUNDING_FEATURES, width)
        self.players = nn.ModuleList(PlayerBlock(width, dilation) for dilation in (1, 3))
        self.summarise = nn.Linear(width, scene_width)
        self.gather = nn.Linear(2 * scene_width, scene_width)
        self.scene = nn.Sequential(*(FrameBlock(scene_width, d) for d in (1, 2, 4, 8, 16, 32, 1)))
        self.norm = nn.LayerNorm(scene_width)
        self.head = nn.Linear(scene_width, 3 + len(RESTARTS) + 1)
        self.ask = nn.Linear(scene_width, scene_width)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        movement = Movement(Scene(*inputs))
        features, neighbourhoods = describe_players(movement)
        state = self.embed(features)
        seen, neighbourhoods = movement.scene.seen[..., None].to(state), neighbourhoods.to(state)
        state = torch.relu(state) * seen
        for block in self.players:
            state = block(state, neighbourhoods)
        state = torch.relu(self.summarise(state))
        scene = self.norm(self.scene(self.gather(pooled(state, seen))))
        logits = self.head(scene).float()
        taker = state @ self.ask(scene).transpose(2, 3) * 0.25
        return (
            logits[:, :, 0, :3],
            logits[:, :, 0, 3:-1],
            with_nobody(taker, logits[..., -1:], seen),
        )
