"""Sets each period's detections beside its truth: JSON by key, and tables by folder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from playstate.core.arrays import within
from playstate.core.errors import Refusal
from playstate.core.labelled import spans
from playstate.folder.layout import find_table
from playstate.read.labels import read_checked
from playstate.refine.events import Events, Key, Pair
from playstate.refine.files import ActionList

# Labels may cover only part of a period, and detections far outside them are not known to be false.
_MARGIN_S = 5.0


@dataclass(frozen=True, eq=False)
class Examples:
    pairs: dict[str, Pair] = field(default_factory=dict)  # by a name for messages
    unpaired: list[Events] = field(default_factory=list)
    without_truth: list[str] = field(default_factory=list)


def pair_lists(truths: Sequence[ActionList], detections: Sequence[ActionList]) -> Examples:
    true_periods: dict[tuple[int | None, str], tuple[ActionList, pl.DataFrame]] = {}
    for index, truth in enumerate(truths):
        for key, rows in truth.periods().items():
            earlier, same = true_periods.setdefault(_place(truth, index, key), (truth, rows))
            if not same.equals(rows):
                cause = f"{key} is also in {earlier.name}, with other events"
                raise Refusal(truth.name, cause, "Give each half's truth once")

    examples, paired = Examples(), set()
    for order, found in enumerate(detections):
        partner = None if found.is_footpass else _partner(order, truths, detections)
        for key, rows in found.periods().items():
            name = f"{found.name}, {'' if found.is_footpass else 'period '}{key}"
            place = _place(found, partner, key)
            if place in true_periods and (pair := _pair(name, *true_periods[place], rows)):
                examples.pairs[name if name not in examples.pairs else f"{name} ({order})"] = pair
                paired.add(place)
            else:
                examples.without_truth.append(name)
    for place, (truth, rows) in true_periods.items():
        if place not in paired and (rows := _checked(truth, rows)).height:
            examples.unpaired.append(_truth(Key.of(rows), rows))
    return examples


def _place(source: ActionList, index: int | None, key: object) -> tuple[int | None, str]:
    return (None, f"half {key}") if source.is_footpass else (index, f"period {key}")


def _partner(order: int, truths: Sequence[ActionList], found: Sequence[ActionList]) -> int | None:
    """The true table in the same folder or one of the same name. In memory, order decides."""
    ours = found[order]
    options = [index for index, truth in enumerate(truths) if not truth.is_footpass]
    remedy = "Put each match's truth and detections in one folder, or in folders of the same name"
    if not options:
        cause = "this is a table, and all the truth is FOOTPASS JSON"
        raise Refusal(ours.name, cause, "Give a match's truth and detections in one format")
    if ours.path is None:
        if order not in options:
            raise Refusal(ours.name, "no true table has its place in the list", "Give one for each")
        return order
    # Truth with detections of its own in its folder is not that of another folder's.
    taken = {_folder(each) for each in found} - {_folder(ours), None}
    options = [index for index in options if _folder(truths[index]) not in taken]
    fits = {index: _closeness(ours.path, truths[index].path) for index in options}
    best = [index for index in options if fits[index] == max(fits.values())]
    if len(best) > 1:
        names = " or ".join(truths[index].name for index in best[:2])
        raise Refusal(ours.name, f"its truth could be {names}", remedy)
    return best[0] if best else None


def _folder(source: ActionList) -> str | None:
    return source.path.parent.resolve().name if source.path else None


def _closeness(ours: Path, theirs: Path | None) -> tuple[bool, int, bool]:
    if theirs is None:
        return False, 0, False
    ours, theirs = (path.parent.resolve() / path.name for path in (ours, theirs))
    shared = len(set(ours.parents) & set(theirs.parents))
    return ours.parent.name == theirs.parent.name, shared, ours.stem == theirs.stem


def _pair(name: str, source: ActionList, truth: pl.DataFrame, found: pl.DataFrame) -> Pair | None:
    truth, found = _checked(source, truth), _checked(source, found)
    if truth.is_empty():
        return None
    times = truth["time"].to_numpy()
    found = found.filter(
        pl.col("time").is_between(times.min() - _MARGIN_S, times.max() + _MARGIN_S)
    )
    if found.is_empty():
        return None
    teams = [sorted(set(rows["team"])) for rows in (truth, found)]
    if len({*teams[0], *teams[1]}) > 2:
        cause = f"its teams are {teams[1]}, and those of {source.name} are {teams[0]}"
        raise Refusal(name, cause, "Name the teams alike in both")
    is_scored = truth["confidence"].n_unique() > 2 and not truth["confidence"].has_nulls()
    if is_scored and found["confidence"].is_null().all() and not _checked_file(source):
        cause = f"it has no scores, and its truth, {source.name}, has"
        raise Refusal(name, cause, "Swap the two, or take the scores out of the truth")
    key = Key.of(pl.concat([truth, found]))
    return _truth(key, truth), key.events(found).in_order()


def _truth(key: Key, rows: pl.DataFrame) -> Events:
    return key.events(rows.unique(["time", "team", "player", "action"])).in_order()


def _checked_file(truth: ActionList) -> Path | None:
    return None if truth.is_footpass else truth.path and find_table(truth.path.parent, "checked")


def _checked(truth: ActionList, rows: pl.DataFrame) -> pl.DataFrame:
    """A reviewed folder says in which spans its actions are complete."""
    checked = _checked_file(truth)
    if not checked:
        return rows
    rows = rows.sort("time")
    complete = spans(read_checked(checked).filter(labels="actions"), rows["period"][0])
    return rows.filter(pl.Series(within(np.asarray(rows["time"]), complete)))
