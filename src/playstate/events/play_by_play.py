"""One period's events as rows of the actions table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.game import AFTER_GOING_OUT, SHORTEST_DRIVE_S
from playstate.core.match import Match
from playstate.events.holds import Drive, Hold, HoldFinder
from playstate.events.identities import NOBODY
from playstate.events.places import places_at
from playstate.events.timeline import LEAST_FLIGHT_S, Touch
from playstate.motion import Motion
from playstate.status.result import Status, Stoppage

_UNPLACED_CONFIDENCE = 0.5
_LONGEST_FLIGHT_S = 10.0
_ROWS = {
    **dict.fromkeys(("time", "end", "confidence", "to_time"), pl.Float64),
    **dict.fromkeys(("team", "column", "to_column", "receiver"), pl.Int64),
    **dict.fromkeys(("action", "outcome"), pl.String),
}


def event_actions(
    match: Match, motion: Motion, status: Status, touches: list[Touch], drives: list[Drive]
) -> pl.DataFrame:
    """With the columns of tables.ACTIONS. A side that was not tracked has no rows."""
    finder, rows = HoldFinder(motion, drives), list[dict[str, Any]]()
    touches = sorted(_in_play(touches, status), key=lambda touch: touch.time)
    start = float(motion.time[0])
    for stoppage in (*status.stoppages, None):
        end = stoppage.start if stoppage else np.inf
        own = [touch for touch in touches if start - 1e-6 <= touch.time < end]
        holds = finder.holds(own, start, end - LEAST_FLIGHT_S)
        for hold, following in zip(holds, [*holds[1:], None], strict=False):
            rows += _rows(hold, following, stoppage)
        rows += map(_row, _challenges(own, holds, start))
        start = stoppage.end if stoppage else start
    table = pl.DataFrame(rows, schema=_ROWS).filter(pl.col("team") < len(match.teams))
    return _named(table, match, motion)


def _in_play(touches: list[Touch], status: Status) -> Iterator[Touch]:
    """Stoppages have given way to kicks. A tackle or block in one moves to its nearer edge."""
    for touch in touches:
        dead = next((s for s in status.stoppages if s.start <= touch.time < s.end - 1e-6), None)
        if dead is None:
            yield touch
        elif touch.kind:
            is_early = (
                touch.time - dead.start < dead.end - touch.time and dead.start > status.time[0]
            )
            time = dead.start - LEAST_FLIGHT_S if is_early else dead.end + LEAST_FLIGHT_S
            yield replace(touch, time=time, is_placed=False)


def _challenges(touches: list[Touch], holds: list[Hold], start: float) -> Iterator[Touch]:
    """One that shares a touch with its player's other action comes a moment before it."""
    taken = {(each.column, round(time, 2)) for each in holds for time in (each.start, each.end)}
    for touch in (each for each in touches if each.kind and not each.is_kick):
        time, step = touch.time, -LEAST_FLIGHT_S
        while (touch.column, round(time, 2)) in taken:
            step = step if time + step > start else LEAST_FLIGHT_S
            time += step
        taken.add((touch.column, round(time, 2)))
        yield replace(touch, time=time)


def _rows(
    hold: Hold, following: Hold | None, stoppage: Stoppage | None
) -> Iterator[dict[str, Any]]:
    if hold.end - hold.start > SHORTEST_DRIVE_S:
        yield {
            "time": hold.start,
            "end": hold.end,
            "team": hold.team,
            "column": hold.column,
            "action": "drive",
            "confidence": hold.confidence,
            "to_time": hold.end,
            "to_column": hold.column,
        }
    if not (kick := hold.kick):
        return
    row, outcome = _row(kick), None
    if following and following.start - kick.time < _LONGEST_FLIGHT_S:
        row |= {"to_time": following.start, "to_column": following.column}
        if following.team != kick.team:
            outcome = "lost"
        elif following.column != kick.column:
            outcome = "complete"
    elif not following and stoppage and stoppage.restart in AFTER_GOING_OUT:
        outcome = "out"
    # Providers seldom tell a ball that went out from one that was lost.
    if kick.kind != "shot" and (not kick.outcome or (kick.outcome, outcome) == ("lost", "out")):
        row["outcome"] = outcome
    if following and row["outcome"] == outcome == "complete":
        row["receiver"] = following.column
    yield row


def _row(touch: Touch) -> dict[str, Any]:
    return {
        "time": touch.time,
        "end": touch.time,
        "team": touch.team,
        "column": touch.column,
        "action": touch.kind,
        "confidence": touch.confidence or (1.0 if touch.is_placed else _UNPLACED_CONFIDENCE),
        "outcome": touch.outcome,
    }


def _named(rows: pl.DataFrame, match: Match, motion: Motion) -> pl.DataFrame:
    def places(time: str, column: str) -> list[pl.Series]:
        found = places_at(motion, rows[time].to_numpy(), rows[column].fill_null(NOBODY).to_numpy())
        return [pl.Series(axis) for axis in found.T]

    def look_up(column: str, names: list[Any]) -> pl.Expr:
        named = dict(enumerate(names))
        return pl.col(column).replace_strict(named, default=None, return_dtype=pl.String)

    ids = [player.known_id for player in match.players]
    (x, y), ends = places("time", "column"), places("to_time", "to_column")
    end_x, end_y = (pl.when(pl.col("to_time").is_not_null()).then(axis) for axis in ends)
    table = rows.with_columns(
        period=motion.period,
        start="time",
        team=look_up("team", list(match.teams)),
        player=look_up("column", ids),
        receiver=look_up("receiver", ids),
        x=x,
        y=y,
        end_x=end_x,
        end_y=end_y,
    )
    table = tables.rounded(table.select(tables.ACTIONS.names()).cast(tables.ACTIONS))
    is_challenge = pl.col("action").is_in(["tackle", "block"])
    return table.sort("time", ~is_challenge, pl.col("action") != "drive", maintain_order=True)
