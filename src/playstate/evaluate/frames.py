"""Lang's first evaluation: in play or not, frame by frame."""

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats, nearest, within
from playstate.core.labelled import spans
from playstate.evaluate.ratios import Figures, Ratio, estimate
from playstate.motion.glitches import LONGEST_BRIDGE_S


def found_at(
    period: int, times: Floats, stoppages: pl.DataFrame, status: pl.DataFrame | None
) -> pl.DataFrame:
    """`in_play` and `probability` at rising `times`, null where the status table does not say."""
    if status is None:
        in_play = pl.Series(~within(times, spans(stoppages, period)))
        return in_play.to_frame("in_play").with_columns(probability=pl.lit(None, pl.Float64))
    rows = status.filter(pl.col("period") == period).sort("time")
    answers = rows.select(
        pl.col("in_play").cast(pl.Boolean), pl.col("probability").cast(pl.Float64).fill_nan(None)
    )
    if rows.is_empty():
        return answers.clear(len(times))
    grid = rows["time"].to_numpy()
    closest = nearest(grid, times)
    # A row also speaks for a few dropped frames next to it, as it does when analysing.
    is_inside = (grid[0] <= times) & (times <= grid[-1])
    reach = np.maximum(frame_length(grid) - 1e-6, is_inside * LONGEST_BRIDGE_S / 2)
    is_near = pl.Series(np.abs(grid[closest] - times) <= reach)
    return answers[closest].select(pl.when(is_near).then(pl.all()))


def compare_frames(period: int, times: Floats, in_play: Bools, found: pl.DataFrame) -> pl.DataFrame:
    """A row per frame. Frames weigh their `seconds`, so that matches at any rate can be pooled."""
    return found.select(
        period=pl.lit(period, pl.Int64),
        time=pl.Series(times),
        seconds=pl.lit(frame_length(times)),
        true=pl.Series(in_play),
        found="in_play",
        unfiltered=pl.col("probability") > 0.5,
    )


def score_frames(frames: pl.DataFrame) -> Figures:
    """In play is the positive class. An unknown frame counts as a wrong answer."""
    seconds, is_known = pl.col("seconds"), pl.col("found").is_not_null()
    sizes = frames.select(
        frames=pl.len(), seconds=seconds.sum(), unknown_s=seconds.filter(~is_known).sum()
    )
    ratios = _ratios("found") | {
        "accuracy_where_known": Ratio(seconds * _is_right("found"), seconds * is_known),
        "in_play_share": Ratio(seconds * pl.col("true"), seconds),
    }
    has_probability = frames["unfiltered"].is_not_null().any()
    unfiltered = estimate(frames, _ratios("unfiltered")) if has_probability else None
    return sizes.row(0, named=True) | estimate(frames, ratios) | {"unfiltered": unfiltered}


def frame_length(times: Floats) -> float:
    return float(np.median(np.diff(times))) if len(times) > 1 else 0.04


def _is_right(answer: str) -> pl.Expr:
    return pl.col(answer).eq_missing(pl.col("true"))


def _ratios(answer: str) -> dict[str, Ratio]:
    seconds, true = pl.col("seconds"), pl.col("true")
    right = seconds * _is_right(answer)
    return {
        "accuracy": Ratio(right, seconds),
        "f1": Ratio(2 * right * true, 2 * right * true + (seconds - right)),
        "knowledge_gain": Ratio(right - seconds * true, seconds, is_share=False),
    }
