"""The frames that are trained on, and their stratified split."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats
from playstate.core.game import RESTARTS
from playstate.core.labelled import LabelledMatch
from playstate.motion import find_motion
from playstate.published.lang.features import RATE_HZ, Features, assign_slots
from playstate.status.coverage import enough_players

# The paper validates on 10 matches and trains on 45.
VALIDATION_SHARE = 10 / 55
FEWEST_MATCHES_TO_SPLIT_WHOLE = 5
_BLOCK_S = 150
_FEWEST_BLOCKS = 8
_SPLITS_TRIED = 2000


@dataclass(frozen=True, eq=False)
class LabelledPeriod:
    number: int
    time: Floats
    features: Features
    in_play: Bools
    usable: Bools  # checked, with enough players seen


def labelled_periods(labelled: LabelledMatch) -> Iterator[LabelledPeriod]:
    motions = find_motion(labelled.match, RATE_HZ)
    slots = assign_slots(labelled.match, motions)
    for motion in motions:
        number, time = motion.period, motion.time
        usable = labelled.is_checked("stoppages", number, time) & enough_players(motion)
        in_play = labelled.is_in_play(number, time)
        yield LabelledPeriod(number, time, Features(motion, slots), in_play, usable)


def sample(labelled: LabelledMatch, every_nth_frame: int) -> tuple[pl.DataFrame, Floats]:
    """A table of `period, frame, in_play, restart`, and the features of its rows."""
    tables, rows = [], []
    for period in labelled_periods(labelled):
        frames = np.flatnonzero(period.usable)[::every_nth_frame]
        table = {"frame": frames, "time": period.time[frames], "in_play": period.in_play[frames]}
        tables.append(pl.DataFrame(table).with_columns(period=pl.lit(period.number, pl.Int64)))
        rows.append(period.features.at(frames))
    assert labelled.stoppages is not None
    restarts = labelled.stoppages.select("period", "restart", time="start").sort("time")
    frames_table = pl.concat(tables).join_asof(
        restarts, on="time", by="period", check_sortedness=False
    )
    return frames_table, np.concatenate(rows)


def choose_validation(frames: pl.DataFrame, frame_s: float, seed: int) -> tuple[Bools, str] | None:
    """Which rows to hold out, and whether they are "matches" or "blocks of time".

    Of many random splits, this is the one whose parts are most alike in the number, the duration
    and the kinds of their stoppages. None if no split has play and stoppages on both sides.
    """
    if frames["match"].n_unique() >= FEWEST_MATCHES_TO_SPLIT_WHOLE:
        unit, split_by = frames["match"].rank("dense").to_numpy() - 1, "matches"
    else:
        blocks = max(_FEWEST_BLOCKS, round(frames.height * frame_s / _BLOCK_S))
        unit, split_by = np.arange(frames.height) * blocks // frames.height, "blocks of time"
    units = int(unit.max()) + 1
    stopped = ~pl.col("in_play")
    begins = stopped & ~stopped.shift(fill_value=False)
    kinds = [(begins & pl.col("restart").eq_missing(kind)).alias(kind) for kind in RESTARTS]
    traits = frames.select("in_play", stopped.alias("stopped"), begins.alias("begins"), *kinds)
    totals = np.zeros((units, traits.width))
    np.add.at(totals, unit, traits.to_numpy())

    is_held = np.arange(units) < np.ceil(VALIDATION_SHARE * units - 1e-9)
    splits = np.random.default_rng(seed).permuted(np.tile(is_held, (_SPLITS_TRIED, 1)), axis=1)
    held, whole = splits @ totals, totals.sum(axis=0)
    # A kind of restart weighs its share of the stoppages, so that rare ones do not decide.
    scale = np.maximum([*whole[:3], *[whole[2]] * len(kinds)], 1)
    unlike = (((held - whole * is_held.mean()) / scale) ** 2).sum(axis=1)
    has_both = ((held[:, :2] > 0) & (held[:, :2] < whole[:2])).all(axis=1)
    if not has_both.any():
        return None
    return splits[np.where(has_both, unlike, np.inf).argmin()][unit], split_by
