"""Lang's second and third evaluations: whole stoppages, and how far off their ends are."""

from itertools import pairwise

import polars as pl

from playstate.core.game import RESTARTS
from playstate.evaluate.pairing import DECIMALS, IS_PAIRED, offset, overlap, pair_up, true_or_found
from playstate.evaluate.ratios import Figures, Ratio, estimate, tally

SHORTEST_S = 2.0
LEAST_OVERLAP = 0.5
CLOSE_S = 2.0
LENGTHS_S = (SHORTEST_S, 10, 20, 40, float("inf"))


def pair_stoppages(truth: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """Stoppages longer than 2 s, paired at an IoU of at least 0.5. `time` is their middle.

    `true_row` and `found_row` count only these longer stoppages.
    """
    return pair_up(
        long_stoppages(truth),
        long_stoppages(found),
        same=["period"],
        allowed=overlap() >= LEAST_OVERLAP,
        cost=[-overlap()],
    )


def long_stoppages(stoppages: pl.DataFrame) -> pl.DataFrame:
    start, end = pl.col("start"), pl.col("end")
    measured = stoppages.with_columns(time=(start + end) / 2, length=(end - start).round(DECIMALS))
    return measured.filter(pl.col("length") > SHORTEST_S)


def score_stoppages(pairs: pl.DataFrame) -> Figures:
    """A pair counts under its true length and restart, and a false stoppage under its own."""
    length, restart = true_or_found("length"), true_or_found("restart").fill_null("unknown")
    by_length = {
        _length_name(low, high): pairs.filter(length.is_between(low, high, closed="right"))
        for low, high in pairwise(LENGTHS_S)
    }
    by_restart = {name: pairs.filter(restart == name) for name in (*RESTARTS, "unknown")}
    return tally(pairs) | {
        "by_length": {name: tally(rows) for name, rows in by_length.items() if rows.height},
        "by_restart": {name: tally(rows) for name, rows in by_restart.items() if rows.height},
    }


def score_offsets(pairs: pl.DataFrame) -> Figures:
    """Found less true time, of the paired stoppages."""
    paired = pairs.filter(IS_PAIRED)
    figures = {}
    for edge in ("start", "end"):
        late = offset(edge)
        spread = paired.select(
            paired=pl.len(),
            mean_s=late.mean(),
            median_s=late.median(),
            deviation_s=late.std(),
            mean_absolute_s=late.abs().mean(),
        )
        close = {"within_2s": Ratio(late.abs() <= CLOSE_S, IS_PAIRED)}
        figures[edge] = spread.row(0, named=True) | estimate(paired, close)
    return figures


def score_restarts(pairs: pl.DataFrame) -> Figures:
    """Of the paired stoppages whose labels say. No answer is a wrong answer."""
    figures = {}
    for name, columns in (("type", ["restart"]), ("team", ["team"]), ("taker", ["team", "player"])):
        labelled = pairs.filter(IS_PAIRED).drop_nulls([f"true_{column}" for column in columns])
        right = pl.all_horizontal(
            pl.col(f"true_{column}").eq_missing(pl.col(f"found_{column}")) for column in columns
        )
        accuracy = estimate(labelled, {"accuracy": Ratio(right, IS_PAIRED)})
        figures[name] = {"labelled": labelled.height} | accuracy
    return figures


def _length_name(low: float, high: float) -> str:
    return f"over {low:g} s" if high == float("inf") else f"{low:g} to {high:g} s"
