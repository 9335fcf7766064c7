"""Actions that are right when the same player did them at nearly the same time."""

import polars as pl

from playstate.core.game import ACTIONS, KICKS
from playstate.evaluate.pairing import IS_FOUND, IS_TRUE, offset, pair_up, true_or_found
from playstate.evaluate.ratios import Figures, Ratio, estimate, mean_of_known, tally

TOLERANCE_S = 1.0
SAME_PLAYER = ("period", "team", "player")


def pair_actions(
    truth: pl.DataFrame,
    found: pl.DataFrame,
    tolerance_s: float = TOLERANCE_S,
    *,
    same_class: bool = True,
) -> pl.DataFrame:
    """Pairs the closest in time first."""
    gap = offset("time").abs()
    same = (*SAME_PLAYER, "action") if same_class else SAME_PLAYER
    return pair_up(truth, found, same=same, allowed=gap <= tolerance_s, cost=[gap])


def pair_kicks(
    truth: pl.DataFrame, found: pl.DataFrame, tolerance_s: float = TOLERANCE_S
) -> pl.DataFrame:
    """Any kind of kick may stand for any other. `true_row` and `found_row` count only kicks."""
    is_kick = pl.col("action").is_in(KICKS)
    return pair_actions(truth.filter(is_kick), found.filter(is_kick), tolerance_s, same_class=False)


def score_classes(pairs: pl.DataFrame) -> Figures:
    """Of pairs within a class. Macro F1 leaves out classes that are neither true nor found."""
    classes = {name: tally(pairs.filter(true_or_found("action") == name)) for name in ACTIONS}
    macro_f1 = mean_of_known([figures["f1"] for figures in classes.values()])
    return {"classes": classes, "micro": tally(pairs), "macro_f1": macro_f1}


def score_suggestions(pairs: pl.DataFrame) -> Figures:
    """What a reviewer is offered, and at what cost."""
    ratios = {
        "recall": Ratio(IS_TRUE & IS_FOUND, IS_TRUE),
        "per_true_action": Ratio(IS_FOUND, IS_TRUE, is_share=False),
    }
    return estimate(pairs, ratios)
