"""The FOOTPASS benchmark's rule for which guesses are right."""

import polars as pl

from playstate.evaluate.pairing import pair_up
from playstate.evaluate.tolerance import SAME_PLAYER
from playstate.read.labels.footpass import LEAST_SCORE, RATE_HZ, TOLERANCE_FRAMES


def pair_as_footpass(truth: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """By falling score, each guess claims the nearest free event, the earlier one on a tie."""
    frame = (pl.col("time") * RATE_HZ).round().alias("frame")
    guesses = found.with_columns(frame, pl.col("confidence").fill_null(1))
    gap = (pl.col("found_frame") - pl.col("true_frame")).abs()
    return pair_up(
        truth.with_columns(frame),
        guesses.filter(pl.col("confidence") >= LEAST_SCORE),
        same=(*SAME_PLAYER, "action"),
        allowed=gap <= TOLERANCE_FRAMES,
        cost=[-pl.col("found_confidence"), pl.col("found_row"), gap, pl.col("true_frame")],
    )
