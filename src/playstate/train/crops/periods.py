"""A labelled period as both video networks learn from it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from playstate.arrays import Bools, Floats, Ints
from playstate.game import ACTIONS
from playstate.labelled import LabelledMatch
from playstate.match import Period
from playstate.models.file import Model
from playstate.motion import Motion
from playstate.motion.ball import resample_ball
from playstate.train.action_targets import ActionSource
from playstate.train.fit import Arrays
from playstate.train.windows import PLAYERS, Window
from playstate.vision.actions import whole_evidence
from playstate.vision.candidates import choose_candidates
from playstate.vision.crops import Looks, cut_looks, on_screen
from playstate.vision.footage import Footage
from playstate.vision.framing import BURST, BURST_S, burst_positions

_TOUCH_WIDTH_S = 0.13


class FilmedPeriod:
    """It may be on film in whole, in clips or not at all. Arrays are (frames, players, ...)."""

    def __init__(
        self, labelled: LabelledMatch, period: Period, motion: Motion, film: Footage, start: Model
    ) -> None:
        assert labelled.actions is not None
        self.period, self.motion, self._film = period, motion, film
        self._source = ActionSource(labelled, motion, _TOUCH_WIDTH_S)
        self.is_labelled: Bools = np.isin(motion.time, self._source.middles)
        self.prior = whole_evidence(motion, start, "positions")
        labelled_players = motion.seen & self.is_labelled[:, None]
        self.candidates = choose_candidates(self.prior, labelled_players)
        self.watched = choose_candidates(
            self.prior, labelled_players & on_screen(period, motion, film)
        )
        self.kind_shift = _kind_shift(labelled.actions.filter(period=period.number), period, film)
        self._ball = None
        if period.ball is not None:
            times = (motion.time[:, None] + BURST_S).ravel()
            self._ball = resample_ball(period.time, period.ball, times).reshape(-1, BURST, 3)

    def looks(self, wanted: Bools) -> Iterator[Looks]:
        return cut_looks(self.period, self.motion, self._film, wanted)

    def ball_offsets(self, frames: Ints) -> Floats:
        """(frames, players, BURST, 3): metres from each player to the ball; NaN where unknown."""
        places = np.pad(burst_positions(self.motion, frames), [(0, 0)] * 3 + [(0, 1)])
        ball = np.nan if self._ball is None else self._ball[frames, :, None]
        return (ball - places).swapaxes(1, 2)

    def targets(self, frames: slice, looked: Floats) -> tuple[Ints, Arrays]:
        """The window's columns, most `looked` at first and then -1, and ActionSource's targets."""
        seen = self.motion.seen[frames]
        order = np.lexsort([-seen.sum(axis=0), -looked.sum(axis=0)])[:PLAYERS]
        columns = np.pad(order, (0, PLAYERS - len(order)), constant_values=-1)
        window = Window({}, self.motion.time[frames], columns, seen[:, columns] & (columns >= 0))
        return columns, self._source.targets(window)


def _kind_shift(actions: pl.DataFrame, period: Period, film: Footage) -> Floats:
    """The logarithm of how much commoner each kind is on film than in the match.

    Clips are cut round rare actions. Added to the logits in training, this leaves a network with
    the whole match's odds.
    """
    kind = np.array([ACTIONS.index(name) for name in actions["action"]], int)
    is_filmed = film.covers(period.number, actions["time"].to_numpy())
    everywhere, filmed = (
        np.bincount(kinds, minlength=len(ACTIONS)) for kinds in (kind, kind[is_filmed])
    )
    overall = (filmed.sum() + 1) / (everywhere.sum() + 1)
    return np.log((filmed + 2 * overall) / (everywhere + 2)).astype(np.float32)
