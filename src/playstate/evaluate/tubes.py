"""Ochin's measures, which compare actions as stretches of time."""

import numpy as np
import polars as pl

from playstate.core.arrays import Floats
from playstate.core.game import ACTIONS, SHORTEST_DRIVE_S, TOUCH_HALF_SPAN_S
from playstate.evaluate.pairing import IS_FOUND, IS_TRUE, overlap, pair_up
from playstate.evaluate.ratios import Figures, mean_of_known, tally
from playstate.evaluate.tolerance import SAME_PLAYER

OVERLAPS = (0.2, 0.5)
# The paper's working point, for counts and the confusion matrix.
WORKING_OVERLAP = 0.2
WORKING_SCORE = 0.5
# A player's next action that is further off than this does not end the same drive.
LONGEST_DRIVE_S = 15.0
BACKGROUND = "background"

_SAME_CLASS = (pl.col("true_action") == pl.col("found_action")).fill_null(False)


def as_tubes(actions: pl.DataFrame) -> pl.DataFrame:
    """Every action with a `start`, an `end` and a `confidence`."""
    time, is_drive = pl.col("time"), pl.col("action") == "drive"
    next_action = pl.when(~is_drive).then(time).backward_fill().over(SAME_PLAYER, order_by="time")
    drive_end = pl.coalesce(
        "end",
        pl.when((next_action - time).is_between(0, LONGEST_DRIVE_S, "right")).then(next_action),
        time + SHORTEST_DRIVE_S,
    )
    drive_start = pl.coalesce("start", time)
    return actions.with_columns(
        start=pl.when(is_drive).then(drive_start).otherwise(time - TOUCH_HALF_SPAN_S),
        end=pl.when(is_drive).then(drive_end).otherwise(time + TOUCH_HALF_SPAN_S),
        confidence=pl.col("confidence").fill_null(1),
    )


def pair_tubes(
    truth: pl.DataFrame, found: pl.DataFrame, least_overlap: float, least_score: float = -np.inf
) -> pl.DataFrame:
    """The best IoU first, whatever the class. It must exceed `least_overlap`."""
    return pair_up(
        as_tubes(truth),
        as_tubes(found).filter(pl.col("confidence") >= least_score),
        same=SAME_PLAYER,
        allowed=overlap() > least_overlap,
        cost=[-overlap(), -pl.col("found_confidence"), ~_SAME_CLASS],
    )


def precision_and_recall(pairs: pl.DataFrame, action: str) -> tuple[Floats, Floats] | None:
    """At each falling score; equal scores enter together. None if the class is never true."""
    true = (pairs["true_action"] == action).sum()
    if not true:
        return None
    steps = (
        pairs.filter(pl.col("found_action") == action)
        .group_by("found_confidence")
        .agg(right=_SAME_CLASS.sum(), found=pl.len())
        .sort("found_confidence", descending=True)
    )
    right, found = steps["right"].to_numpy().cumsum(), steps["found"].to_numpy().cumsum()
    return right / found, right / true


def average_precision(precision: Floats, recall: Floats) -> float:
    """The mean, over recalls of 0, 0.1 ... 1, of the best precision at that recall or more."""
    return float(np.mean([precision[recall >= step / 10].max(initial=0) for step in range(11)]))


def score_average_precision(pairs: pl.DataFrame) -> Figures:
    curves = {action: precision_and_recall(pairs, action) for action in ACTIONS}
    scores = {name: average_precision(*curve) if curve else None for name, curve in curves.items()}
    return {
        "ap": scores,
        "map": mean_of_known(list(scores.values())),
        "curves": {name: _corners(*curve) for name, curve in curves.items() if curve},
    }


def score_working_point(pairs: pl.DataFrame) -> Figures:
    """A pair of two classes is a miss for one and a false positive for the other."""
    classes = {}
    for action in ACTIONS:
        true, found = pl.col("true_action") == action, pl.col("found_action") == action
        classes[action] = tally(pairs.filter(true | found), true, found, true & found)
    names = (*ACTIONS, BACKGROUND)
    confusion = {true: dict.fromkeys(names, 0) for true in names}
    for true_name, found_name, count in pairs.group_by("true_action", "found_action").len().rows():
        confusion[true_name or BACKGROUND][found_name or BACKGROUND] = count
    micro = tally(pairs, IS_TRUE, IS_FOUND, _SAME_CLASS)
    return {"classes": classes, "micro": micro, "confusion": confusion}


def _corners(precision: Floats, recall: Floats) -> Figures:
    """The points that no other beats in both, which are all that the interpolated curve has."""
    best_later = np.append(np.maximum.accumulate(precision[::-1])[::-1][1:], 0)
    is_corner = precision > best_later
    is_corner &= np.diff(recall, prepend=0) > 0
    return {"precision": precision[is_corner].tolist(), "recall": recall[is_corner].tolist()}
