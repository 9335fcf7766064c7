"""A labelled period as both video networks learn from it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from polars import selectors

from playstate.core.arrays import Bools, Floats, Ints, nearest
from playstate.core.game import ACTIONS
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Period
from playstate.motion import Motion, period_motion
from playstate.motion.ball import resample_ball
from playstate.train.actions.labelled_play import LabelledPlay
from playstate.train.actions.targets import ActionSource
from playstate.train.movement.fit import Arrays
from playstate.train.movement.windows import PLAYERS, Window
from playstate.video.evidence.candidates import choose_candidates
from playstate.video.evidence.crops import CropSequences, cut_sequences, on_screen
from playstate.video.evidence.footage import Footage
from playstate.video.evidence.framing import BURST, BURST_S, burst_positions

_TOUCH_WIDTH_S = 0.13
_BY_PLAYER = ("touches", "kind")


class LabelledPeriod:
    """Arrays are (frames, players, ...)."""

    def __init__(self, labelled: LabelledMatch, motion: Motion) -> None:
        """`labelled` has this period alone."""
        (self.period,), self.motion, self._labelled = labelled.match.periods, motion, labelled
        self._source = ActionSource(LabelledPlay.of(labelled, motion), _TOUCH_WIDTH_S)
        self.is_labelled: Bools = np.isin(motion.time, self._source.middles)

    def _at_tempo(self, tempo: float) -> tuple[LabelledMatch, Motion]:
        period = replace(self.period, time=self.period.time / tempo, boxes=None)
        match = replace(self._labelled.match, periods=(period,))
        labels = {
            name: table.with_columns(selectors.matches("^(time|start|end)$") / tempo)
            for name in ("stoppages", "actions", "checked")
            if (table := getattr(self._labelled, name)) is not None
        }
        return replace(self._labelled, match=match, **labels), period_motion(match, period)

    def at_tempo(self, tempo: float) -> "LabelledPeriod":
        """Played faster or slower."""
        return LabelledPeriod(*self._at_tempo(tempo))

    def targets(self, frames: slice, seen: Bools, most: int) -> tuple[Ints, Arrays]:
        """The columns of the `most` players longest `seen`, then -1; and ActionSource's targets.

        Any other player counts as somebody unseen.
        """
        order = np.argsort(-seen.sum(axis=0), kind="stable")[:most]
        columns = np.pad(order, (0, PLAYERS - len(order)), constant_values=-1)
        window = Window({}, self.motion.time[frames], columns, seen[:, columns] & (columns >= 0))
        targets, places = self._source.targets(window), [*range(most), PLAYERS]
        targets["roles"] = targets["roles"].clip(max=most)
        return columns[:most], targets | {name: targets[name][:, places] for name in _BY_PLAYER}


class FilmedPeriod(LabelledPeriod):
    """It may be on film in whole, in clips or not at all."""

    def __init__(
        self, labelled: LabelledMatch, motion: Motion, film: Footage, evidence: Floats
    ) -> None:
        """`evidence` is that of its positions."""
        super().__init__(labelled, motion)
        assert labelled.actions is not None
        period, self._film, self._evidence = self.period, film, evidence
        available = motion.seen & self.is_labelled[:, None]
        self.candidates = choose_candidates(evidence, motion, available)
        available &= on_screen(period, motion, film)
        self.watched = choose_candidates(evidence, motion, available)
        self.kind_shift = _kind_shift(labelled.actions.filter(period=period.number), period, film)
        self._ball = None
        if period.ball is not None:
            times = (motion.time[:, None] + BURST_S).ravel()
            self._ball = resample_ball(period.time, period.ball, times).reshape(-1, BURST, 3)

    def at_tempo(self, tempo: float) -> "FilmedPeriod":
        """And so with no film."""
        labelled, motion = self._at_tempo(tempo)
        evidence = self._evidence[nearest(self.motion.time, motion.time * tempo)]
        return FilmedPeriod(labelled, motion, Footage([]), evidence)

    def sequences(self, wanted: Bools) -> Iterator[CropSequences]:
        return cut_sequences(self.period, self.motion, self._film, wanted)

    def ball_offsets(self, frame: Ints, column: Ints) -> Floats:
        """(sequences, BURST, 3): metres from the player to the ball; NaN where unknown."""
        places = np.pad(burst_positions(self.motion, frame, column), [(0, 0), (0, 0), (0, 1)])
        return (np.nan if self._ball is None else self._ball[frame]) - places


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
