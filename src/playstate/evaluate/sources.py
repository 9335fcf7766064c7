"""Finds the matches that a truth path and a found path hold, and pairs them by name."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch
from playstate.evaluate.scope import limited_to
from playstate.folder.layout import find_table, is_ours
from playstate.read.options import DEFAULTS, ReadOptions

_SPAN = re.compile(r"(?:([1-9]):)?(\d+(?:\.\d*)?)[-–](\d+(?:\.\d*)?)")
_PERIODS = range(1, 10)


@dataclass(frozen=True)
class Span:
    period: int | None  # None is every period
    start: float
    end: float


def parse_span(text: str) -> Span:
    parts = _SPAN.fullmatch(text.replace(" ", ""))
    if not parts or not float(parts[2]) < float(parts[3]) < math.inf:
        remedy = "Write seconds as START-END or PERIOD:START-END, such as 1:400-640"
        raise Refusal(f"--span {text}", "this is not a span of time", remedy)
    return Span(int(parts[1]) if parts[1] else None, float(parts[2]), float(parts[3]))


def within_spans(truth: LabelledMatch, spans: Sequence[Span]) -> LabelledMatch:
    if not spans:
        return truth
    kept = {
        period: [(span.start, span.end) for span in spans if span.period in (None, period)]
        for period in _PERIODS
    }
    return limited_to(truth, kept)


def pair_paths(
    truth: Path, found: Path, files: Sequence[str], notes: list[str]
) -> dict[str, tuple[Path, Path | None]]:
    """By name, each true match's file or folder and the found one. A match has any of `files`."""
    true_paths, found_paths = _matches(truth, files), _matches(found, files)
    is_one_found = found in found_paths.values()
    if is_one_found and truth in true_paths.values():
        return dict.fromkeys(true_paths, (truth, found))
    if is_one_found:
        true_paths = {n: path for n, path in true_paths.items() if n in found_paths} or true_paths
    check_names(found, list(true_paths), list(found_paths), notes)
    return {name: (path, found_paths.get(name)) for name, path in true_paths.items()}


def check_names(source: Path, true: list[str], found: list[str], notes: list[str]) -> None:
    """A true match with no result is still scored, as leaving it out would flatter."""
    if not true or (found and not set(true) & set(found)):
        cause = f"none of its matches ({_listed(found)}) is in the truth ({_listed(true)})"
        raise Refusal(source, cause, "Give each match the same name on both sides")
    if lacking := [name for name in true if name not in found]:
        notes.append(f"Nothing was found for {_listed(lacking)}, so all there counts as missed.")
    if extra := [name for name in found if name not in true]:
        notes.append(f"Not scored, for lack of truth: {_listed(extra)}.")


def table_in(path: Path | None, name: str) -> Path | None:
    return find_table(path, name) if path and path.is_dir() else None


def options_for(path: Path | None, given: ReadOptions) -> ReadOptions:
    """What playstate wrote is UTF-8, whatever the other side's files are."""
    return DEFAULTS if path and is_ours(path) else given


def _matches(path: Path, files: Sequence[str]) -> dict[str, Path]:
    remedy = "Give a table, a match folder or a folder of match folders"
    if not path.exists():
        raise Refusal(path, "there is no such file or folder", remedy)
    if not path.is_dir():
        return {path.stem: path}
    if any(table_in(path, name) for name in files):
        return {path.resolve().name: path}
    folders = {
        folder.name: folder
        for folder in sorted(path.glob("[!.]*"))
        if any(table_in(folder, name) for name in files)
    }
    if not folders:
        raise Refusal(path, f"neither it nor a folder in it holds {files[0]}.csv", remedy)
    return folders


def _listed(names: list[str]) -> str:
    return (
        ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "") or "none"
    )
