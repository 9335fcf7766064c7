"""Prints how many clips a second full-size TAAD + GNN trains at on a GPU, by the paper's recipe.

python benchmarks/taad_throughput.py [--device cuda:1] [--batch 6]
"""

import argparse
import time
from functools import partial
from pathlib import Path

import torch
from folds import ROOT

from playstate.folder.labelled import read_labelled
from playstate.models.device import choose_device
from playstate.published.ochin.taad.clips import TrainingSet
from playstate.published.ochin.taad.methods import TAAD_GNN
from playstate.published.ochin.taad.recipes import RECIPES
from playstate.published.ochin.taad.sizes import SIZES
from playstate.published.ochin.taad.training import first_network, plan_for
from playstate.train.loop import Run, run_training

STEPS = 3  # the first warms up, and the second is timed


def clips_a_second(clips, recipe, device) -> float:
    network, _ = first_network(TAAD_GNN, clips.size, None, seed=0)
    plan = plan_for(clips.size, recipe, "Timing", STEPS, {})
    draw, began_s = partial(clips.draw, clips=recipe.clips_per_batch), {}
    run = Run(0, device, None, lambda _, step, __: began_s.setdefault(step, time.perf_counter()))
    run_training(network, recipe.optimiser(network), draw, partial(recipe.loss, network), plan, run)
    return recipe.clips_per_batch * recipe.batches_per_step / (began_s[2] - began_s[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--batch", type=int, default=RECIPES["full"].clips_per_batch)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    options = parser.parse_args()
    device = choose_device(options.device)
    game = read_labelled(options.data / "rendered" / "train" / "game-01")
    recipe = RECIPES["full"].in_batches_of(options.batch)
    rate = clips_a_second(TrainingSet([game], SIZES["full"]), recipe, options.device)
    memory_gb = torch.cuda.max_memory_allocated(device) / 1e9
    print(
        f"{rate:.1f} clips a second, in {memory_gb:.0f} GB of {torch.cuda.get_device_name(device)}"
    )


if __name__ == "__main__":
    main()
