"""From the names in a label table to the players of a training window."""

import numpy as np
import polars as pl

from playstate.core.arrays import Ints
from playstate.core.match import Match
from playstate.train.movement.windows import PLAYERS, Window

UNKNOWN = -100
NOBODY_SEEN = -2


def columns_of(match: Match, labels: pl.DataFrame) -> Ints:
    columns = {(player.team, player.id): column for column, player in enumerate(match.players)}
    return np.array(
        [columns.get(who, UNKNOWN) for who in labels.select("team", "player").rows()], int
    )


def in_window(columns: Ints, window: Window) -> Ints:
    """For a match column in each frame, its place in the window, or the extra one if unseen."""
    is_there = (columns[:, None] == window.columns) & window.seen
    place = np.where(is_there.any(axis=1), is_there.argmax(axis=1), PLAYERS)
    return np.where(columns == UNKNOWN, UNKNOWN, place)
