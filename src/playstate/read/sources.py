"""Tells what kind of source was given, and reads it into a Match."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.match import Match
from playstate.folder.layout import find_table, has_summary, pitch_in
from playstate.read.providers.footpass import find_game, game_match
from playstate.read.providers.kinds import recognise
from playstate.read.providers.reader import read_provider
from playstate.read.tabular.columns import Renames, parse_renames
from playstate.read.tabular.table import source_name
from playstate.read.tracking.assemble import assemble
from playstate.read.tracking.direction import parse_direction
from playstate.read.tracking.long_table import open_tracking, read_tracking_table
from playstate.read.tracking.pitch import parse_pitch
from playstate.read.tracking.samples import RawTracking
from playstate.read.vests import find_beside, holds_vests, read_vests
from playstate.read.vests.folder import holds_fixes

PathLike = str | os.PathLike[str]


def read_match(
    source: Any,
    *,
    meta: PathLike | Sequence[PathLike] | None = (),
    pitch: Pitch | str | Sequence[float] | None = None,
    roster: Any = None,
    units: str | None = None,
    columns: Renames = None,
    direction: str | Sequence[str] | None = None,
    corners: Any = None,
    periods: Any = None,
    encoding: str = "utf-8",
    use_ball: bool = True,
) -> Match:
    """Reads a file, a match folder, a folder of GPS files, a data frame or a kloppy dataset.

    The options are those of `playstate.analyze`. Input that cannot be used raises a Refusal.
    """
    size, ways, renames = parse_pitch(pitch), parse_direction(direction), parse_renames(columns)
    others = [Path(p) for p in ([meta] if isinstance(meta, str | os.PathLike) else meta or ())]
    if isinstance(source, str | os.PathLike):
        source = Path(source)
        if source.is_dir() and roster is None:
            roster = find_beside(source, "roster")
        if tracking := tracking_in(source, corners, periods):
            source, size = tracking, size or pitch_in(source)
    if isinstance(source, Path) and (game := find_game(source)):
        match = game_match(game, pitch=size, roster=roster, encoding=encoding)
    else:
        match = assemble(
            _read_raw(source, others, size, renames, corners, periods, encoding),
            pitch=size,
            units=units,
            roster=roster,
            encoding=encoding,
            use_ball=use_ball,
        )
        if isinstance(source, Path):
            match = replace(match, source=source.absolute().name)
    return replace(match, direction=ways or match.direction)


def _read_raw(
    source: Any,
    meta: list[Path],
    pitch: Pitch | None,
    renames: dict[str, str],
    corners: Any,
    periods: Any,
    encoding: str,
) -> RawTracking:
    is_folder = isinstance(source, Path) and source.is_dir()
    if isinstance(source, Path) and not is_folder and (kind := recognise(source)):
        return replace(read_provider(source, kind, meta), in_seconds=True)
    if meta:
        cause = "it is no provider's tracking file, so it takes no second file"
        raise Refusal(source_name(source), cause, "Give the file as it came, or leave out --meta")
    if any(kind.__module__.startswith("kloppy") for kind in type(source).__mro__):
        from playstate.read.providers.kloppy_dataset import read_dataset

        return replace(read_dataset(source, source_name(source), pitch), in_seconds=True)
    if is_folder:
        return read_vests(source, corners, periods, renames, encoding)
    table = open_tracking(source, encoding, renames)
    if periods is not None or holds_vests(table, renames, corners is not None):
        return read_vests(table, corners, periods, renames, encoding)
    return read_tracking_table(table, renames)


def tracking_in(path: Path, corners: Any = None, periods: Any = None) -> Path | None:
    """A match folder's tracking table. None for a file, and for a folder of GPS files."""
    if not path.is_dir() or corners is not None or periods is not None:
        return None
    if find_beside(path, "corners") or find_beside(path, "periods"):
        return None
    # Vests that were analysed into their own folder are read again: some may have been added.
    if has_summary(path) and holds_fixes(path):
        return None
    return find_table(path, "tracking")
