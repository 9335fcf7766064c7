"""X3D (Feichtenhofer 2020) without its classifier: a stem and four stages, none strided in time.

No maintained library has it. The tests show this one equal to PyTorchVideo's.
"""

import math
import pickle
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from playstate.core.errors import Refusal
from playstate.published.ochin.taad.sizes import Size

_LARGEST_GROUP = 27
# Each piece of our parameters' names, and what PyTorchVideo calls it.
_THEIR_NAMES = {
    "stem.spatial": "blocks.0.conv.conv_t",  # they have these two the other way round
    "stem.temporal": "blocks.0.conv.conv_xy",
    "stem.norm": "blocks.0.norm",
    **{f"stages.{stage}": f"blocks.{stage + 1}.res_blocks" for stage in range(4)},
    "shortcut.0": "branch1_conv",
    "shortcut.1": "branch1_norm",
    "widen.0": "branch2.conv_a",
    "widen.1": "branch2.norm_a",
    "mix.0": "branch2.conv_b",
    "mix.1": "branch2.norm_b.0",
    "mix.2.gate": "branch2.norm_b.1.block",
    "narrow.0": "branch2.conv_c",
    "narrow.1": "branch2.norm_c",
}


class X3D(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.stem = _Stem(size.widths[0], stride=2 if size.depths[0] else 4)
        self.stages = nn.ModuleList()
        inputs = size.widths[0]
        for width, depth in zip(size.widths, size.depths, strict=True):
            inner = int(size.expansion * width)
            blocks = (
                _Block(width if at else inputs, inner, width, at, size.is_channel_wise)
                for at in range(depth)
            )
            self.stages.append(nn.Sequential(*blocks))
            inputs = width

    def forward(self, clips: Tensor) -> list[Tensor]:
        """From (clips, 3, frames, height, width) to features at strides 4, 8, 16 and 32."""
        features = [self.stem(clips)]
        for stage in self.stages:
            features.append(stage(features[-1]))
        return features[1:]


def load_kinetics(backbone: X3D, path: Path) -> None:
    """Reads PyTorchVideo's X3D_S.pyth. Only tensors and plain values are let out of the file."""
    remedy = "Give X3D_S.pyth from PyTorchVideo's model zoo"
    if not path.is_file():
        raise Refusal(path, "there is no such file", remedy)
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, OSError, EOFError, LookupError, ValueError):
        cause = "this is not a whole PyTorch checkpoint of weights and plain values"
        raise Refusal(path, cause, remedy) from None
    try:
        theirs = saved.get("model_state", saved)
        names = {ours: _their_name(ours) for ours in backbone.state_dict()}
        backbone.load_state_dict({ours: theirs[name] for ours, name in names.items()})
        # X3D-L has all of X3D-S's names, and more blocks.
        stages = tuple(f"blocks.{block}." for block in range(5))
        fits = sum(name.startswith(stages) for name in theirs) == len(names)
    except (AttributeError, LookupError, TypeError, RuntimeError):
        fits = False
    if not fits:
        raise Refusal(path, "these weights are not those of X3D-S", remedy)


def _their_name(name: str) -> str:
    for ours, theirs in _THEIR_NAMES.items():
        name = name.replace(ours, theirs)
    return name


class _Stem(nn.Module):
    def __init__(self, width: int, stride: int) -> None:
        super().__init__()
        side = 3 * stride // 2
        self.spatial = nn.Conv3d(
            3, width, (1, side, side), (1, stride, stride), (0, 1, 1), bias=False
        )
        self.temporal = nn.Conv3d(width, width, (5, 1, 1), groups=width, bias=False)
        self.norm = nn.BatchNorm3d(width)

    def forward(self, clips: Tensor) -> Tensor:
        edges = self.spatial(clips)
        # As a 2D convolution over time and pixels, it is ten times quicker on a CPU.
        weight = self.temporal.weight.flatten(3)
        moving = functional.conv2d(edges.flatten(3), weight, padding=(2, 0), groups=len(weight))
        return self.norm(moving.view_as(edges)).relu_()


class _Block(nn.Module):
    """A stage's first block halves the picture, and every other block has a gate."""

    def __init__(
        self, inputs: int, inner: int, outputs: int, index: int, is_channel_wise: bool
    ) -> None:
        super().__init__()
        stride = (1, 1, 1) if index else (1, 2, 2)
        self.shortcut = nn.Sequential()
        if index == 0:
            self.shortcut.append(nn.Conv3d(inputs, outputs, 1, stride, bias=False))
        if inputs != outputs:
            self.shortcut.append(nn.BatchNorm3d(outputs))
        self.widen = nn.Sequential(
            nn.Conv3d(inputs, inner, 1, bias=False), nn.BatchNorm3d(inner), nn.ReLU(inplace=True)
        )
        convolution = partial(_ChannelWise, groups=inner) if is_channel_wise else nn.Conv3d
        self.mix = nn.Sequential(
            convolution(inner, inner, 3, stride, padding=1, bias=False),
            nn.BatchNorm3d(inner),
            nn.Identity() if index % 2 else _SqueezeAndExcite(inner),
            nn.SiLU(),
        )
        last_norm = nn.BatchNorm3d(outputs)
        nn.init.constant_(last_norm.weight, 0.3)  # a deep network learns best from near identity
        self.narrow = nn.Sequential(nn.Conv3d(inner, outputs, 1, bias=False), last_norm)

    def forward(self, features: Tensor) -> Tensor:
        return (self.shortcut(features) + self.narrow(self.mix(self.widen(features)))).relu_()


class _ChannelWise(nn.Conv3d):
    """PyTorch's own is slow to train, so each device gets the same numbers by another way."""

    def forward(self, input: Tensor) -> Tensor:
        if not input.is_cpu:
            return self.frame_by_frame(input)
        return self._in_groups(input) if torch.is_grad_enabled() else super().forward(input)

    def frame_by_frame(self, features: Tensor) -> Tensor:
        """As three 2D convolutions, which cuDNN does quickly at multiples of 8 channels."""
        clips, channels, frames = features.shape[:3]
        spare = -channels % 8
        # (frames + 2, clips, height, width, channels), so that a shift in time is a plain slice.
        padded = functional.pad(features.permute(2, 0, 3, 4, 1), (0, spare, *[0] * 6, 1, 1))
        pictures = padded.contiguous().flatten(0, 1).permute(0, 3, 1, 2)
        weight = functional.pad(self.weight, (*[0] * 9, spare))
        mix = partial(functional.conv2d, stride=self.stride[1:], padding=1, groups=len(weight))
        before, now, after = (
            mix(pictures[shift * clips : (shift + frames) * clips], weight[:, :, shift])
            for shift in range(3)
        )
        mixed = (before + now + after)[:, :channels].unflatten(0, (frames, clips))
        return mixed.permute(1, 2, 0, 3, 4).contiguous(memory_format=torch.channels_last_3d)

    def _in_groups(self, features: Tensor) -> Tensor:
        """As small groups of channels with diagonal weights, whose gradient is quick on a CPU."""
        channels = self.groups
        group = max(size for size in range(1, _LARGEST_GROUP + 1) if channels % size == 0)
        diagonal = torch.eye(group).repeat(channels // group, 1)[..., None, None, None]
        weight = self.weight * diagonal
        return functional.conv3d(features, weight, None, self.stride, 1, groups=channels // group)


class _SqueezeAndExcite(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        squeezed = 8 * math.ceil(channels / 16 / 8)
        self.gate = nn.Sequential(
            nn.Conv3d(channels, squeezed, 1),
            nn.ReLU(),
            nn.Conv3d(squeezed, channels, 1),
            nn.Sigmoid(),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features * self.gate(features.mean(dim=(2, 3, 4), keepdim=True))
