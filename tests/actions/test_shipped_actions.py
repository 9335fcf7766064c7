"""The shipped model on the annotated excerpt. That is training data, so these are only floors."""

import numpy as np
import polars as pl
import pytest

import playstate
from playstate.demo import EXCERPT
from playstate.evaluate.ratios import tally
from playstate.evaluate.tolerance import pair_kicks
from playstate.read.labels import read_actions

IS_BALL = pl.col("team") == "ball"


def noisy(table):
    noise = np.random.default_rng(0).normal(0, 0.15, (2, len(table)))
    return table.with_columns(
        pl.col(axis) + IS_BALL * pl.Series(each) for axis, each in zip("xy", noise, strict=True)
    )


@pytest.mark.parametrize(
    ("change", "tolerance_s", "least_f1"),
    [
        pytest.param(lambda table: table, 0.12, 0.85, id="3D ball"),
        pytest.param(lambda table: table.drop("z"), 0.12, 0.85, id="2D ball"),
        pytest.param(noisy, 0.2, 0.8, id="noisy ball"),
        pytest.param(
            lambda t: t.filter(~IS_BALL | (pl.col("time") % 10 < 7)), 1, 0.85, id="patchy"
        ),
        pytest.param(lambda table: table.filter(~IS_BALL), 1, 0.8, id="no ball"),
    ],
)
def test_kicks_are_found_with_any_ball_or_none(shared_data, change, tolerance_s, least_f1):
    truth = read_actions(shared_data / "bundesliga" / "excerpt_kicks.csv")
    found = playstate.analyze(change(pl.read_parquet(EXCERPT))).actions
    inside = found.filter(pl.col("time").is_between(400, 640))
    assert tally(pair_kicks(truth, inside, tolerance_s))["f1"] > least_f1
