"""Pairs true events with found ones, each used once. Measures differ only in what may pair."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from playstate.core.arrays import Bools

IS_TRUE = pl.col("true_row").is_not_null()
IS_FOUND = pl.col("found_row").is_not_null()
IS_PAIRED = IS_TRUE & IS_FOUND

# Times are decimals, so a value that is exactly on a limit must not fall either side by chance.
DECIMALS = 6


def true_or_found(column: str) -> pl.Expr:
    return pl.when(IS_TRUE).then(f"true_{column}").otherwise(f"found_{column}").alias(column)


def offset(column: str) -> pl.Expr:
    """Positive where the found event is late."""
    return (pl.col(f"found_{column}") - pl.col(f"true_{column}")).round(DECIMALS)


def overlap() -> pl.Expr:
    """Intersection over union of the two events' `start` to `end`."""
    starts, ends = ("true_start", "found_start"), ("true_end", "found_end")
    shared = pl.min_horizontal(ends) - pl.max_horizontal(starts)
    spanned = pl.max_horizontal(ends) - pl.min_horizontal(starts)
    return (shared / spanned).fill_nan(0).round(DECIMALS)


def pair_up(
    truth: pl.DataFrame,
    found: pl.DataFrame,
    *,
    same: Sequence[str],
    allowed: pl.Expr,
    cost: Sequence[pl.Expr],
) -> pl.DataFrame:
    """A row for each true event and for each found event that is left over.

    Events that agree in the `same` columns and are `allowed` pair up, lowest `cost` first.
    Columns are prefixed `true_` and `found_`, and are null on the side that is lacking;
    `true_row` and `found_row` index the inputs. `period` and `time` place the row.
    """
    truth, found = _prefixed(truth, "true_"), _prefixed(found, "found_")
    options = (
        truth.lazy()
        .join(
            found.lazy(),
            left_on=[f"true_{column}" for column in same],
            right_on=[f"found_{column}" for column in same],
            coalesce=False,
        )
        .filter(allowed)
        .sort(*cost, "true_row", "found_row")
        .select("true_row", "found_row")
        .collect()
    )
    partners: list[int | None] = [None] * truth.height
    taken = set()
    for true_row, found_row in options.iter_rows():
        if partners[true_row] is None and found_row not in taken:
            partners[true_row] = found_row
            taken.add(found_row)
    return (
        truth.with_columns(found_row=pl.Series(partners, dtype=found["found_row"].dtype))
        .join(found, on="found_row", how="full", coalesce=True)
        .with_columns(true_or_found("period"), true_or_found("time"))
        .sort("period", "time", "true_row", "found_row")
    )


def found_is_right(pairs: pl.DataFrame) -> Bools:
    """For each row of the found table, in its order, whether it has a true partner."""
    return np.asarray(pairs.filter(IS_FOUND).sort("found_row").select(IS_TRUE).to_series())


def _prefixed(table: pl.DataFrame, prefix: str) -> pl.DataFrame:
    return table.with_row_index("row").select(pl.all().name.prefix(prefix))
