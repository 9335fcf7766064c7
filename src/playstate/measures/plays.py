"""The actions, each with what its neighbours and the stoppages say of it."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import polars as pl

from playstate.core.game import AFTER_GOING_OUT, KICKS, SHOT_OUTCOMES
from playstate.core.results import Results
from playstate.measures.goals import actions_with_goals

PASSES = ("pass", "cross", "throw_in", "header")
# A restart's kick is this near its stoppage's end, even when a person has moved one of them.
_RESTART_REACH_S = 1.0
# No ball runs longer from one touch to the next, or to a stoppage, so there is a gap between them.
_LONGEST_RUN_S = 10.0
_ADDED = {
    "restart": pl.String,
    "is_shot": pl.Boolean,
    "is_goal": pl.Boolean,
    "success": pl.Boolean,
    "received_time": pl.Float64,
}


def plays(results: Results) -> pl.DataFrame:
    """The actions that have a team, in order, with an `id` from 0 and these columns:

    `restart`: the one that this action takes.
    `is_shot`, `is_goal`: a header at goal is a shot too. An own goal is neither.
    `is_stand_in`: a shot that stands for a goal whose own was not found.
    `success`: a pass arrives, a drive keeps the ball, a shot scores. Null where it is not known.
    `received_time`: the receiver's next action.
    """
    table = actions_with_goals(results).drop_nulls("team")
    table = table.with_columns(pl.col("start", "end").fill_null(pl.col("time")))
    table = table.sort("period", "time", pl.col("action") != "drive", "team", "player")
    added: list[tuple[Any, ...]] = []
    for (period,), actions in table.group_by("period", maintain_order=True):
        stoppages = results.stoppages.filter(period=period).sort("start").rows(named=True)
        added += _added(actions.rows(named=True), stoppages, len(results.teams) == 1)
    return table.hstack(pl.DataFrame(added, schema=_ADDED, orient="row")).with_row_index("id")


def _added(
    actions: list[dict[str, Any]], stoppages: list[dict[str, Any]], is_one_team: bool
) -> Iterator[tuple]:
    restarts, starts = _restarts(actions, stoppages), [each["start"] for each in stoppages]
    for index, action in enumerate(actions):
        following = actions[index + 1] if index + 1 < len(actions) else None
        horizon = action["end"] + _LONGEST_RUN_S
        stoppage = [*stoppages, None][bisect_left(starts, action["time"])]
        if following and following["time"] > horizon:
            following = None
        if stoppage and stoppage["start"] <= (following["time"] if following else horizon):
            following = None
        else:
            stoppage = None

        kind = action["action"]
        scores, is_own_goal = action["outcome"] == "goal", action["outcome"] == "own_goal"
        is_shot = (kind == "shot" or action["outcome"] in SHOT_OUTCOMES) and not is_own_goal
        received = _received_time(action, following)
        restart = "throw_in" if kind == "throw_in" else restarts.get(index)
        if is_one_team and following and following["player"] != action["player"]:
            following = None  # the other team may have had the ball in between, unseen
        success = scores if is_shot or is_own_goal else _success(action, following, stoppage)
        yield restart, is_shot, scores, success, received


def _restarts(actions: list[dict[str, Any]], stoppages: list[dict[str, Any]]) -> dict[int, str]:
    """For the index of each action that ends a stoppage, its restart."""
    kicks = [(each["time"], k) for k, each in enumerate(actions) if each["action"] in KICKS]
    times, restarts = [time for time, _ in kicks], {}
    for stoppage in stoppages:
        after = bisect_left(times, stoppage["end"])
        near = kicks[max(after - 1, 0) : after + 1]
        gaps = [(abs(time - stoppage["end"]), k) for time, k in near if time > stoppage["start"]]
        gap, index = min(gaps, default=(_RESTART_REACH_S, 0))
        if gap < _RESTART_REACH_S and stoppage["restart"]:
            restarts[index] = stoppage["restart"]
    return restarts


def _received_time(action: dict[str, Any], following: dict[str, Any] | None) -> float | None:
    if following is None or action["receiver"] is None or following["team"] != action["team"]:
        return None
    return following["time"] if following["player"] == action["receiver"] else None


def _success(
    action: dict[str, Any], following: dict[str, Any] | None, stoppage: dict[str, Any] | None
) -> bool | None:
    if action["action"] in ("tackle", "block"):
        return True
    if action["outcome"]:
        return action["outcome"] == "complete"
    if following:
        return following["team"] == action["team"]
    if stoppage and stoppage["team"] and action["action"] == "drive":
        return stoppage["team"] == action["team"]
    return False if stoppage and stoppage["restart"] in AFTER_GOING_OUT else None
