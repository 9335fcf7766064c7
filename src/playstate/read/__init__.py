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
from playstate.read.samples import Recording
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
    recording = _read_recording(source, [Path(path) for path in others], size, encoding)
    match = assemble(
        recording, pitch=size, units=units, roster=roster, encoding=encoding, use_ball=use_ball
    )
    if isinstance(source, str | os.PathLike):
        return replace(match, source=Path(source).name)
    return match


def _read_recording(source: Any, meta: list[Path], pitch: Pitch | None, encoding: str) -> Recording:
    if meta:
        raise Refusal(meta[0], "a tracking table needs no second file", "Leave out --meta")
    return read_tracking_table(source, encoding)
