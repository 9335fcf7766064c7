"""Plain convolutions, which a CPU runs faster than grouped ones of the same size."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs, momentum=0.02),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Sequential(convolution(width, width), convolution(width, width)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.change(features))


class Merge(nn.Module):
    """Brings what a coarse level knows to the level that is twice as fine."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow = convolution(coarse, fine, kernel=1)
        self.mix = convolution(fine, fine)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.mix(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0))


def from_bytes(pictures: Tensor) -> Tensor:
    """(batch, height, width, 3) bytes as a network's input."""
    return (pictures.permute(0, 3, 1, 2).to(torch.float32) - 110) * (1 / 60)
