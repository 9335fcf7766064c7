"""From the chance of each possible event to the play-by-play that is expected to score best."""

from dataclasses import dataclass, replace

import numpy as np

from playstate.core.arrays import Bools, Floats, logit, sigmoid
from playstate.core.game import ACTIONS
from playstate.core.rules import PASS
from playstate.read.labels.footpass import TOLERANCE_FRAMES
from playstate.refine.detector import strength
from playstate.refine.events import Events, by_player_and_action, pairs_within, strongest_within
from playstate.refine.paths import Paths

_LEAST_CHANCE = 0.02
_BLUR_FRAMES = 2.5  # a true event is about this far from its site


def proposals(possible: Events) -> Events:
    """The best frames to name, each with the chance that such an event is within the tolerance."""
    events = possible[possible.score > 1e-3]
    clock, reach = by_player_and_action(events), 2 * TOLERANCE_FRAMES
    one, other = pairs_within(clock, clock, reach)
    miss = np.abs(clock[other] - clock[one])
    hit = sigmoid((TOLERANCE_FRAMES + 0.5 - miss) / _BLUR_FRAMES) * events.score[other]
    chance = np.bincount(one, hit, len(events)).astype(float)
    best = replace(events, score=chance)[strongest_within(clock, chance + events.score / 4, reach)]
    return best[best.score > _LEAST_CHANCE].in_order()


@dataclass(frozen=True)
class Calibration:
    """Fitted to proposals for play that the networks had not seen."""

    weights: list[float]  # of `calibration_terms`
    thresholds: list[float]  # by action: the chance above which naming an event is worth it

    def calibrated(self, proposed: Events, detections: Events) -> Events:
        terms = calibration_terms(proposed, detections)
        return replace(proposed, score=sigmoid(terms @ np.array(self.weights)))

    def best_play_by_play(self, events: Events) -> Bools:
        """Which of the calibrated events make the legal play-by-play with the most to gain."""
        gain = events.score - np.array(self.thresholds)[events.action]
        worthwhile = np.flatnonzero(gain > 0)
        is_best = np.zeros(len(events), bool)
        if len(worthwhile):
            is_best[worthwhile[Paths.through(events[worthwhile]).best(gain[worthwhile])]] = True
        return is_best


def calibration_terms(proposed: Events, detections: Events) -> Floats:
    """The log odds first. The networks know rare actions less well, so these have more terms."""
    chance = proposed.score.clip(0.005, 0.995)
    odds = logit(chance)
    clocks = by_player_and_action(proposed), by_player_and_action(detections)
    event, detection = pairs_within(*clocks, TOLERANCE_FRAMES)
    detected = np.zeros(len(chance))
    np.maximum.at(detected, event, strength(detections)[detection])
    as_detected = [detected == 0, 3 * (detected - 0.5) * (detected > 0)]
    is_rare = proposed.action > PASS
    return np.column_stack(
        [
            odds,
            np.ones(len(chance)),
            *as_detected,
            is_rare * (odds + 2),
            *(2 * is_rare * term for term in as_detected),
            np.eye(len(ACTIONS))[proposed.action],
        ]
    )
