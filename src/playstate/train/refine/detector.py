"""Measures how late a detector is and how its scores are spread, and that it fits its truth."""

from collections.abc import Mapping

import numpy as np

from playstate.core.arrays import Ints
from playstate.core.errors import Refusal
from playstate.core.game import ACTIONS
from playstate.read.labels.footpass import RATE_HZ, TOLERANCE_FRAMES
from playstate.refine.detector import Detector
from playstate.refine.events import Pair, by_player, pairs_within

FEWEST_AGREEING = 10
_LONGEST_DELAY_FRAMES = 4 * RATE_HZ
_NEGLIGIBLE_FRAMES = 4  # videos differ from their labels by this much
_BLUR_FRAMES = 4.0
_USUAL_WEIGHT = 20  # in events: a rare action is as late as the rest unless it shows otherwise
_JUDGED_FROM = 100  # events in a period


def measure_detector(pairs: Mapping[str, Pair]) -> Detector:
    detector = Detector(_delays(pairs), *_ranks(pairs))
    _check_agreement(pairs, detector)
    return detector


def _delays(pairs: Mapping[str, Pair]) -> list[int]:
    delays = np.arange(-_LONGEST_DELAY_FRAMES, _LONGEST_DELAY_FRAMES + 1)
    counts = np.zeros((len(ACTIONS), len(delays)))
    for truth, found in pairs.values():
        true, near = pairs_within(by_player(truth), by_player(found), _LONGEST_DELAY_FRAMES)
        cell = found.action[near], found.frame[near] - truth.frame[true] - delays[0]
        np.add.at(counts, cell, truth.action[true] == found.action[near])
    smooth = counts @ np.exp(-0.5 * ((delays[:, None] - delays) / _BLUR_FRAMES) ** 2)
    usual = smooth.sum(axis=0) / max(smooth.sum(axis=0).max(), 1)
    best = delays[(smooth + _USUAL_WEIGHT * usual - 1e-6 * np.abs(delays)).argmax(axis=1)]
    return list(np.where(np.abs(best) <= _NEGLIGIBLE_FRAMES, 0, best).tolist())


def _ranks(pairs: Mapping[str, Pair]) -> tuple[list[float], list[float]]:
    scores = np.sort(np.concatenate([found.score for _, found in pairs.values()]))
    scores = scores[~np.isnan(scores)]
    if not len(scores) or scores[0] == scores[-1]:
        return [], []
    knots = np.unique(np.quantile(scores, np.linspace(0, 1, 51), method="nearest"))
    below = np.searchsorted(scores, knots) + np.searchsorted(scores, knots, "right")
    return knots.tolist(), (below / (2 * len(scores))).tolist()


def _check_agreement(pairs: Mapping[str, Pair], detector: Detector) -> None:
    """Truth from another match or clock would teach that the detector is always wrong."""
    remedy = "Check that both are of one match, on one clock, with the same teams and players"
    total = 0
    for name, (truth, found) in pairs.items():
        clock, found_clock = by_player(truth), by_player(detector.on_time(found))
        agreeing = _agreeing(clock, found_clock)
        total += agreeing
        by_chance = np.mean(
            [_agreeing(clock + s * RATE_HZ, found_clock) for s in (-90, -40, 40, 90)]
        )
        if min(len(truth), len(found)) >= _JUDGED_FROM and agreeing <= 1.5 * by_chance + 5:
            raise Refusal(name, "the detections fit their truth no better than by chance", remedy)
    if total < FEWEST_AGREEING:
        cause = f"only {total} true events were detected, and learning needs {FEWEST_AGREEING}"
        raise Refusal(next(iter(pairs)), cause, f"Give more. {remedy}")


def _agreeing(true_clock: Ints, found_clock: Ints) -> int:
    return len(np.unique(pairs_within(true_clock, found_clock, TOLERANCE_FRAMES)[0]))
