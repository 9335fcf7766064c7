"""Reads a provider's events, analyses the tracking, and places one on the other."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from playstate.analysis import analyze
from playstate.core.progress import as_progress, silent
from playstate.read.labels.events import read_events
from playstate.sync.placing import SyncedEvents, place_events

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


def sync_events(
    tracking: Any,
    events: Any,
    *,
    events_meta: Paths = (),
    meta: Paths = (),
    encoding: str = "utf-8",
    progress: Callable[..., object] = silent,
    **analysing: Any,
) -> SyncedEvents:
    """Gives each event the time of its player's touch, keeping the order of play.

    Args:
        tracking: Anything that `playstate.analyze` takes.
        events: An actions table (a path, pandas or Polars), the path of a provider's event file,
            or a kloppy `EventDataset`.
        events_meta: The event provider's second file, such as its line-ups.
        meta: The tracking provider's other file or files, which may serve the events too.
        encoding: That of the text files.
        progress: Called with the name of each step as it begins.
        analysing: The other options of `playstate.analyze`, such as `use_ball` and `model`.

    Raises:
        Refusal: The input cannot be used, or the events are not of this match.
    """
    progress = as_progress(progress)
    progress("Reading the events")
    meta = _paths(meta)
    given = read_events(events, _paths(events_meta) or meta, encoding)
    analysis = analyze(tracking, meta=meta, encoding=encoding, progress=progress, **analysing)
    progress("Placing the events")
    found = [table for table in (analysis.actions, analysis.candidates) if table is not None]
    return place_events(given, analysis.match, pl.concat(found))


def _paths(given: Paths) -> list[Path]:
    return [Path(path) for path in ([given] if isinstance(given, str | PathLike) else given)]
