"""From a squad's table or a folder of vest files to loose positions on the pitch."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from playstate.core.arrays import Floats
from playstate.core.limits import MOST_PERIODS
from playstate.read.options import ReadOptions
from playstate.read.tabular.table import Table
from playstate.read.tracking.long_table import COLUMNS
from playstate.read.tracking.samples import RawTracking, Samples
from playstate.read.tracking.units import UNITS
from playstate.read.vests import clocks
from playstate.read.vests.checks import (
    check_is_the_match,
    one_fix_at_a_time,
    refuse_coarse_degrees,
)
from playstate.read.vests.fixes import DEGREES, read_fixes, together, units_side_by_side
from playstate.read.vests.folder import find_beside, read_folder
from playstate.read.vests.ground import read_ground
from playstate.read.vests.periods import into_periods, read_periods
from playstate.read.vests.sparse import fill_sparse_units

# Beyond this far outside the lines is the tunnel or the dressing room.
_SURROUND_M = 15.0
_PERIOD_S = 4000


def is_vest_folder(path: Path) -> bool:
    """Whether a folder is set up as one match of vest files, by its periods.csv."""
    return path.is_dir() and find_beside(path, "periods") is not None


def holds_vests(table: Table, renames: Mapping[str, str], has_corners: bool) -> bool:
    """A whole tracking table that has latitude and longitude as well needs no projecting."""
    if len(units_side_by_side(table)) > 1:
        return True
    if len(table.find(DEGREES, renames)) < 2:
        return False
    return has_corners or len(table.find(COLUMNS, renames)) < len(COLUMNS)


def read_vests(source: Table | Path, options: ReadOptions) -> RawTracking:
    """`source` is the squad's table, or a folder."""
    corners, periods, renames = options.corners, options.periods, options.renames
    notes: list[str] = []
    if isinstance(source, Table):
        name, files = source.source, [read_fixes(source, renames, periods is None)]
    else:
        corners = find_beside(source, "corners") if corners is None else corners
        periods = find_beside(source, "periods") if periods is None else periods
        given = [Path(one) for one in (corners, periods) if isinstance(one, str | os.PathLike)]
        name = str(source)
        files, notes = read_folder(source, given, options, periods is None)
    tracks, rows = together(files)
    dropped: Counter[str] = Counter()
    ground = None
    if "latitude" in rows:
        ground = read_ground(name, corners, options)
        refuse_coarse_degrees(name, rows, tracks)
        rows = ground.project(name, rows, _SURROUND_M, dropped)
    if "period" not in rows:
        rows, filled = fill_sparse_units(rows, tracks)
        notes += filled
        whistles = read_periods(name, periods, rows, options)
        errors = clocks.clock_errors(name, rows, *whistles.since_kick_off(rows))
        rows = rows.with_columns(clocks.corrected(errors, "clock"))
        every_row, rows = rows, into_periods(name, rows, whistles, dropped)
        check_is_the_match(name, whistles, every_row, rows, ground.pitch if ground else None)
    else:
        errors = clocks.clock_errors(name, rows, *_end_to_end(rows))
        rows = rows.with_columns(clocks.corrected(errors, "time"))
    notes += clocks.describe(errors, tracks)
    rows = one_fix_at_a_time(name, rows, tracks, is_metres=ground is not None)
    samples = Samples(
        rows["period"].cast(pl.Int8, strict=False).fill_null(-1).to_numpy(),
        rows["time"].to_numpy(),
        rows["track"].to_numpy(),
        *(rows[axis].cast(pl.Float32).to_numpy() for axis in "xy"),
    )
    if "speed" in rows:
        samples = replace(samples, speed=rows["speed"].cast(pl.Float32).to_numpy())
    raw = RawTracking(name, tracks, samples, has_bench=True, dropped=dropped, notes=notes)
    if ground is None:
        return raw
    facts = {"x_points_to_bearing": ground.bearing}
    return replace(raw, pitch=ground.pitch, units=UNITS["metres"], facts=facts)


def _end_to_end(rows: pl.DataFrame) -> tuple[pl.Series, Floats]:
    """Times on one clock for a table that has its own periods, and the span of them all."""
    is_sound = pl.col("period").is_between(1, MOST_PERIODS) & (pl.col("time").abs() < _PERIOD_S)
    seconds = rows.select(pl.when(is_sound).then(pl.col("period") * _PERIOD_S + pl.col("time")))
    return seconds.to_series(), np.array([[0, (MOST_PERIODS + 1) * _PERIOD_S]], float)
