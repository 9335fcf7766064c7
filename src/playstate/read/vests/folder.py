"""A folder of vest files, with perhaps corners.csv, periods.csv and roster.csv beside them."""

import os
import re
from contextlib import suppress
from pathlib import Path

from playstate.core.errors import Refusal
from playstate.core.limits import MOST_PLAYERS, MOST_ROWS
from playstate.folder.layout import TABLES, has_summary
from playstate.read.options import ReadOptions
from playstate.read.tracking.long_table import open_tracking
from playstate.read.tracking.samples import NO_TEAM
from playstate.read.vests.fixes import (
    Fixes,
    file_label,
    find_position,
    is_table_file,
    player_in,
    read_fixes,
)

_BESIDE = ("corners", "periods", "roster", "thresholds")
_FROM_ZERO_S = 60


def find_beside(folder: Path, name: str) -> Path | None:
    return next((p for p in _tables(folder) if file_label(p.name).lower() == name), None)


def read_folder(
    folder: Path, given: list[Path], options: ReadOptions, by_period: bool
) -> tuple[list[Fixes], list[str]]:
    """The vest files, and notes on other tables. `home/` and `away/` hold a team each."""
    teams, renames = _possible_vests(folder), options.renames
    others = {os.path.realpath(path) for path in given}
    paths = [path for path in teams if os.path.realpath(path) not in others]
    if not paths and has_summary(folder):
        cause = "this folder holds a result, and no GPS files"
        raise Refusal(folder, cause, "Name the match's tracking file")
    if len(paths) > MOST_PLAYERS:
        raise Refusal(folder, f"it holds over {MOST_PLAYERS} tables", "Give one match at a time")
    files: list[Fixes] = []
    skipped, copies, unnamed = [], [], []
    # Of a file and its copy, the one with the shorter name is kept.
    for path in sorted(paths, key=lambda path: len(path.name)):
        table = open_tracking(path, options)
        if not find_position(table, renames):
            skipped.append(path.name)
            continue
        fixes = read_fixes(table, renames, by_period, teams[path])
        if any(map(fixes.is_copy_of, files)):
            copies.append(path.name)
            continue
        files.append(fixes)
        if not player_in(table):
            unnamed.append(len(files) - 1)
        if sum(file.rows.height for file in files) > MOST_ROWS:
            raise Refusal(
                folder, f"it holds over {MOST_ROWS:,} samples", "Give one match at a time"
            )
    if not files:
        cause = "this is a folder, and no table in it has latitude and longitude"
        raise Refusal(folder, cause, "Name the tracking file, or a folder of GPS files")
    _refuse_stopwatches(files)
    labels = [file_label(files[at].source) for at in unnamed]
    for at, label, short in zip(unnamed, labels, _without_shared_words(labels), strict=True):
        files[at] = files[at].renamed(label, short)
    reasons = {"hold no positions": skipped, "are copies of other files": copies}
    return files, [
        f"Skipped, as they {why}: {', '.join(sorted(names))}."
        for why, names in reasons.items()
        if names
    ]


def holds_fixes(folder: Path) -> bool:
    """Whether a table in it has positions, and is neither a result nor a list of events."""
    for path in _possible_vests(folder):
        with suppress(Refusal):
            table = open_tracking(path)
            if find_position(table, {}) and not table.find(["action", "restart"]):
                return True
    return False


def _possible_vests(folder: Path) -> dict[Path, str]:
    """With the team that each one's place says."""
    sides = [path for path in sorted(folder.iterdir()) if path.name.lower() in ("home", "away")]
    teams = dict.fromkeys(_tables(folder), NO_TEAM)
    teams |= {path: side.name.lower() for side in sides if side.is_dir() for path in _tables(side)}
    not_vests = (*_BESIDE, *TABLES) if has_summary(folder) else _BESIDE
    return {p: team for p, team in teams.items() if file_label(p.name).lower() not in not_vests}


def _tables(folder: Path) -> list[Path]:
    return sorted(filter(is_table_file, folder.iterdir()))


def _without_shared_words(labels: list[str]) -> list[str]:
    """What tells file names apart: 7 and 10, of `match_7_raw` and `match_10_raw`."""
    words = [re.split(r"([\s_-]+)", label) for label in labels]
    for end in (0, -1):
        while all(len(parts) > 1 for parts in words) and len({parts[end] for parts in words}) == 1:
            if len(set(labels)) == 1:
                return labels
            for parts in words:
                del parts[end]
    return ["".join(parts) for parts in words]


def _refuse_stopwatches(files: list[Fixes]) -> None:
    """Units that count from when each was switched on cannot be put on one clock."""
    spans = [
        file.rows["clock"].drop_nulls().sort()[[0, -1]]
        for file in files
        if "clock" in file.rows and file.rows["clock"].count() and not file.rows["day"].count()
    ]
    ends = [last for first, last in spans if first < _FROM_ZERO_S and last < 12 * 3600]
    if len(ends) > 1 and max(ends) - min(ends) > 1:
        raise Refusal(
            files[0].source,
            "each file counts time from its own start, so they cannot be lined up",
            "Export the time of day, or cut all the files to the same period",
        )
