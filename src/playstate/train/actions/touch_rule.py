"""Rule-derived action labels from a good ball track, for matches that nobody has tagged.

A provider's event times are too late to learn from. The ball is exact: it turns when it is touched.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from playstate.actions.geometry import is_cross, is_towards_goal
from playstate.core import tables
from playstate.core.arrays import Ints, length, nearest, within
from playstate.core.game import SHORTEST_DRIVE_S
from playstate.core.labelled import spans
from playstate.core.match import Match, Period
from playstate.motion import Motion, period_motion
from playstate.motion.ball import VELOCITY_SPAN_S, BallMovement, ball_movement

NOBODY = -1
_REACH_M = 1.8
_REACH_HEIGHT_M = 2.6
_HEAD_HEIGHT_M = 1.3
_CARRY_M = 1.3
_CARRY_SPEED_MS = 2.5
_KICKED_MS = 5.0
_SHOT_MS = 15.0
_DUEL_M = 2.5
_BLOCK_S = 0.45


@dataclass
class _Possession:
    player: int
    first: int
    last: int
    restart: str | None = None
    is_restart: bool = False


def label_actions(
    match: Match,
    stoppages: pl.DataFrame,
    *,
    sharp_turn_ms: float = 3.5,
    holders: dict[int, Ints] | None = None,
) -> pl.DataFrame:
    """The actions table. `holders` gives, by period and frame, a column known to have the ball."""
    rows = []
    for period in match.periods:
        if period.ball is None:
            continue
        motion = period_motion(match, period)
        ball = ball_movement(period.time, period.ball, period.time)
        toucher = _touchers(period, motion, ball, sharp_turn_ms)
        if holders is not None:
            toucher = np.where(holders[period.number] == NOBODY, toucher, holders[period.number])
        stopped = stoppages.filter(pl.col("period") == period.number)
        toucher[within(period.time, spans(stopped, period.number))] = NOBODY
        possessions = _possessions(period, ball, toucher, stopped)
        rows += _actions(match, period, motion, ball, possessions)
    return pl.DataFrame(rows, schema=tables.ACTIONS)


def _touchers(period: Period, motion: Motion, ball: BallMovement, sharp_turn_ms: float) -> Ints:
    """For each frame, who is next to a ball that turns sharply or rolls along with them."""
    distance = np.nan_to_num(length(period.positions - ball.place[:, None, :2]), nan=np.inf)
    closest, gap = distance.argmin(axis=1), distance.min(axis=1)
    turn = np.nan_to_num(length(ball.leaving - ball.arriving))
    reach = max(1, round(VELOCITY_SPAN_S / period.frame_s))
    is_peak = turn >= sliding_window_view(np.pad(turn, reach), 2 * reach + 1).max(axis=1)
    struck = is_peak & (turn > sharp_turn_ms) & (gap < _REACH_M)

    running = motion.velocity[nearest(motion.time, period.time), closest]
    slip = np.maximum(length(ball.arriving - running), length(ball.leaving - running))
    carried = (gap < _CARRY_M) & (slip < _CARRY_SPEED_MS)
    toucher = np.where((struck | carried) & ~(ball.place[:, 2] > _REACH_HEIGHT_M), closest, NOBODY)

    # In a duel the closest player flickers; the one who had the ball keeps it while as close.
    last = NOBODY
    for frame in np.flatnonzero(toucher != NOBODY):
        if last != NOBODY and distance[frame, last] < gap[frame] + 0.4:
            toucher[frame] = last
        last = toucher[frame]
    return toucher


def _possessions(
    period: Period, ball: BallMovement, toucher: Ints, stoppages: pl.DataFrame
) -> list[_Possession]:
    restarts = {}
    for end, restart in stoppages.select("end", "restart").rows():
        frame = int(nearest(period.time, end))
        leaving = min(frame + 1, len(period.time) - 1)
        distance = length(period.positions[leaving] - ball.place[leaving, :2])
        if (distance < 3 * _REACH_M).any():
            toucher[frame : frame + round(SHORTEST_DRIVE_S / period.frame_s)] = NOBODY
            toucher[frame] = np.nanargmin(distance)
            restarts[frame] = restart

    possessions: list[_Possession] = []
    for frame in np.flatnonzero(toucher != NOBODY).tolist():
        goes_on = possessions and possessions[-1].player == toucher[frame]
        if goes_on and frame not in restarts and not possessions[-1].is_restart:
            possessions[-1].last = frame
        else:
            restart = restarts.get(frame)
            possessions.append(
                _Possession(toucher[frame], frame, frame, restart, frame in restarts)
            )
    return possessions


def _actions(
    match: Match, period: Period, motion: Motion, ball: BallMovement, possessions: list[_Possession]
) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []

    def add(action: str, player: int, first: int, last: int) -> None:
        x, y = period.positions[first, player].tolist()
        start, end = period.time[[first, last]].round(2).tolist()
        who = {"team": match.players[player].team, "player": match.players[player].id}
        when = {"period": period.number, "time": start, "start": start, "end": end}
        rows.append({**when, **who, "action": action, "x": x, "y": y})

    for index, own in enumerate(possessions):
        before = possessions[index - 1] if index else None
        after = possessions[index + 1] if index + 1 < len(possessions) else None
        if period.time[own.last] - period.time[own.first] > SHORTEST_DRIVE_S:
            add("drive", own.player, own.first, own.last)
        if action := _last_touch(period, motion, ball, before, own, after):
            add(action, own.player, own.last, own.last)
    return rows


def _last_touch(
    period: Period,
    motion: Motion,
    ball: BallMovement,
    before: _Possession | None,
    own: _Possession,
    after: _Possession | None,
) -> str | None:
    """What ended a possession; None if the ball was taken from the player or went dead."""

    def is_rival(other: _Possession) -> bool:
        return bool(motion.team[other.player] != motion.team[own.player])

    def was_robbed(holder: _Possession, by: _Possession) -> bool:
        apart = period.positions[by.first, by.player] - period.positions[by.first, holder.player]
        had_it = period.time[holder.last] - period.time[holder.first] > SHORTEST_DRIVE_S
        return bool(had_it and length(apart) < _DUEL_M and length(ball.arriving[by.first]) < 9)

    if own.restart == "throw_in":
        return "throw_in"
    is_one_touch = period.time[own.last] - period.time[own.first] <= SHORTEST_DRIVE_S
    is_outfield = not motion.keeper[own.player]
    if is_one_touch and not own.is_restart:
        if is_outfield and ball.place[own.last, 2] > _HEAD_HEIGHT_M:
            return "header"
        if before and is_rival(before) and was_robbed(before, own):
            return "tackle"
        is_point_blank = before and period.time[own.first] - period.time[before.last] < _BLOCK_S
        if before and is_rival(before) and is_point_blank and is_outfield:
            return "block"
    if after and is_rival(after) and not after.is_restart and was_robbed(own, after):
        return None
    speed = length(ball.leaving[own.last])
    goes_dead = after is None or after.is_restart
    if goes_dead and not speed > _KICKED_MS and not own.is_restart:
        return None

    attack = motion.attack[own.player]
    start = ball.place[own.last, :2] * attack
    kept_by_team = after and not after.is_restart and not is_rival(after)
    towards_goal = is_towards_goal(start, ball.leaving[own.last] * attack, motion.pitch)
    end = ball.place[own.last if after is None or goes_dead else after.first, :2] * attack
    if is_cross(start, end, motion.pitch) and not own.is_restart:
        return "cross"
    return "shot" if speed > _SHOT_MS and towards_goal and not kept_by_team else "pass"
