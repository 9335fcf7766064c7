"""Muon (Jordan and others 2024), which needs about half of Adam's steps on these networks.

PyTorch's own takes one matrix at a time, which for many small ones costs a fifth of a step.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.05
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Muon:
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        self._groups = [
            (group, torch.zeros(len(group), *shape)) for shape, group in by_shape.items()
        ]

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for group, momentum in self._groups:
            gradient = torch.stack([matrix.grad for matrix in group])  # type: ignore[misc]
            momentum.lerp_(gradient, 1 - _MOMENTUM)
            updates = _orthogonalised(gradient.lerp(momentum, _MOMENTUM))
            # This scale gives updates the size of Adam's, so that one learning rate serves both.
            scale = 0.2 * max(momentum.shape[1:]) ** 0.5
            for matrix, update in zip(group, updates, strict=True):
                matrix.mul_(1 - learning_rate * _WEIGHT_DECAY).sub_(
                    update, alpha=learning_rate * scale
                )


def _orthogonalised(matrices: Tensor) -> Tensor:
    a, b, c = _NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = a * matrices + (b * gram + c * gram @ gram) @ matrices
    return matrices
