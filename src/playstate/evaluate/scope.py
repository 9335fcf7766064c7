"""Which part of a match is scored, and how the parts are put together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from playstate.core.labelled import LabelledMatch, Labels
from playstate.evaluate.ratios import Figures
from playstate.read.labels.tables import CHECKED


@dataclass(frozen=True, eq=False)
class Comparison:
    """A match, or one fold of it, set beside its truth. Folds of a match share its name."""

    name: str
    tables: dict[str, pl.DataFrame]  # each has a `period` and a `time`


Tables = dict[str, pl.DataFrame]


def checked_rows(rows: pl.DataFrame, truth: LabelledMatch, labels: Labels) -> pl.DataFrame:
    """Pairs are made first and cut afterwards, so that an edge never parts a right pair."""
    rows = rows.sort("period", "time", maintain_order=True)
    periods, times = rows["period"].to_numpy(), rows["time"].to_numpy()
    keep = np.zeros(rows.height, bool)
    for period in np.unique(periods).tolist():
        keep[periods == period] = truth.is_checked(labels, period, times[periods == period])
    return rows.filter(pl.Series(keep))


def limited_to(truth: LabelledMatch, kept: dict[int, list[tuple[float, float]]]) -> LabelledMatch:
    """The same truth, counting only inside each period's `kept` spans."""
    parts = [truth.checked_only(period, spans).checked for period, spans in kept.items()]
    rows = [row for part in parts if part is not None for row in part.rows()]
    return replace(truth, checked=pl.DataFrame(rows, schema=CHECKED, orient="row"))


def pool(comparisons: Iterable[Comparison]) -> Tables:
    """Each kind of table, of all the comparisons, with the `match` that each row is from."""
    parts: dict[str, list[pl.DataFrame]] = {}
    for comparison in comparisons:
        for kind, table in comparison.tables.items():
            parts.setdefault(kind, []).append(table.with_columns(match=pl.lit(comparison.name)))
    return {kind: pl.concat(tables, how="diagonal_relaxed") for kind, tables in parts.items()}


def per_match_and_pooled(
    comparisons: Sequence[Comparison], score: Callable[[Tables], Figures]
) -> Figures:
    names = list(dict.fromkeys(comparison.name for comparison in comparisons))
    matches = {name: score(pool(c for c in comparisons if c.name == name)) for name in names}
    pooled = matches[names[0]] if len(names) == 1 else score(pool(comparisons))
    return {"pooled": pooled, "matches": matches}
