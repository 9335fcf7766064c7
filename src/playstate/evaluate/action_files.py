"""`evaluate actions`, from files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from playstate.core import tables
from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match
from playstate.evaluate.actions import compare_actions, score_actions
from playstate.evaluate.names import doubts, named_as_in
from playstate.evaluate.ratios import Figures
from playstate.evaluate.sources import (
    Span,
    check_names,
    options_for,
    pair_paths,
    table_in,
    within_spans,
)
from playstate.evaluate.tolerance import TOLERANCE_S
from playstate.read.labels import read_actions, read_checked
from playstate.read.labels.footpass import read_footpass
from playstate.read.options import DEFAULTS, ReadOptions

_BOTH_TEAMS_PLAY = 15  # in this many actions


@dataclass(frozen=True, eq=False)
class _Case:
    truth: LabelledMatch
    actions: pl.DataFrame
    candidates: pl.DataFrame | None = None


def evaluate_actions(
    truth: Path,
    found: Path,
    spans: Sequence[Span] = (),
    tolerance_s: float = TOLERANCE_S,
    options: ReadOptions = DEFAULTS,
) -> Figures:
    """Each path is a table, a match folder, a folder of them, or FOOTPASS JSON."""
    if not 0 <= tolerance_s < float("inf"):
        raise Refusal("--tolerance", f"{tolerance_s} is no tolerance", "Give 0 or more seconds")
    is_json = [path.suffix.lower() == ".json" for path in (truth, found)]
    if any(is_json) and not all(is_json):
        cause = "FOOTPASS JSON names sides and frames, where a table names teams and seconds"
        raise Refusal(truth if is_json[0] else found, cause, "Give both paths in one format")
    notes: list[str] = []
    cases = list(
        _footpass_cases(truth, found, notes)
        if all(is_json)
        else _table_cases(truth, found, options, notes)
    )
    # Recall with candidates is pooled over all the matches or over none.
    no_candidates = (
        tables.ACTIONS.to_frame() if any(c.candidates is not None for c in cases) else None
    )
    comparisons = [
        compare_actions(
            within_spans(case.truth, spans),
            case.actions,
            no_candidates if case.candidates is None else case.candidates,
            tolerance_s,
        )
        for case in cases
    ]
    if all(comparison.tables["classes"].is_empty() for comparison in comparisons):
        cause = "no action, true or found, lies in the time that is scored"
        raise Refusal(truth, cause, "Check the labels, checked.csv and any --span")
    notes += dict.fromkeys(note for case in cases for note in _doubts(case))
    return score_actions(comparisons) | {"tolerance_s": tolerance_s, "notes": notes}


def _footpass_cases(truth: Path, found: Path, notes: list[str]) -> Iterator[_Case]:
    true, guessed = read_footpass(truth), read_footpass(found)
    check_names(found, list(true), list(guessed), notes)
    for name, actions in true.items():
        yield _Case(_labels(name, actions), guessed.get(name, tables.ACTIONS.to_frame()))


def _table_cases(
    truth: Path, found: Path, options: ReadOptions, notes: list[str]
) -> Iterator[_Case]:
    for name, (labels, result) in pair_paths(truth, found, ["actions"], notes).items():
        ours, theirs = options_for(labels, options), options_for(result, options)
        true, actions = _actions(labels, ours), _actions(result, theirs, as_written=True)
        checked = candidates = None
        if path := table_in(labels, "checked"):
            checked = read_checked(path, options=ours)
        if path := table_in(result, "candidates"):
            candidates = named_as_in(true, _actions(path, theirs, as_written=True), like=actions)
        yield _Case(_labels(name, true, checked), named_as_in(true, actions), candidates)


def _actions(path: Path | None, options: ReadOptions, as_written: bool = False) -> pl.DataFrame:
    """A result is read as written: a repeat is a false positive, and ties go by file order."""
    if path is None:
        return tables.ACTIONS.to_frame()
    return read_actions(table_in(path, "actions") or path, options=options, as_written=as_written)


def _labels(name: str, actions: pl.DataFrame, checked: pl.DataFrame | None = None) -> LabelledMatch:
    return LabelledMatch(name, Match(name, (), (), ()), actions=actions, checked=checked)


def _doubts(case: _Case) -> Iterator[str]:
    """What would make a figure mean less than it seems to."""
    true, found = case.truth.actions, case.actions
    if true is None or true.is_empty() or found.is_empty():
        return
    name = case.truth.name
    yield from doubts(name, true, found, ("period", "team", "player"))
    if true["team"].n_unique() == 1 < found["team"].n_unique() and true.height >= _BOTH_TEAMS_PLAY:
        yield f"{name}: the truth has only one team, so all that the other did counts as false."
    if (found["confidence"] > 1).any():
        yield f"{name}: some confidences are over 1, and the thresholds are meant for 0 to 1."
    if any(table.filter(action="drive")["end"].has_nulls() for table in (true, found)):
        yield "For IoU, a drive with no end is taken to last until that player's next action."
