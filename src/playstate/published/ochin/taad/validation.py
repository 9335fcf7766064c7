"""Scores a trained TAAD on the held-out video, and picks the one setting the paper leaves open."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import runs
from playstate.evaluate.actions import compare_actions, score_actions
from playstate.evaluate.scope import Comparison
from playstate.models.device import choose_device
from playstate.published.ochin.game_graph import RATE_HZ
from playstate.published.ochin.taad.clips import FilmedPeriod, TrainingSet
from playstate.published.ochin.taad.detect import class_probabilities
from playstate.published.ochin.taad.network import Taad
from playstate.published.ochin.tubes import find_tubes, tube_table
from playstate.train.loop import Run

_CHANGE_COSTS = (1.0, 0.5, 1.5, 2.0, 2.5)  # of a tube's label; the first wins a tie


def validate(network: Taad, clips: TrainingSet, run: Run) -> tuple[float, dict[str, Any]]:
    """The change cost with the best micro F1 by FOOTPASS's rule, and the scores that it gives."""
    network.to(choose_device(run.device))
    periods = [period for period in clips.periods.values() if period.held_out.any()]
    comparisons = []
    for index, period in enumerate(periods):
        run.progress("Validating", index, len(periods))
        comparisons.append(_compared_at_each_cost(network, period))
    network.cpu()
    if not periods:
        return _CHANGE_COSTS[0], {}
    scores = [score_actions(at_cost)["pooled"] for at_cost in zip(*comparisons, strict=True)]
    best = int(np.argmax([each["footpass"]["micro"]["f1"] or 0 for each in scores]))
    micro, precision = scores[best]["footpass"]["micro"], scores[best]["average_precision"]
    validation = {
        "seconds": sum(int(period.held_out.sum()) for period in periods) / RATE_HZ,
        "actions": micro["true"],
        "micro_f1": micro["f1"],
        **{f"map_at_{overlap}": figures["map"] for overlap, figures in precision.items()},
    }
    return _CHANGE_COSTS[best], {"validation": validation}


def _compared_at_each_cost(network: Taad, period: FilmedPeriod) -> list[Comparison]:
    motion, frames = period.scene.motion, np.flatnonzero(period.held_out)
    probabilities = class_probabilities(network, period.scene, period.held_out)
    spans = motion.time[0] + runs(period.held_out) / RATE_HZ
    # Under one name, the periods are scored together only.
    truth = replace(period.labelled.checked_only(motion.period, spans.tolist()), name="held out")
    assert truth.actions is not None
    truth = replace(truth, actions=truth.actions.filter(pl.col("period") == motion.period))
    comparisons = []
    for cost in _CHANGE_COSTS:
        tubes = find_tubes(probabilities[frames[0] :], cost)
        tubes = replace(tubes, first=tubes.first + frames[0], last=tubes.last + frames[0])
        comparisons.append(compare_actions(truth, tube_table(truth.match, motion, tubes)))
    return comparisons
