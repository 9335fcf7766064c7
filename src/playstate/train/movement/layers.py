"""Layers over (batch, frames, players, channels)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from playstate.models.pieces import UNLIKELY
from playstate.train.movement.features import NEIGHBOURHOODS

_MESSAGE = 16


class OverTime(nn.Module):
    """A convolution over three frames, `dilation` apart, for each player alone."""

    def __init__(self, width: int, out: int, dilation: int) -> None:
        super().__init__()
        self.taps = nn.Linear(3 * width, out)
        self.dilation = dilation

    def forward(self, state: Tensor) -> Tensor:
        kernel = self.taps.weight.view(self.taps.out_features, 3, 1, -1).permute(0, 3, 1, 2)
        convolved = functional.conv2d(
            state.permute(0, 3, 1, 2),
            kernel,
            self.taps.bias,
            padding=(self.dilation, 0),
            dilation=(self.dilation, 1),
        )
        return convolved.permute(0, 2, 3, 1)


class PlayerBlock(nn.Module):
    """Each player looks along their own track, then hears from mates and rivals."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.over_time = OverTime(width, width, dilation)
        self.speak = nn.Linear(width, _MESSAGE)
        self.think = nn.Linear(width, width)
        self.hear = nn.Linear(NEIGHBOURHOODS * _MESSAGE, width, bias=False)
        self.update = nn.Linear(width, width)
        self.update.weight.data *= 0.3

    def forward(self, state: Tensor, neighbourhoods: Tensor) -> Tensor:
        own = torch.relu(self.over_time(state))
        heard = (neighbourhoods @ self.speak(own)).reshape(*state.shape[:3], self.hear.in_features)
        return state + self.update(torch.relu(self.think(own) + self.hear(heard)))


class FrameBlock(nn.Module):
    """The same over time for the scene as a whole, whose player axis has length one."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.over_time = OverTime(width, width, dilation)
        self.update = nn.Linear(width, width)

    def forward(self, state: Tensor) -> Tensor:
        return state + self.update(torch.relu(self.over_time(self.norm(state))))


def pooled(state: Tensor, seen: Tensor) -> Tensor:
    """The mean and the most of each channel over the seen players."""
    state = state * seen
    mean = state.sum(dim=2, keepdim=True) / (seen.sum(dim=2, keepdim=True) + 0.5)
    return torch.cat([mean, state.amax(dim=2, keepdim=True)], dim=-1)


def with_nobody(by_player: Tensor, nobody: Tensor, seen: Tensor) -> Tensor:
    """Logits for the seen players, then one more column for somebody who is not seen."""
    seen = seen.float()
    return torch.cat([by_player.float() * seen + UNLIKELY * (1 - seen), nobody.float()], dim=2)
