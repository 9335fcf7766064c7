"""A period's movement, with who was on the ball when."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from playstate.actions.sharpen import sharpened
from playstate.core.arrays import Bools, Floats, Ints, nearest, within
from playstate.core.game import ACTIONS
from playstate.core.labelled import LabelledMatch, spans
from playstate.motion import Motion
from playstate.train.movement.labels import columns_of

_RUN_UP_S = 0.6
_LONGEST_DRIVE_S = 20.0
_SAME_MOMENT_S = 0.25


class Turns(NamedTuple):
    """Each player's turn on the ball, in order of time."""

    first: Floats  # the time of its first touch
    last: Floats
    player: Ints  # a column, or UNKNOWN
    kind: Ints  # the action that ended it; "drive" if none did, as when the player was robbed


@dataclass(frozen=True, eq=False)
class LabelledPlay:
    motion: Motion
    turns: Turns
    dead: Bools  # by frame
    counts: Bools  # the frames of play whose labels are complete
    knows_receptions: bool = True

    @classmethod
    def of(cls, labelled: LabelledMatch, motion: Motion) -> "LabelledPlay":
        assert labelled.actions is not None
        period, time = motion.period, motion.time
        stopped = (
            np.empty((0, 2)) if labelled.stoppages is None else spans(labelled.stoppages, period)
        )
        dead = within(time, stopped - [0, _RUN_UP_S])
        counts = labelled.is_checked("actions", period, time) & ~dead
        actions = labelled.actions.filter(pl.col("period") == period)
        # Labels without drives do not say when the ball arrived.
        knows_receptions = bool((actions["action"] == "drive").any())
        return cls(sharpened(motion), _turns(labelled, actions), dead, counts, knows_receptions)

    def spells(self) -> tuple[Ints, Ints]:
        """Numbers the unbroken stretches that count, and those between: by frame, and by turn."""
        by_frame = np.cumsum(np.diff(self.counts, prepend=False))
        return by_frame, by_frame[nearest(self.motion.time, self.turns.first)]


def _turns(labelled: LabelledMatch, actions: pl.DataFrame) -> Turns:
    actions = actions.sort("time", pl.col("action") != "drive")
    rows = list(
        zip(
            actions.select("time", "end", "action").rows(),
            columns_of(labelled.match, actions),
            strict=True,
        )
    )
    found: list[tuple[float, float, int, int]] = []
    drive_began = None
    for index, ((time, end, action), player) in enumerate(rows):
        if action != "drive":
            found.append(
                (time if drive_began is None else drive_began, time, player, ACTIONS.index(action))
            )
            drive_began = None
            continue
        (next_time, _, next_action), next_player = rows[min(index + 1, len(rows) - 1)]
        end = min(next_time, time + _LONGEST_DRIVE_S) if end is None or end <= time else end
        if next_player == player and next_action != "drive" and next_time < end + _SAME_MOMENT_S:
            drive_began = time
        else:
            found.append(
                (time, min(end, max(next_time, time)) if index + 1 < len(rows) else end, player, 0)
            )
    first, last, player, kind = np.array(found).reshape(-1, 4).T
    return Turns(first, last, player.astype(int), kind.astype(int))
