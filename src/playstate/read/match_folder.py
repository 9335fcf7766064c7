"""Finds the tables in a match folder."""

import json
from pathlib import Path
from typing import Any

from playstate.errors import Refusal
from playstate.game import Pitch
from playstate.read.files import read_utf8
from playstate.read.vests import find_beside
from playstate.read.vests.folder import holds_fixes

_ENDINGS = (".parquet", ".csv", ".csv.gz", ".tsv", ".csv.bz2", ".csv.xz", ".csv.zip")


def find_table(folder: Path, name: str) -> Path | None:
    files = {file.name.lower(): file for file in folder.iterdir()}
    return next((files[name + end] for end in _ENDINGS if name + end in files), None)


def tracking_in(path: Path, corners: Any = None, periods: Any = None) -> Path | None:
    """A match folder's tracking table. None for a file, and for a folder of GPS files."""
    if not path.is_dir() or corners is not None or periods is not None:
        return None
    if find_beside(path, "corners") or find_beside(path, "periods"):
        return None
    # Vests that were analysed into their own folder are read again: some may have been added.
    if (path / "summary.json").exists() and holds_fixes(path):
        return None
    return find_table(path, "tracking")


def pitch_in(folder: Path) -> Pitch | None:
    summary = folder / "summary.json"
    if not summary.exists():
        return None
    text = read_utf8(summary)
    try:
        size = json.loads(text).get("pitch")
        return size and Pitch(float(size["length"]), float(size["width"]))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Refusal(
            summary, "the file is damaged", "Analyse the match again, or remove this file"
        ) from None
