"""Fits the scores and the thresholds on blocks of play that the networks did not see."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playstate.core.arrays import Bools, Floats, sigmoid
from playstate.core.game import ACTIONS
from playstate.read.labels.footpass import LEAST_SCORE, TOLERANCE_FRAMES
from playstate.refine.calibration import Calibration, calibration_terms
from playstate.refine.events import (
    Events,
    Pair,
    by_player_and_action,
    joined,
    match_up,
    pairs_within,
)
from playstate.refine.model import Networks

FOLDS = 3
# How firmly each term holds to the networks' own answer, as the precision of a normal prior.
_FIRMNESS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    truth: Events
    detections: Events
    proposed: Events


def held_out(pairs: Sequence[Pair], fit: Callable[[list[Pair]], Networks]) -> Iterator[HeldOut]:
    """Each period is cut into blocks of equally many events, which are left out in turn."""
    for fold in range(FOLDS):

        def is_out(index: int, events: Events, fold: int = fold) -> Bools:
            cuts = np.quantile(pairs[index][0].frame, np.arange(1, FOLDS) / FOLDS)
            return (np.searchsorted(cuts, events.frame) + index) % FOLDS == fold

        rest = [
            (truth[~is_out(index, truth)], found[~is_out(index, found)])
            for index, (truth, found) in enumerate(pairs)
        ]
        if rest := [pair for pair in rest if all(map(len, pair))]:
            networks = fit(rest)
            for index, (truth, found) in enumerate(pairs):
                proposed = networks.propose(found)
                yield HeldOut(truth[is_out(index, truth)], found, proposed[is_out(index, proposed)])


def calibrate(blocks: Sequence[HeldOut]) -> Calibration:
    """A logistic regression, by Newton's method, that stays put where there is little to go on."""
    terms = np.concatenate([calibration_terms(each.proposed, each.detections) for each in blocks])
    is_right = np.concatenate([are_right(each.truth, each.proposed) for each in blocks])
    unchanged = np.eye(terms.shape[1])[0]
    weights = unchanged / 2  # from a flat start, no step overshoots
    for _ in range(25):
        chance = sigmoid(terms @ weights)
        slope = terms.T @ (chance - is_right) + _FIRMNESS * (weights - unchanged)
        curve = (terms.T * chance * (1 - chance)) @ terms + _FIRMNESS * np.eye(len(weights))
        weights = weights - np.linalg.solve(curve, slope).clip(-0.5, 0.5)
    proposed = replace(joined([each.proposed for each in blocks]), score=sigmoid(terms @ weights))
    true_counts = _counts(joined([each.truth for each in blocks]))
    return Calibration(weights.tolist(), _thresholds(proposed, true_counts).tolist())


def _thresholds(proposed: Events, true_counts: Floats) -> Floats:
    """Those with the best expected sum of micro and macro F1.

    Naming an event raises an F1 when its chance is over half of that F1, by more the fewer events
    the F1 counts. So a threshold is the weighted mean of two halves, which depend on it in turn.
    """
    thresholds = np.full(len(ACTIONS), 0.3)
    for _ in range(10):
        named = proposed[proposed.score > thresholds[proposed.action]]
        right = np.bincount(named.action, named.score, len(ACTIONS))
        counted = true_counts + _counts(named) + 1e-9
        micro, macro = 1 / counted.sum(), (true_counts > 0) / (len(ACTIONS) * counted)
        halves = micro * right.sum() / counted.sum() + macro * right / counted
        thresholds = (halves / (micro + macro)).clip(LEAST_SCORE, 0.5)
    return thresholds


def scores(blocks: Sequence[HeldOut], calibration: Calibration) -> dict[str, float]:
    """Micro F1 on the held-out blocks, for the model's card."""
    right = named = 0
    for block in blocks:
        events = calibration.calibrated(block.proposed, block.detections)
        events = events[calibration.best_play_by_play(events)]
        right, named = right + are_right(block.truth, events).sum(), named + len(events)
    true = sum(len(block.truth) for block in blocks)
    return {"true_events": true, "held_out_f1": round(float(2 * right / (true + named)), 4)}


def f1_as_given(pairs: Collection[Pair]) -> float:
    """The detector's own micro F1, with every row counted."""
    right = sum(are_right(truth, found).sum() for truth, found in pairs)
    return round(float(2 * right / sum(len(truth) + len(found) for truth, found in pairs)), 4)


def are_right(truth: Events, found: Events) -> Bools:
    clocks = by_player_and_action(found), by_player_and_action(truth)
    guess, true = pairs_within(*clocks, TOLERANCE_FRAMES)
    guess, _ = match_up(guess, true, -found.score[guess])
    return np.bincount(guess, minlength=len(found)) > 0


def _counts(events: Events) -> Floats:
    return np.bincount(events.action, minlength=len(ACTIONS)).astype(float)
