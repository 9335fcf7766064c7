"""Refines a list of actions period by period, and says what was done to each row."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.files import UTF_8
from playstate.models.file import Model
from playstate.read.labels.footpass import RATE_HZ
from playstate.read.options import ReadOptions
from playstate.refine.edits import EDITS, NO_SOURCE, RETIMED, trace
from playstate.refine.events import Key
from playstate.refine.files import ActionList, read_list, write_list
from playstate.refine.model import Refiner, load_refiner
from playstate.refine.paths import LONGEST_LINK_FRAMES

_LEAST_CANDIDATE_CHANCE = 0.03
_USUAL_DRIVE_S = 1.5
_ADDED = {"edit": pl.String, "in_account": pl.Boolean}


@dataclass(frozen=True, eq=False)
class Refined:
    """Tables with the columns of actions.csv, any others that the detections had, and `edit`."""

    actions: pl.DataFrame  # the best play-by-play
    candidates: pl.DataFrame  # the less likely actions, for review
    source: ActionList

    def write(self, path: str | Path, *, candidates: bool = False) -> None:
        """In the format that was read. With `candidates`, a table says which are `in_account`."""
        rows = self.actions
        if candidates:
            rows = pl.concat(
                [rows.with_columns(in_account=True), self.candidates.with_columns(in_account=False)]
            ).sort("period", "time", maintain_order=True)
        write_list(rows, Path(path).expanduser(), self.source)


def refine_actions(detections: Any, model: Model | str | Path, *, encoding: str = UTF_8) -> Refined:
    """Keeps, drops, relabels, reassigns and retimes detections, and inserts what they imply.

    Args:
        detections: FOOTPASS JSON, an actions table (a path, pandas or Polars) or a match folder.
        model: A refiner that was trained on the same detector's output, or its path.
        encoding: That of a CSV file.

    Raises:
        Refusal: The detections or the model cannot be used.
    """
    refiner = load_refiner(model)
    source = read_list(detections, ReadOptions(encoding=encoding), as_written=True)
    refiner.detector.check_scale(source.name, source.rows["confidence"].drop_nulls().to_numpy())
    schema = source.rows.drop(_ADDED, strict=False).schema | _ADDED
    periods = [_refined(rows, refiner) for rows in source.periods().values()]
    rows = pl.concat([pl.DataFrame(schema=schema), *periods], how="diagonal")
    if not source.is_footpass:
        rows = rows.sort("period", maintain_order=True)
    best, others = (rows.filter(in_account=kept).drop("in_account") for kept in (True, False))
    return Refined(best, others.filter(pl.col("confidence") >= _LEAST_CANDIDATE_CHANCE), source)


def _refined(rows: pl.DataFrame, refiner: Refiner) -> pl.DataFrame:
    """One period's events. A kept or retimed row still has its other cells."""
    rows = rows.drop(_ADDED, strict=False).sort("time", "action", maintain_order=True)
    key = Key.of(rows)
    written = key.events(rows)
    events = refiner.events(written)
    is_best = refiner.calibration.best_play_by_play(events)
    edit, source = trace(events, is_best, written, refiner.detector.on_time(written))

    table = key.table(events)
    is_unmoved = (source != NO_SOURCE) & (events.frame == written.frame[source])
    time = np.where(is_unmoved, rows["time"].to_numpy()[source], table["time"].to_numpy().round(6))
    # Taking off the detector's delay must not pass the clock's zero.
    time = time.clip(min(key.origin_s, 0))
    carried = rows.select(pl.all().gather(pl.Series(source).set(pl.Series(edit > RETIMED), None)))
    return carried.with_columns(
        *table.select("team", "player", "action", pl.col("confidence").round(3)),
        *(pl.lit(rows[name][0], rows.schema[name]).alias(name) for name in _of_period(rows)),
        time=time,
        start=time,
        edit=pl.Series(EDITS).gather(edit),
        in_account=is_best,
    ).with_columns(end=_end())


def _of_period(rows: pl.DataFrame) -> list[str]:
    """The columns that say where all the rows are from, such as the period or a match's id."""
    own = [name for name in rows.columns if name not in tables.ACTIONS]
    alike = [n for n in own if not rows.schema[n].is_nested() and rows[n].n_unique() == 1]
    return ["period", *alike]


def _end() -> pl.Expr:
    """A drive lasts until the play-by-play's next action, if that is its player's or comes soon."""
    time = pl.col("time")

    def following(name: str) -> pl.Expr:
        return pl.when("in_account").then(name).shift(-1).backward_fill()

    is_own = following("team").eq_missing(pl.col("team")) & (
        following("player").eq_missing(pl.col("player"))
    )
    reach_s = LONGEST_LINK_FRAMES / RATE_HZ * pl.when(is_own).then(3).otherwise(1)
    is_next = following("time") - time <= reach_s
    end = pl.when(is_next).then(following("time")).otherwise((time + _USUAL_DRIVE_S).round(6))
    return pl.when(pl.col("action") == "drive").then(end).otherwise(time)
