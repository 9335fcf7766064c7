"""Two halves that are numbered as one period."""

import polars as pl
import pytest
from read.reading_helpers import refused, tracking

from playstate.read import read_match

HALF = tracking(seconds=1000, rate=3, ball=False)


def with_second_half(begins, **changes):
    return pl.concat([HALF, HALF.with_columns(pl.col("time") + begins, **changes)])


@pytest.mark.parametrize("begins", [1000, 1900])
def test_a_change_of_ends_inside_a_period_is_refused(begins):
    with refused("change ends within period 1.*own number"):
        read_match(with_second_half(begins, x=-pl.col("x"), y=-pl.col("y")))


def test_a_long_period_with_no_change_of_ends_is_read():
    assert len(read_match(with_second_half(1000)).periods) == 1
