"""All four of Lang's evaluations of status, from tables in memory."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.arrays import Floats
from playstate.core.labelled import LabelledMatch
from playstate.evaluate.distance import PAPER_IN_PLAY_SHARE, compare_distances, score_distances
from playstate.evaluate.frames import compare_frames, found_at, frame_length, score_frames
from playstate.evaluate.ratios import Figures
from playstate.evaluate.scope import Comparison, Tables, checked_rows, per_match_and_pooled, pool
from playstate.evaluate.stoppages import (
    pair_stoppages,
    score_offsets,
    score_restarts,
    score_stoppages,
)
from playstate.measures.timeline import status_table
from playstate.motion import Motion, find_motion
from playstate.status.result import Status


def compare_status(
    truth: LabelledMatch,
    stoppages: pl.DataFrame,
    status: pl.DataFrame | Sequence[Status] | None = None,
    *,
    motions: list[Motion] | None = None,
    times: dict[int, Floats] | None = None,
) -> Comparison:
    """Sets found `stoppages` beside the truth's, in its checked spans.

    `status` is a table of `period, time, in_play, probability`, or what a model returned.
    Without it, the ball is in play wherever no stoppage is found. `motions` saves finding
    them again. `times` are each period's frames to score, by default those of the tracking.
    """
    times = times or {period.number: period.time for period in truth.match.periods}
    times = {period: _evenly(time) for period, time in times.items()}
    if status is not None and not isinstance(status, pl.DataFrame):
        status = status_table(truth.match, status)
    frames = pl.concat(
        compare_frames(
            period, time, truth.is_in_play(period, time), found_at(period, time, stoppages, status)
        )
        for period, time in times.items()
    )
    labels = tables.STOPPAGES.to_frame() if truth.stoppages is None else truth.stoppages
    pairs = pair_stoppages(_cut_to(times, labels), _cut_to(times, stoppages))
    motions = find_motion(truth.match) if motions is None else motions
    compared = {
        "frames": checked_rows(frames, truth, "stoppages"),
        "stoppages": checked_rows(pairs, truth, "stoppages"),
        "distances": compare_distances(truth, motions, stoppages, status),
    }
    return Comparison(truth.name, compared)


def score_status(comparisons: Sequence[Comparison]) -> Figures:
    """`pooled` and `matches`, laid out as docs/reference/evaluation.md says."""
    shares = pool(comparisons)["frames"].group_by("match").agg(pl.col("true").mean())["true"]
    # A match's own share would be no guess at all.
    naive_share = float(np.mean(shares.to_numpy())) if len(shares) > 1 else PAPER_IN_PLAY_SHARE
    return per_match_and_pooled(comparisons, partial(_score, naive_share=naive_share))


def _score(compared: Tables, naive_share: float) -> Figures:
    return {
        "frames": score_frames(compared["frames"]),
        "stoppages": score_stoppages(compared["stoppages"]),
        "offsets": score_offsets(compared["stoppages"]),
        "restarts": score_restarts(compared["stoppages"]),
        "distance": score_distances(compared["distances"], naive_share),
    }


def _cut_to(times: dict[int, Floats], stoppages: pl.DataFrame) -> pl.DataFrame:
    """What lies outside the scored frames is neither found nor missed."""
    return pl.concat(
        stoppages.filter(pl.col("period") == period).with_columns(
            pl.col("start", "end").clip(time[0], time[-1] + frame_length(time))
        )
        for period, time in times.items()
    )


def _evenly(time: Floats) -> Floats:
    """The same frames and those of any gap, as time that was not tracked must count too."""
    return np.linspace(time[0], time[-1], 1 + round((time[-1] - time[0]) / frame_length(time)))
