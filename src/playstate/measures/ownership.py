"""Which side has the ball, five times a second: the best path through its touches and its shape.

A side has the ball from a touch of its own until the other's next. That is weighed by the touch's
confidence, and against the teams' shapes. Each change costs something, so that one doubtful touch
does not make two. A side that is not tracked has the ball whenever the other seems not to.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Floats, Ints, nearest
from playstate.core.game import NEARLY_A_TEAM
from playstate.core.results import Results
from playstate.measures.shape import Shape
from playstate.motion import RATE_HZ, Motion

_SURE = 0.995  # only a person or a provider is this sure
_SURE_WEIGHT = 1000.0
# A lone touch is a deflection if the other side has the ball again this soon.
_DEFLECTION_S = 1.0
_NEVER_IN_CONTROL = ("block",)
_SELDOM_IN_CONTROL = ("tackle", "header")


@dataclass(frozen=True)
class OwnershipSettings:
    """Weights are log-odds for each second, and costs are log-odds."""

    touch: float  # for the side whose touch was the last, times its confidence
    shape: float  # times what the shapes say
    change: float = 0.5
    # Only for a team alone:
    idle: float = 0.6  # against it, while it has no touch
    loss: float = 2.0  # the cost of a change to the other side, which no touch marks
    gain: float = np.inf  # the cost of a change to it with no touch
    flight_s: float = 2.0  # how long it keeps a ball that reaches no team-mate


BOTH_TEAMS = OwnershipSettings(touch=3.0, shape=0.4)
ONE_TEAM = OwnershipSettings(touch=4.0, shape=0.3, flight_s=1.6)
FEW_TOUCHES = OwnershipSettings(touch=4.0, shape=1.0, idle=0.0, gain=2.0)


def misses_most_touches(summary: dict[str, Any]) -> bool:
    """As from one team's watches, or from a part of the team. Shape must then decide."""
    in_view = [
        side["players_usually_seen"] for side in summary["data_quality"]["periods"][0]["teams"]
    ]
    is_part = summary["input"]["kind"] == "one_team" and max(in_view) < NEARLY_A_TEAM
    return "pass" in summary["input"]["unknown_actions"] or (is_part and "events" not in summary)


def controlled_touches(plays: pl.DataFrame) -> pl.DataFrame:
    """One period's `plays` without the deflections."""
    team, action = pl.col("team"), pl.col("action")
    is_alone = (team.shift() != team) & (team.shift(-1) != team).fill_null(True)
    is_fleeting = pl.col("time").shift(-1) - pl.col("time") <= _DEFLECTION_S
    is_deflection = is_alone & (action.is_in(_SELDOM_IN_CONTROL) | is_fleeting)
    is_meant = pl.col("restart").is_not_null() | pl.col("is_shot")
    touches = plays.filter(
        ~action.is_in(_NEVER_IN_CONTROL), pl.col("outcome").ne_missing("own_goal")
    )
    return touches.filter(is_meant | ~is_deflection.fill_null(False))


def owners(
    results: Results, period: int, spans: Floats, touches: pl.DataFrame, motion: Motion | None
) -> tuple[Floats, Ints, Ints]:
    """For frames through the `spans` of play: the time, the span and the index of the side.

    There is a frame at each span's start and at each touch, so a change is timed exactly.
    """
    time, span = _frames(spans, touches["time"].to_numpy())
    tracked = [results.sides.index(team) for team in results.tracked_teams(period)]
    is_one_team = len(tracked) == 1 and touches["team"].n_unique() < 2
    settings = ONE_TEAM if is_one_team else BOTH_TEAMS
    if is_one_team and misses_most_touches(results.summary):
        settings = FEW_TOUCHES
    is_first = np.diff(span, prepend=-1) > 0

    # Positive is for the first side, all through.
    last = _last_touches(results, time, spans[span, 0], touches, settings)
    lean = last["side"] * last["weight"]
    if is_one_team:
        lean = np.where(last["is_over"], (2 * tracked[0] - 1) * settings.idle, lean)
    if motion is not None:
        shapes = sum((1 - 2 * k) * Shape.of(motion, k).odds_of_having_the_ball() for k in tracked)
        lean += settings.shape * (shapes + np.zeros(len(motion.time)))[nearest(motion.time, time)]
    lean *= np.minimum(np.append(time[1:], np.inf), spans[span, 1]) - time
    lean += _SURE_WEIGHT * last["side"] * (last["is_restart"] & (is_first | last["is_now"]))

    costs = []
    for index, side in enumerate((1, -1)):
        unmarked = settings.loss if is_one_team and index not in tracked else settings.gain
        cost = np.where(last["is_now"] & (last["side"] == side), settings.change, unmarked)
        costs.append(np.where(is_first, 0, cost))
    return time, span, _best_path(lean, *costs)


def _frames(spans: Floats, touch_times: Floats) -> tuple[Floats, Ints]:
    grid = np.arange(np.ceil(spans[0, 0] * RATE_HZ), spans[-1, 1] * RATE_HZ) / RATE_HZ
    time = np.unique(np.concatenate([grid, spans[:, 0], touch_times]).round(3))
    span = np.searchsorted(spans[:, 0], time, "right") - 1
    is_in_play = (span >= 0) & (time < spans[span, 1])
    return time[is_in_play], span[is_in_play]


def _last_touches(
    results: Results,
    time: Floats,
    began: Floats,
    touches: pl.DataFrame,
    settings: OwnershipSettings,
) -> dict[str, Any]:
    """What the latest touch says at each frame; nothing, if it was before play `began`."""
    confidence = pl.col("confidence").fill_null(1)
    # Nobody else gets a ball that is rolling out.
    unreceived_s = pl.when(outcome="out").then(np.inf).otherwise(settings.flight_s)
    flight_s = pl.when(action="drive").then(0).otherwise(unreceived_s)
    latest = touches.select(
        pl.col("time").round(3),
        side=pl.when(team=results.sides[0]).then(1.0).otherwise(-1.0),
        weight=pl.when(confidence >= _SURE)
        .then(_SURE_WEIGHT)
        .otherwise(confidence * settings.touch),
        is_restart=pl.col("restart").is_not_null(),
        until=pl.coalesce("received_time", pl.col("end") + flight_s),
    )
    rows = pl.DataFrame({"now": time, "began": began}).join_asof(
        latest, left_on="now", right_on="time"
    )
    is_current = (pl.col("time") > pl.col("began") - 1).fill_null(False)
    rows = rows.select(
        pl.when(is_current).then(pl.col("side", "weight")).otherwise(0),
        is_now=is_current & (pl.col("time") == pl.col("now")),
        is_restart=is_current & pl.col("is_restart"),
        is_over=~is_current | (pl.col("now") > pl.col("until")),
    )
    return {column.name: column.to_numpy() for column in rows}


def _best_path(lean: Floats, to_first: Floats, to_second: Floats) -> Ints:
    """Viterbi for two states, which needs only how far the first is ahead."""
    ahead, before = 0.0, []
    for gain, least, most in zip(
        lean.tolist(), (-to_first).tolist(), to_second.tolist(), strict=True
    ):
        before.append(ahead)
        ahead = (least if ahead < least else most if ahead > most else ahead) + gain
    # A frame's side is settled if the next could afford a change; or else it is the next's.
    leads = np.array([*before[1:], ahead])
    is_settled = np.append((leads[:-1] <= -to_first[1:]) | (leads[:-1] >= to_second[1:]), True)
    settled = np.flatnonzero(is_settled)
    return (leads[settled] < 0).astype(int)[np.searchsorted(settled, np.arange(len(lean)))]
