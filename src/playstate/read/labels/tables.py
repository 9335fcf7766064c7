"""Stoppages, actions, checked spans and status, from files or tables."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.game import ACTIONS, RESTARTS
from playstate.core.limits import LONGEST_PERIOD_S, MOST_PERIODS
from playstate.core.tables import ACTIONS as ACTION_COLUMNS
from playstate.core.tables import STOPPAGES as STOPPAGE_COLUMNS
from playstate.read.clock import is_on_match_clock, nominal_start
from playstate.read.names import refuse_a_third_team
from playstate.read.options import DEFAULTS, ReadOptions
from playstate.read.tabular.cells import to_numbers
from playstate.read.tabular.columns import column_name
from playstate.read.tabular.table import read_table, source_name

TIMES = ("time", "start", "end")
LABELS = ("stoppages", "actions")
CHECKED = pl.Schema(
    {"labels": pl.String, "period": pl.Int64, "start": pl.Float64, "end": pl.Float64}
)
_SPELLINGS = {"kickoff": "kick_off", "throwin": "throw_in", "corner_kick": "corner"}
_SPELLINGS |= {"freekick": "free_kick", "goalkick": "goal_kick", "penalty_kick": "penalty"}
_SCORE = re.compile(r"(confidence_?|detection_?)?score|conf|prob(ability)?")
_GOALS = r"^\s*\d+ ?[-:\u2013] ?\d+\s*$"  # a score of 2-1 is the match's


def read_stoppages(source: Any, *, options: ReadOptions = DEFAULTS) -> pl.DataFrame:
    """Every column of tables.STOPPAGES, in order of time."""
    table = _read(source, ("period", "start", "end"), STOPPAGE_COLUMNS, options)
    return _in_order(_with_words(source, table, "restart", RESTARTS), "start")


def read_actions(
    source: Any, *, options: ReadOptions = DEFAULTS, as_written: bool = False
) -> pl.DataFrame:
    """Every column of tables.ACTIONS, in order of time.

    `as_written` keeps the rows' order and repeats, which count when a detector is scored, and
    takes its confidence from a column such as `score`.
    """
    required = ("period", "time", "team", "player", "action")
    table = _read(source, required, ACTION_COLUMNS, options, ("team", "player"), as_written)
    table = _with_words(source, table, "action", ACTIONS)
    # A drive that ends at once comes before the action that ends it.
    return table if as_written else _in_order(table, "time", pl.col("action") != "drive")


def read_checked(source: Any, *, options: ReadOptions = DEFAULTS) -> pl.DataFrame:
    """`labels, period, start, end`: the spans in which stoppages or actions are complete."""
    table = _read(source, CHECKED.names(), CHECKED, options)
    return _in_order(_with_words(source, table, "labels", LABELS), "start")


def read_status(source: Any, *, options: ReadOptions = DEFAULTS) -> pl.DataFrame:
    """`period, time, in_play, probability`; in_play is null where it is unknown."""
    numbers = dict.fromkeys(("time", "in_play", "probability"), pl.Float64)
    schema = pl.Schema({"period": pl.Int64, **numbers})
    table = _read(source, ("period", "time", "in_play"), schema, options, ("in_play",))
    _refuse_any(source, table, ~pl.col("in_play").is_in([0.0, 1.0]), "in_play is not true or false")
    return _in_order(table.cast({"in_play": pl.Boolean}), "time")


def _read(
    source: Any,
    required: Sequence[str],
    schema: pl.Schema,
    options: ReadOptions,
    may_be_empty: Collection[str] = (),
    is_scored: bool = False,
) -> pl.DataFrame:
    optional = [name for name in schema if name not in required]
    table = read_table(source, required, optional, encoding=options.encoding, keep_others=is_scored)
    scores = [column for column in table if _is_score(column)] if is_scored else []
    if scores and not ("confidence" in table and table["confidence"].count()):
        table = table.with_columns(confidence=to_numbers(source_name(source), scores[0]))
    absent = {name: pl.lit(None, kind) for name, kind in schema.items() if name not in table}
    table = table.with_columns(**absent).select(schema.names()).fill_nan(None)
    for name in required:
        if name not in may_be_empty:
            _refuse_any(source, table, pl.col(name).is_null(), f"{name} is empty")
    if "end" in schema:
        _refuse_any(source, table, pl.col("end") < pl.col("start"), "end is before start")
    if "team" in schema:
        folded = pl.col("team").str.to_lowercase()
        named = pl.when(folded.is_in(["home", "away"])).then(folded).otherwise("team")
        table = table.with_columns(team=named)
        refuse_a_third_team(source_name(source), table["team"].drop_nulls().unique())
    time = "time" if "time" in schema else "start"
    misnumbered = ~pl.col("period").is_between(1, MOST_PERIODS)
    _refuse_any(source, table, misnumbered, f"period is not 1 to {MOST_PERIODS}")
    if "labels" not in schema:
        _refuse_any(source, table, pl.col(time).is_infinite(), f"{time} is infinite")
        too_late = pl.col(time).abs() > 3 * LONGEST_PERIOD_S
        _refuse_any(source, table, too_late, f"{time} is not seconds since the period began")
    spans = table.group_by("period").agg(first=pl.col(time).min(), last=pl.col(time).max())
    for period, first, last in spans.rows():
        if is_on_match_clock(period, first, last):
            table = take_off(table, period, nominal_start(period, first, last))
    return table


def _is_score(column: pl.Series) -> bool:
    """A detector's, under another name than `confidence`."""
    if column.dtype.is_nested() or not _SCORE.fullmatch(column_name(column.name)):
        return False
    return not column.cast(pl.String).str.contains(_GOALS).any()


def take_off(table: pl.DataFrame, period: int, seconds: float) -> pl.DataFrame:
    """Moves one period's times back."""
    return table.with_columns(
        pl.when(pl.col("period") == period)
        .then((pl.col(name) - seconds).round(6))
        .otherwise(name)
        .alias(name)
        for name in TIMES
        if name in table
    )


def _with_words(source: Any, table: pl.DataFrame, name: str, words: Sequence[str]) -> pl.DataFrame:
    spelt = pl.col(name).str.to_lowercase().str.replace_all(r"[\s-]+", "_").replace(_SPELLINGS)
    table = table.with_columns(spelt)
    if unknown := sorted(set(table[name].drop_nulls()) - set(words)):
        cause = f"{name} is {', '.join(map(repr, unknown[:5]))}, first"
        _refuse_any(source, table, pl.col(name).is_in(unknown), cause, f"Use {', '.join(words)}")
    return table


def _in_order(table: pl.DataFrame, *keys: str | pl.Expr) -> pl.DataFrame:
    """Repeated rows count once, and the order of the file's rows does not matter."""
    return table.unique().sort("period", *keys, *table.columns)


def _refuse_any(
    source: Any, table: pl.DataFrame, wrong: pl.Expr, cause: str, remedy: str = "Correct that row"
) -> None:
    rows = table.filter(wrong)
    if rows.height:
        cells = ", ".join(f"{k} {v}" for k, v in rows.row(0, named=True).items() if v is not None)
        raise Refusal(source_name(source), f"{cause} in the row with {cells}", remedy)
