"""Puts any detector on one footing: on time, without repeats, and with ranks for scores."""

from dataclasses import dataclass, replace

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.read.labels.footpass import RATE_HZ
from playstate.refine.events import Events, by_player_and_action, strongest_within

SAME_TOUCH_FRAMES = 5
_MOST_PER_SECOND = 12
_UNSCORED_RANK = 0.6


@dataclass(frozen=True)
class Detector:
    delay_frames: list[int]  # by action
    # Some of its scores, rising, and the share of all its scores that lie below each.
    scores: list[float]
    ranks: list[float]

    def check_scale(self, source: str, scores: Floats) -> None:
        """Scores on another scale, such as per cent, would all seem sure or all hopeless."""
        if self.scores and len(scores):
            low, high, middle = self.scores[0], self.scores[-1], float(np.median(scores))
            are_chances = min(low, middle) >= 0 and max(high, middle) <= 1
            if not (are_chances or low <= middle <= high):
                cause = f"its scores are about {middle:g}, and the model knows {low:g} to {high:g}"
                raise Refusal(source, cause, "Give scores on the scale that it was trained on")

    def on_time(self, detections: Events) -> Events:
        delay = np.array(self.delay_frames, int)[detections.action]
        return replace(detections, frame=detections.frame - delay)

    def prepare(self, detections: Events) -> Events:
        """In order."""
        rank = np.full(len(detections), np.nan)
        if self.scores:
            is_scored = ~np.isnan(detections.score)
            rank[is_scored] = np.interp(detections.score[is_scored], self.scores, self.ranks)
        events = self.on_time(replace(detections, score=rank))
        clock = by_player_and_action(events)
        events = events[strongest_within(clock, strength(events), SAME_TOUCH_FRAMES)].in_order()
        second = (events.frame - events.frame[0]) // RATE_HZ
        order = np.lexsort((-strength(events), second))
        place = np.arange(len(events)) - np.searchsorted(second, second)
        return events[np.sort(order[place < _MOST_PER_SECOND])]


def strength(prepared: Events) -> Floats:
    """Low ranks count for little."""
    return 0.1 + 0.9 * np.nan_to_num(prepared.score, nan=_UNSCORED_RANK) ** 2
