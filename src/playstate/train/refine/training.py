"""Trains the refiner: how play goes on from truth, and how a detector errs from truth beside it."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import torch

from playstate.core.errors import Refusal
from playstate.core.files import UTF_8
from playstate.core.progress import Progress, silent
from playstate.models.device import choose_device
from playstate.models.file import Model
from playstate.read.options import ReadOptions
from playstate.refine.events import Pair
from playstate.refine.files import ActionList, read_list
from playstate.refine.model import Networks, Refiner
from playstate.train.loop import Run
from playstate.train.refine.calibration import FOLDS, calibrate, f1_as_given, held_out, scores
from playstate.train.refine.detector import measure_detector
from playstate.train.refine.fit import fit_networks
from playstate.train.refine.pairing import Examples, pair_lists

_FEWEST_STEPS, _MOST_STEPS, _EVENTS_PER_STEP = 300, 3000, 20


def train_refiner(
    truth: Any,
    detections: Any,
    *,
    steps: int | None = None,
    seed: int = 0,
    device: str | None = None,
    encoding: str = UTF_8,
    progress: Progress = silent,
) -> Model:
    """A model for `refine_actions`, for this one detector.

    Args:
        truth: FOOTPASS JSON, an actions table or a match folder, or a list of them. Truth that
            has no detections teaches only how play goes on.
        detections: The same. JSON pairs up by key, files by folder, and tables in memory by order.
        steps: Of each of the four fits. Unless given, it grows with the paired events.
        seed: The same seed gives the same model.
        device: `cpu`, `cuda` or `cuda:1`. Unless named, a GPU if there is one.
        encoding: That of CSV files.
        progress: Called with a step's name, the work done and the work in all.

    Raises:
        Refusal: A file cannot be used, or too little of the truth has detections.
    """
    choose_device(device)
    options = ReadOptions(encoding=encoding)
    truths, found = _lists(truth, "truth", options), _lists(detections, "detections", options)
    examples = pair_lists(truths, found)
    if not examples.pairs:
        remedy = "Give truth with the same keys, such as game_18_H1, or the same periods and times"
        raise Refusal(found[0].name, "none of these detections has any truth", remedy)
    refiner, measured = learn(examples, steps, seed, progress, device)
    names = [each.path.name if each.path else each.name for each in (*truths, *found)]
    return refiner.as_model(data=names, scores=measured)


def learn(
    examples: Examples,
    steps: int | None,
    seed: int,
    progress: Progress = silent,
    device: str | None = None,
) -> tuple[Refiner, dict[str, Any]]:
    """The refiner, and what its card says of it."""
    detector = measure_detector(examples.pairs)
    pairs = [(truth, detector.prepare(found)) for truth, found in examples.pairs.values()]
    paired_events = sum(len(truth) for truth, _ in pairs)
    each = steps or min(_FEWEST_STEPS + paired_events // _EVENTS_PER_STEP, _MOST_STEPS)
    random, fits_done = np.random.default_rng(seed), count()

    def fitted(on: list[Pair]) -> Networks:
        before = next(fits_done) * each

        def of_all_fits(step: str, done: float = 0, total: float | None = None) -> None:
            progress(step, before + done, (FOLDS + 1) * each)

        return fit_networks(
            on, examples.unpaired, each, random, Run(device=device, progress=of_all_fits)
        )

    # The networks are so small that a second thread only waits.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        blocks, networks = list(held_out(pairs, fitted)), fitted(pairs)
    finally:
        torch.set_num_threads(threads)
    calibration = calibrate(blocks)
    measured = scores(blocks, calibration) | {
        "detector_f1": f1_as_given(examples.pairs.values()),
        "paired_periods": len(pairs),
        "periods_of_truth_alone": len(examples.unpaired),
        "periods_without_truth": len(examples.without_truth),
    }
    return Refiner(detector, networks, calibration), measured


def _lists(given: Any, name: str, options: ReadOptions) -> Sequence[ActionList]:
    """A file that is named twice counts once."""
    sources = given if isinstance(given, list | tuple) else [given]
    if not sources:
        raise Refusal(name, "none was given", "Give FOOTPASS JSON or an actions table")
    lists: dict[Path | int, ActionList] = {}
    for order, source in enumerate(sources):
        read = read_list(source, options)
        lists.setdefault(read.path.resolve() if read.path else order, read)
    return list(lists.values())
