from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from playstate.train import loop
from playstate.train.loop import Plan, Run, run_training, warm_up_and_decay
from playstate.train.muon import Muon


def network():
    torch.manual_seed(0)
    return nn.Sequential(
        nn.Conv2d(4, 48, 3),
        nn.Conv2d(48, 48, 3, groups=48),
        nn.Flatten(),
        nn.Linear(48, 16),
        nn.ReLU(),
        nn.Linear(16, 1),
    ).to(memory_format=torch.channels_last)


def draw(random):
    return {"x": torch.from_numpy(random.normal(size=(32, 4, 5, 5)).astype(np.float32))}


def loss_of(layers, batch):
    return (layers(batch["x"])[:, 0] - batch["x"][:, 0, 2, 2]).square().mean()


def step(layers, optimiser, seed=0):
    optimiser.zero_grad()
    loss_of(layers, draw(np.random.default_rng(seed))).backward()
    optimiser.step()


def test_muon_takes_wide_matrices_and_kernels_and_adam_the_rest():
    def muons(layers, **options):
        muon, adam = (set(group["params"]) for group in Muon(layers, **options).param_groups)
        assert muon | adam == set(layers.parameters()) and not muon & adam
        return [name for name, each in layers.named_parameters() if each in muon]

    layers = network().append(nn.Embedding(20, 20))
    assert muons(layers) == ["0.weight", "3.weight"]
    assert muons(layers, adam_for=[layers[3].weight]) == ["0.weight"]


def test_a_kernel_moves_by_an_orthogonal_step_of_adams_size():
    layers = network()
    kernel = layers[0].weight
    kernel.grad, before = torch.randn_like(kernel), kernel.detach().clone()
    Muon(layers, lr=0.1, weight_decay=0).step()
    moved = (before - kernel.detach()).flatten(1) / 0.1
    singular = torch.linalg.svdvals(moved / (0.2 * 48**0.5))
    assert singular.min() > 0.6 and singular.max() < 1.25
    assert moved.flatten() @ kernel.grad.flatten() > 0


def test_the_rest_moves_as_under_adam():
    ours = nn.Sequential(nn.Flatten(), nn.Linear(100, 1))
    theirs = deepcopy(ours)
    muon, adam = Muon(ours, 0.01), torch.optim.Adam(theirs.parameters(), 0.01, (0.9, 0.98))
    for seed in range(5):
        step(ours, muon, seed)
        step(theirs, adam, seed)
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_it_learns_and_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SAVE_EVERY_S", -1)
    plan = Plan("Fitting", 40, warm_up_and_decay(0.03, 40, warm_up=3))

    def trained(run):
        layers = network()
        losses = run_training(layers, Muon(layers), draw, lambda b: loss_of(layers, b), plan, run)
        return losses, layers.state_dict()

    def interrupt(title, done, total):
        if done == 9:
            raise KeyboardInterrupt

    run = Run(checkpoint=tmp_path / "checkpoint")
    with pytest.raises(KeyboardInterrupt):
        trained(replace(run, progress=interrupt))
    (losses, resumed), (_, unbroken) = trained(run), trained(Run())
    assert losses[-1] < losses[0] / 5
    torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)
