"""Reads tracking, in any form that playstate knows, into a Match."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from playstate.errors import Refusal
from playstate.game import Pitch
from playstate.match import Match
from playstate.read.assemble import assemble
from playstate.read.pitch import parse_pitch
from playstate.read.providers import read_provider
from playstate.read.providers.kinds import recognise
from playstate.read.samples import Recording
from playstate.read.table import source_name
from playstate.read.tracking_table import read_tracking_table

__all__ = ["read_match"]

PathLike = str | os.PathLike[str]


def read_match(
    source: Any,
    *,
    meta: PathLike | Sequence[PathLike] | None = (),
    pitch: Pitch | str | Sequence[float] | None = None,
    roster: Any = None,
    units: str | None = None,
    encoding: str = "utf-8",
    use_ball: bool = True,
) -> Match:
    """Reads a path, a pandas or Polars table, or a kloppy TrackingDataset.

    `meta` names a provider's other files; without it they are looked for beside the source.
    `units` is needed only where the positions fit several of `read.units.UNITS`.
    Input that cannot be used raises a Refusal.
    """
    size = parse_pitch(pitch)
    others = [meta] if isinstance(meta, str | os.PathLike) else meta or ()
    match = assemble(
        _read_recording(source, [Path(path) for path in others], size, encoding),
        pitch=size,
        units=units,
        roster=roster,
        encoding=encoding,
        use_ball=use_ball,
    )
    if isinstance(source, str | os.PathLike):
        return replace(match, source=Path(source).name)
    return match


def _read_recording(source: Any, meta: list[Path], pitch: Pitch | None, encoding: str) -> Recording:
    if isinstance(source, str | os.PathLike) and (kind := recognise(Path(source))):
        return read_provider(Path(source), kind, meta)
    if any(kind.__module__.startswith("kloppy") for kind in type(source).__mro__):
        from playstate.read.dataset import read_dataset

        recording = read_dataset(source, source_name(source), pitch)
    else:
        recording = read_tracking_table(source, encoding)
    if meta:
        raise Refusal(meta[0], "only a provider's file takes a second one", "Leave out --meta")
    return recording
