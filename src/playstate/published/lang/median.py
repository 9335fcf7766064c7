"""The search for the median filter that finds whole stoppages best."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats, runs
from playstate.core.labelled import LabelledMatch
from playstate.evaluate.pairing import IS_PAIRED
from playstate.evaluate.stoppages import pair_stoppages
from playstate.published.lang.classifiers import Classifier
from playstate.published.lang.features import RATE_HZ
from playstate.published.lang.samples import labelled_periods
from playstate.published.lang.status import classify, median_stopped

SIZES = range(1, 902, 10)


@dataclass(frozen=True, eq=False)
class Stretch:
    """Unbroken held-out frames at 25 Hz."""

    probability: Floats
    in_play: Bools


def held_out_stretches(
    labelled: LabelledMatch, frames: pl.DataFrame, classifier: Classifier
) -> list[Stretch]:
    """Every usable frame goes with the sampled one of `frames` before it, `is_held` or not."""
    stretches = []
    for period in labelled_periods(labelled):
        sampled = frames.filter(pl.col("period") == period.number)
        if not sampled["is_held"].any():
            continue
        before = np.searchsorted(sampled["frame"].to_numpy(), range(len(period.time)), "right") - 1
        probability = classify(classifier, period.features)
        stretches += [
            Stretch(probability[first:stop], period.in_play[first:stop])
            for first, stop in runs(sampled["is_held"].to_numpy()[before] & period.usable)
        ]
    return stretches


def search_median(stretches: list[Stretch]) -> tuple[int, dict[str, float]]:
    """The size with the best stoppage F1, then the best frame accuracy; and its scores."""
    scores = {size: _score(stretches, size) for size in SIZES}
    best = max(SIZES, key=lambda size: scores[size])
    return best, {
        "accuracy": scores[1][1],
        "filtered_accuracy": scores[best][1],
        "stoppage_f1": scores[best][0],
    }


def _score(stretches: list[Stretch], size: int) -> tuple[float, float]:
    true = [~stretch.in_play for stretch in stretches]
    found = [
        median_stopped(stretch.probability, np.ones_like(stretch.in_play), size)
        for stretch in stretches
    ]
    pairs = pair_stoppages(_stoppages(true), _stoppages(found))
    paired = pairs.filter(IS_PAIRED).height
    accuracy = np.mean(np.concatenate(true) == np.concatenate(found))
    return 2 * paired / max(pairs.height + paired, 1), float(accuracy)


def _stoppages(stopped: list[Bools]) -> pl.DataFrame:
    """Each stretch stands as a period of its own."""
    spans = [runs(each) / RATE_HZ for each in stopped]
    start, end = np.concatenate(spans).T
    period = np.repeat(range(len(spans)), [len(each) for each in spans])
    return pl.DataFrame({"period": period, "start": start, "end": end})
