"""Tells what kind of source was given, and reads it into a Match."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from playstate.core.errors import Refusal
from playstate.core.match import Match
from playstate.folder.layout import find_table, has_summary, pitch_in
from playstate.read.options import ReadOptions, as_paths
from playstate.read.providers.footpass import find_game, game_match
from playstate.read.providers.kinds import recognise
from playstate.read.providers.reader import read_provider
from playstate.read.tabular.table import source_name
from playstate.read.tracking.assemble import assemble
from playstate.read.tracking.direction import parse_direction
from playstate.read.tracking.long_table import open_tracking, read_tracking_table
from playstate.read.tracking.named_tracks import as_named_in
from playstate.read.tracking.pitch import parse_pitch
from playstate.read.tracking.samples import RawTracking
from playstate.read.vests import find_beside, holds_vests, read_vests
from playstate.read.vests.folder import holds_fixes


def read_match(source: Any, **options: Any) -> Match:
    """Reads a file, a match folder, a folder of GPS files, a data frame or a kloppy dataset.

    The keywords are those of `ReadOptions`. Input that cannot be used raises a Refusal.
    """
    return read_source(source, ReadOptions(**options))


def read_source(source: Any, options: ReadOptions) -> Match:
    # Parsed first, so that a mistyped option is refused before a large file is read.
    pitch, direction = parse_pitch(options.pitch), parse_direction(options.direction)
    options = replace(options, columns=options.renames)
    folder = None
    if isinstance(source, str | os.PathLike):
        source = Path(source)
        if source.is_dir() and options.roster is None:
            options = replace(options, roster=find_beside(source, "roster"))
        if tracking := tracking_in(source, options):
            folder, source, pitch = source, tracking, pitch or pitch_in(source)
    options = replace(options, pitch=pitch)
    if isinstance(source, Path) and (game := find_game(source)):
        match = game_match(game, options)
    else:
        match = assemble(_read_raw(source, options), options)
        if isinstance(source, Path):
            match = replace(match, source=source.absolute().name)
    match = replace(match, direction=direction or match.direction)
    return as_named_in(folder, match) if folder else match


def _read_raw(source: Any, options: ReadOptions) -> RawTracking:
    meta, renames = as_paths(options.meta), options.renames
    is_folder = isinstance(source, Path) and source.is_dir()
    if isinstance(source, Path) and not is_folder and (kind := recognise(source)):
        return replace(read_provider(source, kind, meta), in_seconds=True)
    if meta:
        cause = "it is empty, or no provider's tracking file, so it takes no second file"
        raise Refusal(source_name(source), cause, "Give the file as it came, or leave out --meta")
    if any(kind.__module__.startswith("kloppy") for kind in type(source).__mro__):
        from playstate.read.providers.kloppy_dataset import read_dataset

        pitch = parse_pitch(options.pitch)
        return replace(read_dataset(source, source_name(source), pitch), in_seconds=True)
    if is_folder:
        return read_vests(source, options)
    table = open_tracking(source, options)
    if options.periods is not None or holds_vests(table, renames, options.corners is not None):
        return read_vests(table, options)
    return read_tracking_table(table, renames)


def tracking_in(path: Path, options: ReadOptions) -> Path | None:
    """A match folder's tracking table. None for a file, and for a folder of GPS files."""
    if not path.is_dir() or options.corners is not None or options.periods is not None:
        return None
    if find_beside(path, "corners") or find_beside(path, "periods"):
        return None
    # Vests that were analysed into their own folder are read again: some may have been added.
    if has_summary(path) and holds_fixes(path):
        return None
    return find_table(path, "tracking")
