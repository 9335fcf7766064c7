"""Action tubes: unbroken runs of one class for one player, after label smoothing."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.arrays import Floats, Ints
from playstate.core.label_smoothing import smooth_labels
from playstate.core.match import Match
from playstate.motion import Motion
from playstate.published.ochin.game_graph import CLASSES, RATE_HZ

BACKGROUND = 0


@dataclass(frozen=True, eq=False)
class Tubes:
    """One entry per tube, by player and then by time."""

    player: Ints
    label: Ints
    first: Ints  # frame
    last: Ints  # frame, included
    score: Floats  # the mean probability of the label


def find_tubes(probabilities: Floats, change_cost: float) -> Tubes:
    labels = smooth_labels(probabilities, change_cost)
    score = np.take_along_axis(probabilities, labels[..., None], axis=2)[..., 0].T.ravel()
    starts = np.flatnonzero(np.diff(labels.T, prepend=-1))
    lengths = np.diff(starts, append=labels.size)
    player, first = np.divmod(starts, len(labels))
    label = labels[first, player]
    mean_score = np.add.reduceat(score, starts, dtype=float) / lengths
    fields = (player, label, first, first + lengths - 1, mean_score)
    return Tubes(*(field[label != BACKGROUND] for field in fields))


def tube_table(match: Match, motion: Motion, tubes: Tubes) -> pl.DataFrame:
    is_drive = tubes.label == CLASSES.index("drive")
    touch = np.where(is_drive, tubes.first, (tubes.first + tubes.last) // 2)
    place, end_place = (motion.position[frame, tubes.player] for frame in (touch, tubes.last))
    end_place[~is_drive] = np.nan
    half_frame_s = 0.5 / RATE_HZ
    columns = {
        "period": np.full(len(touch), motion.period),
        "time": motion.time[touch],
        "start": motion.time[tubes.first] - np.where(is_drive, 0, half_frame_s),
        "end": motion.time[tubes.last] + half_frame_s,
        "team": [match.players[column].team for column in tubes.player],
        "player": [match.players[column].known_id for column in tubes.player],
        "action": [CLASSES[label] for label in tubes.label],
        "x": place[:, 0],
        "y": place[:, 1],
        "confidence": tubes.score,
        "end_x": end_place[:, 0],
        "end_y": end_place[:, 1],
    }
    unknown = {name: [None] * len(touch) for name in tables.ACTIONS if name not in columns}
    return tables.rounded(pl.DataFrame(columns | unknown, schema=tables.ACTIONS))
