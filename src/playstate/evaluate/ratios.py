"""Measures that are one sum over another, with 95% intervals from a block bootstrap."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Floats
from playstate.evaluate.pairing import IS_FOUND, IS_PAIRED, IS_TRUE

Figures = dict[str, Any]  # plain JSON values

# Errors come in runs, so stretches of play are drawn, not single frames or events.
BLOCK_S = 60
FEWEST_MATCHES_TO_DRAW_WHOLE = 10
RESAMPLES = 2000
Z_95 = 1.96


@dataclass(frozen=True, eq=False)
class Ratio:
    top: pl.Expr
    bottom: pl.Expr
    is_share: bool = True


def estimate(rows: pl.DataFrame, ratios: dict[str, Ratio]) -> Figures:
    """Each ratio, None where it has nothing to count, and their `intervals`."""
    blocks = (
        with_blocks(rows)
        .group_by("block")
        .agg(
            term.cast(pl.Float64).sum().alias(f"{name} {side}")
            for name, ratio in ratios.items()
            for side, term in (("top", ratio.top), ("bottom", ratio.bottom))
        )
        .sort("block")
    )
    draws = draw_blocks(blocks.height)
    values: Figures = {}
    intervals: Figures = {}
    for name, ratio in ratios.items():
        top, bottom = blocks[f"{name} top"].to_numpy(), blocks[f"{name} bottom"].to_numpy()
        values[name] = value = share(top.sum(), bottom.sum())
        counted = np.count_nonzero(bottom)
        if counted < 2:
            intervals[name] = None
        elif ratio.is_share and value in (0, 1):
            # Every draw of a faultless sample is faultless. Wilson's bound owns up to its size.
            doubt = Z_95**2 / (counted + Z_95**2)
            intervals[name] = [1 - doubt, 1.0] if value else [0.0, doubt]
        else:
            with np.errstate(invalid="ignore", divide="ignore"):
                intervals[name] = middle_95(draws @ top / (draws @ bottom))
    return {**values, "intervals": intervals}


def tally(
    pairs: pl.DataFrame,
    true: pl.Expr = IS_TRUE,
    found: pl.Expr = IS_FOUND,
    right: pl.Expr = IS_PAIRED,
) -> Figures:
    """Counts, precision, recall and F1 of the rows from `pair_up`."""
    true, found, right = (flag.cast(pl.Int64).fill_null(0) for flag in (true, found, right))
    counts = pairs.select(
        true=true.sum(),
        found=found.sum(),
        true_positives=right.sum(),
        false_positives=(found - right).sum(),
        missed=(true - right).sum(),
    )
    ratios = {
        "precision": Ratio(right, found),
        "recall": Ratio(right, true),
        "f1": Ratio(2 * right, true + found),
    }
    return counts.row(0, named=True) | estimate(pairs, ratios)


def with_blocks(rows: pl.DataFrame) -> pl.DataFrame:
    """Numbers each row's `block` from 0, by its `period`, its `time` and any `match`."""
    keys = [pl.col("period"), pl.col("time") // BLOCK_S]
    if "match" in rows.columns:
        is_many = rows["match"].n_unique() >= FEWEST_MATCHES_TO_DRAW_WHOLE
        keys = [pl.col("match")] if is_many else [pl.col("match"), *keys]
    return rows.with_columns(block=pl.struct(keys).rank("dense") - 1)


def draw_blocks(blocks: int) -> Floats:
    """How often each block is drawn in each resample: the same every time."""
    if not blocks:
        return np.zeros((RESAMPLES, 0))
    chances = np.full(blocks, 1 / blocks)
    return np.random.default_rng(0).multinomial(blocks, chances, RESAMPLES).astype(float)


def middle_95(resampled: Floats) -> list[float]:
    return np.percentile(resampled[np.isfinite(resampled)], [2.5, 97.5]).tolist()


def share(top: float, bottom: float) -> float | None:
    return float(top / bottom) if bottom else None


def mean_of_known(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return share(sum(known), len(known))
