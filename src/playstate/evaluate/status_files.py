"""`evaluate status`, from files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch, spans
from playstate.core.match import Match
from playstate.evaluate.frames import frame_length
from playstate.evaluate.names import doubts, named_as_in
from playstate.evaluate.scope import Comparison
from playstate.evaluate.sources import Span, options_for, pair_paths, table_in, within_spans
from playstate.evaluate.status import compare_status
from playstate.folder.labelled import read_labelled, spans_of, where_known
from playstate.read.labels import read_checked, read_status, read_stoppages
from playstate.read.options import DEFAULTS, ReadOptions
from playstate.read.providers.kinds import recognise
from playstate.read.tabular.columns import MissingColumns

_FRAME_S = 0.04
_MOST_FRAMES = 2_000_000
_STATUS = {"period": pl.Int64, "time": pl.Float64, "in_play": pl.Boolean, "probability": pl.Float64}


@dataclass(frozen=True, eq=False)
class _Side:
    """What one side says of a match."""

    stoppages: pl.DataFrame
    status: pl.DataFrame | None


def compare_status_files(
    truth: Path, found: Path, kept: Sequence[Span] = (), options: ReadOptions = DEFAULTS
) -> tuple[list[Comparison], list[str]]:
    """Comparisons for `score_status`, and notes. A path is a table, a match folder or many."""
    notes: list[str] = []
    if options.meta and not _is_providers(truth):
        raise Refusal("--meta", "it is for a provider's tracking as the truth", "Leave it out")
    paths = pair_paths(truth, found, ["stoppages", "status"], notes)
    comparisons = [_compare(name, *pair, kept, options, notes) for name, pair in paths.items()]
    if all(comparison.tables["frames"].is_empty() for comparison in comparisons):
        raise _nothing_to_score(truth)
    return comparisons, notes


def _compare(
    name: str,
    labels: Path,
    result: Path | None,
    kept: Sequence[Span],
    options: ReadOptions,
    notes: list[str],
) -> Comparison:
    found, is_tracking = _side(result, options_for(result, options)), _is_providers(labels)
    if is_tracking:
        truth = replace(read_labelled(labels, meta=options.meta), name=name)
        true = _Side(tables.STOPPAGES.to_frame(), None)
    else:
        true = _side(labels, options_for(labels, options))
        truth = _truth(name, labels, true.stoppages, result, options_for(labels, options))
    truth = within_spans(truth, kept)
    assert truth.stoppages is not None
    found = replace(found, stoppages=named_as_in(truth.stoppages, found.stoppages))
    notes += doubts(name, truth.stoppages, found.stoppages, ["team"])
    times = {period.number: period.time for period in truth.match.periods}
    if true.status is not None:
        times = _times(true.status)
        for period, time in times.items():
            _frame_count(labels, period, time[-1] - time[0], frame_length(time))
        truth = replace(truth, checked=where_known(true.status, truth.checked))
    elif not is_tracking and not table_in(labels, "tracking"):
        # The labels do not say when play began and ended, so the result's frames stand in.
        times = times if found.status is None else _times(found.status)
        if not times and truth.checked is None:
            notes.append(f"{name}: no frames are given, so a period ends with its last stoppage.")
        times = _covering(labels, times, truth, found.stoppages)
    if not times:
        raise _nothing_to_score(labels)
    for side, stoppages in (("true", truth.stoppages), ("found", found.stoppages)):
        if stoppages is not None and (outside := _count_outside(times, stoppages)):
            notes.append(f"{name}: {side} stoppages outside the truth's frames: {outside}.")
    return compare_status(truth, found.stoppages, found.status, times=times)


def _is_providers(path: Path) -> bool:
    kind = recognise(path) if path.is_file() else None
    return bool(kind and kind.module)


def _side(path: Path | None, options: ReadOptions) -> _Side:
    if path is None:
        return _Side(tables.STOPPAGES.to_frame(), pl.DataFrame(schema=_STATUS))
    if path.suffix.lower() == ".json":
        raise Refusal(path, "a JSON file holds no status", "Give a match folder or stoppages.csv")
    status_file = table_in(path, "status")
    stoppages_file = table_in(path, "stoppages") if path.is_dir() else path
    try:
        stoppages = read_stoppages(stoppages_file, options=options) if stoppages_file else None
    except MissingColumns as refusal:
        if "in_play" not in refusal.found:
            raise
        stoppages, status_file = None, stoppages_file
    status = read_status(status_file, options=options) if status_file else None
    if stoppages is None:
        assert status is not None
        stoppages = _stoppages_of(status)
    return _Side(stoppages, status)


def _truth(
    name: str, labels: Path, stoppages: pl.DataFrame, result: Path | None, options: ReadOptions
) -> LabelledMatch:
    """With its own tracking, or else the result's, or else none."""
    if table_in(labels, "tracking"):
        truth = replace(read_labelled(labels, encoding=options.encoding), name=name)
        return replace(truth, stoppages=stoppages) if truth.stoppages is None else truth
    tracking, checked = table_in(result, "tracking"), table_in(labels, "checked")
    match = read_labelled(tracking.parent).match if tracking else Match(name, (), (), ())
    spans_checked = read_checked(checked, options=options) if checked else None
    return LabelledMatch(name, match, stoppages, checked=spans_checked)


def _times(status: pl.DataFrame) -> dict[int, Floats]:
    periods = status.group_by("period").agg(pl.col("time").unique().sort()).sort("period")
    return {period: np.array(times) for period, times in periods.rows()}


def _stoppages_of(status: pl.DataFrame) -> pl.DataFrame:
    rows = [
        {"period": period, "start": start, "end": end}
        for (period,), frames in status.group_by("period", maintain_order=True)
        for start, end in spans_of(
            frames["time"].to_numpy(), frames["in_play"].eq_missing(False).to_numpy()
        )
    ]
    return pl.DataFrame(rows, schema=tables.STOPPAGES)


def _covering(
    source: Path, times: dict[int, Floats], truth: LabelledMatch, found: pl.DataFrame
) -> dict[int, Floats]:
    """The frames, widened to every true stoppage, so that a short result hides none of them."""
    assert truth.stoppages is not None
    covered = {}
    for period in sorted({*times, *truth.stoppages["period"], *found["period"]}):
        edges = spans(truth.stoppages, period).ravel()
        if period in times:
            step = frame_length(times[period])
            edges = np.r_[edges, times[period][0], times[period][-1] + step]
        else:
            step = _FRAME_S
            others = [spans(table, period) for table in (found, truth.checked) if table is not None]
            edges = np.r_[edges, 0, np.concatenate(others).ravel()]
        first, end = edges[np.isfinite(edges)].min(), edges[np.isfinite(edges)].max()
        covered[period] = first + step * np.arange(_frame_count(source, period, end - first, step))
    return covered


def _frame_count(source: Path, period: int, seconds: float, step: float) -> int:
    if seconds / step > _MOST_FRAMES:
        cause = f"period {period} would last {seconds:,.0f} s, in over {_MOST_FRAMES:,} frames"
        raise Refusal(source, cause, "Give all times in seconds since the period began")
    return max(1, round(seconds / step))


def _count_outside(times: dict[int, Floats], stoppages: pl.DataFrame) -> int:
    return sum(
        period not in times or start > times[period][-1] or end <= times[period][0]
        for period, start, end in stoppages.select("period", "start", "end").rows()
    )


def _nothing_to_score(truth: Path) -> Refusal:
    cause = "there is no labelled time to score"
    return Refusal(truth, cause, "Check the labels, checked.csv and any --span")
