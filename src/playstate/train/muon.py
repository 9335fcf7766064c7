"""Muon (Jordan and others 2024), which needs about half of Adam's steps on these networks.

PyTorch's own takes only matrices, one at a time, which for many small ones costs a fifth of a step.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_NARROWEST = 16  # anything narrower is a head, a depthwise kernel or the like


class Muon(torch.optim.Optimizer):
    """Muon for a network's hidden matrices and convolution kernels, and Adam for all the rest.

    One learning rate serves both. Only Muon's weights decay. `adam_for` names further parameters
    that are no hidden layer, such as a wide head.
    """

    def __init__(
        self,
        network: nn.Module,
        lr: float = 1e-3,
        *,
        weight_decay: float = 0.05,
        momentum: float = 0.9,
        betas: tuple[float, float] = (0.9, 0.98),
        adam_for: Iterable[Tensor] = (),
    ) -> None:
        embeddings = (each.weight for each in network.modules() if isinstance(each, nn.Embedding))
        left_out = {*adam_for, *embeddings}
        hidden = {each for each in network.parameters() if _is_wide(each)} - left_out
        groups: list[dict[str, Any]] = [
            {"is_muon": True, "weight_decay": weight_decay, "momentum": momentum},
            {"is_muon": False, "betas": betas},
        ]
        for group in groups:
            group["params"] = [p for p in network.parameters() if (p in hidden) == group["is_muon"]]
        super().__init__(groups, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            parameters = [each for each in group["params"] if each.grad is not None]
            (self._muon_step if group["is_muon"] else self._adam_step)(parameters, group)

    def _muon_step(self, parameters: list[Any], group: dict[str, Any]) -> None:
        by_shape = defaultdict(list)
        for each in parameters:
            gradient, state = each.grad.flatten(1), self.state[each]  # outputs × the rest
            if not state:
                state["momentum"] = torch.zeros_like(gradient)
            state["momentum"].lerp_(gradient, 1 - group["momentum"])
            ahead = gradient.lerp(state["momentum"], group["momentum"])
            by_shape[gradient.shape].append((each, ahead))
        for shape, pairs in by_shape.items():
            updates = _orthogonalised(torch.stack([ahead for _, ahead in pairs]))
            size = 0.2 * max(shape) ** 0.5  # that of Adam's updates
            for (each, _), update in zip(pairs, updates, strict=True):
                each.mul_(1 - group["lr"] * group["weight_decay"])
                each.sub_(update.reshape(each.shape), alpha=group["lr"] * size)

    def _adam_step(self, parameters: list[Any], group: dict[str, Any]) -> None:
        states = [self.state[each] for each in parameters]
        for each, state in zip(parameters, states, strict=True):
            if not state:
                state["step"] = torch.zeros(())
                state["mean"], state["square"] = torch.zeros_like(each), torch.zeros_like(each)
        adam(
            parameters,
            [each.grad for each in parameters],
            [state["mean"] for state in states],
            [state["square"] for state in states],
            [],
            [state["step"] for state in states],
            foreach=True,
            amsgrad=False,
            beta1=group["betas"][0],
            beta2=group["betas"][1],
            lr=group["lr"],
            weight_decay=0,
            eps=1e-8,
            maximize=False,
        )


def _is_wide(weights: Tensor) -> bool:
    return weights.ndim >= 2 and min(weights.flatten(1).shape) >= _NARROWEST


def _orthogonalised(matrices: Tensor) -> Tensor:
    """(count, rows, columns), each with its singular values brought near 1."""
    if matrices.shape[1] > matrices.shape[2]:  # the same, by a smaller Gram matrix
        return _orthogonalised(matrices.mT).mT
    a, b, c = _NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = a * matrices + (b * gram + c * gram @ gram) @ matrices
    return matrices
