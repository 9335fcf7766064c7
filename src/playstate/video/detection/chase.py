"""Follows the ball through the frames between two snapshots, in small windows.

A touch shows as a turn within a frame or two, so the ball is wanted far more often than people are.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playstate.core.arrays import Floats, Picture, length
from playstate.models.network import Network
from playstate.video.detection.boxes import centres
from playstate.video.detection.maps import Found, joined, without_repeats
from playstate.video.detection.search import CLOSE_HEIGHT, detect_closely

_MOST_LEADS = 2
_LEAST_SCORE, _RIVAL_SHARE = 0.3, 0.6  # the second is of the best one's score
_MOST_MISSES = 9  # frames, through which a ball may be hidden behind a player
_SIDE = 128  # pixels at the detector's scale: room for a kick from rest
_SAME_BALL = 0.4 * CLOSE_HEIGHT


@dataclass(frozen=True, eq=False)
class _Lead:
    """What may be the ball, in pixels."""

    place: Floats
    step: Floats  # from one frame to the next
    scale: float
    misses: int = 0


class BallChase:
    """After each snapshot, call `onwards` with the next frames; after the next one, `back`."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._leads: list[_Lead] = []
        self._pictures: Sequence[Picture] = []
        self._found: list[list[Found]] = []

    def onwards(self, pictures: Sequence[Picture]) -> Floats:
        """Rows of pixels at which the ball is expected in the frame after these."""
        self._pictures, self._found = pictures, [[] for _ in pictures]
        followed = (self._followed(lead, range(len(pictures))) for lead in self._leads)
        self._leads = [lead for lead in followed if lead.misses <= _MOST_MISSES]
        return np.reshape([lead.place + lead.step for lead in self._leads], (-1, 2))

    def back(self, balls: Found, scale_at: Callable[[Floats], Floats]) -> list[Found]:
        """Traces any new ones among the snapshot's `balls`. Gives the candidates in each frame."""
        least = np.maximum(_LEAST_SCORE, _RIVAL_SHARE * balls.scores[:1])
        places = centres(balls[balls.scores > least].boxes[:_MOST_LEADS])
        leads, lost = [], list(self._leads)
        for place, scale in zip(places, scale_at(places).tolist(), strict=True):
            old = next((each for each in lost if _is_near(each, place)), None)
            if old:
                lost.remove(old)
                step = old.step if old.misses else place - old.place
            if not old or old.misses:
                frames = range(len(self._pictures))[::-1]
                first = self._followed(_Lead(place, np.zeros(2), scale), frames[:1])
                self._followed(first, frames[1:])
                step = -first.step
            leads.append(_Lead(place, step, scale))
        self._leads = (leads + [_coasting(lead) for lead in lost])[:_MOST_LEADS]
        return [without_repeats(joined(each), 0.1) for each in self._found]

    def _followed(self, lead: _Lead, frames: range) -> _Lead:
        for frame in frames:
            expected = lead.place + lead.step
            balls = detect_closely(
                self._network, self._pictures[frame], expected, lead.scale, _SIDE
            )
            self._found[frame].append(balls)
            if not len(balls):
                lead = _coasting(lead)
                continue
            away = length(centres(balls.boxes) - expected) * lead.scale / CLOSE_HEIGHT
            place = centres(balls.boxes)[(np.log(balls.scores) - away).argmax()]
            step = lead.step + (place - expected) / (1 + lead.misses)
            lead = _Lead(place, step, lead.scale)
        return lead


def _coasting(lead: _Lead) -> _Lead:
    return replace(
        lead, place=lead.place + lead.step, step=0.85 * lead.step, misses=lead.misses + 1
    )


def _is_near(lead: _Lead, place: Floats) -> bool:
    return bool(length(lead.place + lead.step - place) * lead.scale < _SAME_BALL)
