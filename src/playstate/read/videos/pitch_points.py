"""Marks on the pitch, each with the pixel at which a fixed camera sees it."""

from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.read.options import ReadOptions
from playstate.read.tabular.cells import to_numbers
from playstate.read.tabular.table import read_table, source_name

COLUMNS = ("x", "y", "pixel_x", "pixel_y")
_MOST_BEYOND_PITCH_M = 10.0
_LEAST_OFF_LINE_M = 0.1


def read_pitch_points(source: Any, period: int, options: ReadOptions) -> Floats:
    """The period's rows of COLUMNS. A row with no `period` holds for every period."""
    name = source_name(source)
    table = read_table(source, COLUMNS, ["period"], encoding=options.encoding)
    table = table.with_columns(
        to_numbers(name, _ungrouped(table[column])) for column in COLUMNS[2:]
    )
    if not np.isfinite(table.select(COLUMNS).to_numpy()).all():
        raise Refusal(name, "a point has an empty cell", f"Fill in {', '.join(COLUMNS)}")
    stated = pl.col("period") if "period" in table else pl.lit(None)
    points = table.filter(stated.fill_null(period) == period).select(COLUMNS).unique()
    if len(points) < 4:
        cause = f"there are only {len(points)} points for period {period}"
        raise Refusal(name, cause, "Give four or more, such as the corners of the pitch")
    return points.sort(COLUMNS).to_numpy()


def check_spread(source: str, ground: Floats, pitch: Pitch) -> None:
    """The marks must be on the pitch, and four of them must have no three in line."""
    if (abs(ground) > np.array([pitch.length, pitch.width]) / 2 + _MOST_BEYOND_PITCH_M).any():
        cause = "some points lie far off the pitch"
        raise Refusal(source, cause, "Give x and y in metres from the centre spot")
    # That fails just when all, or all but one, are in line.
    for left_out in range(len(ground)):
        rest = np.delete(ground, left_out, axis=0)
        if np.linalg.svd(rest - rest.mean(axis=0), compute_uv=False)[1] < _LEAST_OFF_LINE_M:
            cause = "too many of the points lie on one line"
            raise Refusal(source, cause, "Give four of which no three are in line")


def _ungrouped(pixels: pl.Series) -> pl.Series:
    """Among whole numbers, 1,918 and 1.918 are no fractions of the second pixel."""
    text = pixels.cast(pl.String)
    is_grouped = text.str.contains(r"^[1-9][.,]\d{3}$")
    is_whole = (is_grouped | ~text.str.contains("[.,]")).all()
    return text.str.replace("[.,]", "") if is_whole else text
