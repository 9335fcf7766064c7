"""Every measure of actions, from tables in memory."""

from collections.abc import Sequence

import polars as pl

from playstate.core import tables
from playstate.core.labelled import LabelledMatch
from playstate.evaluate import tubes
from playstate.evaluate.footpass import pair_as_footpass
from playstate.evaluate.ratios import Figures, tally
from playstate.evaluate.scope import Comparison, Tables, checked_rows, per_match_and_pooled
from playstate.evaluate.tolerance import (
    TOLERANCE_S,
    pair_actions,
    pair_kicks,
    score_classes,
    score_suggestions,
)

_COLUMNS = ("period", "time", "start", "end", "team", "player", "action", "confidence")


def compare_actions(
    truth: LabelledMatch,
    actions: pl.DataFrame,
    candidates: pl.DataFrame | None = None,
    tolerance_s: float = TOLERANCE_S,
) -> Comparison:
    """Tables have the columns of `tables.ACTIONS`. Only the truth's checked spans count."""
    labels = tables.ACTIONS.to_frame() if truth.actions is None else truth.actions
    true, found = labels.select(_COLUMNS), actions.select(_COLUMNS)
    pairs = {
        "classes": pair_actions(true, found, tolerance_s),
        "kicks": pair_kicks(true, found, tolerance_s),
        "footpass": pair_as_footpass(true, found),
        "working_point": tubes.pair_tubes(true, found, tubes.WORKING_OVERLAP, tubes.WORKING_SCORE),
        **{f"iou {least}": tubes.pair_tubes(true, found, least) for least in tubes.OVERLAPS},
    }
    if candidates is not None:
        offered = pl.concat([found, candidates.select(_COLUMNS)])
        pairs["same_class"] = pair_actions(true, offered, tolerance_s)
        pairs["any_class"] = pair_actions(true, offered, tolerance_s, same_class=False)
    checked = {kind: checked_rows(rows, truth, "actions") for kind, rows in pairs.items()}
    return Comparison(truth.name, checked)


def score_actions(comparisons: Sequence[Comparison]) -> Figures:
    """`pooled` and `matches`, laid out as docs/reference/evaluation.md says."""
    return per_match_and_pooled(comparisons, _score)


def _score(pairs: Tables) -> Figures:
    offers = [kind for kind in ("same_class", "any_class") if kind in pairs]
    return {
        "tolerance": score_classes(pairs["classes"]) | {"kicks": tally(pairs["kicks"])},
        "suggestions": {kind: score_suggestions(pairs[kind]) for kind in offers} or None,
        "average_precision": {
            str(least): tubes.score_average_precision(pairs[f"iou {least}"])
            for least in tubes.OVERLAPS
        },
        "working_point": tubes.score_working_point(pairs["working_point"]),
        "footpass": score_classes(pairs["footpass"]),
    }
