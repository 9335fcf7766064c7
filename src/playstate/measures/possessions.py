"""Each team's spells with the ball, and who has it at each frame."""

from typing import Any

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.arrays import Floats
from playstate.core.game import AFTER_GOING_OUT
from playstate.core.results import Results
from playstate.measures.effective_time import spells
from playstate.measures.ownership import controlled_touches, owners
from playstate.measures.tracks import Tracks
from playstate.motion import Motion

COLUMNS = pl.Schema(
    {"period": pl.Int64, "start": pl.Float64, "end": pl.Float64, "team": pl.String}
    | {"passes": pl.Int64, "began": pl.String, "ended": pl.String}
    | dict.fromkeys(("x", "y", "end_x", "end_y", "progress_m"), pl.Float64)
    | {"restart": pl.String, "shots": pl.Int64}
)
_ENDINGS = dict.fromkeys(AFTER_GOING_OUT, "out") | {"free_kick": "foul", "penalty": "foul"}
# A possession lasts through a blink of the camera, and a stoppage borders on play this near it.
_BLINK_S = 2.0
_BORDER_S = 1.0


def possessions_table(results: Results, plays: pl.DataFrame, tracks: Tracks | None) -> pl.DataFrame:
    """They fill the time in play, and none runs on through a stoppage."""
    motions = {motion.period: motion for motion in tracks.motions} if tracks else {}
    parts = [COLUMNS.to_frame()]
    for (period,), states in spells(results).group_by("period", maintain_order=True):
        if len(spans := _spans_of_play(states)):
            own = plays.filter(period=period)
            parts.append(_of_period(results, period, spans, own, motions.get(period)))
    return tables.rounded(pl.concat(parts))


def with_team_in_possession(status: pl.DataFrame, possessions: pl.DataFrame) -> pl.DataFrame:
    """The status with `possession`, which is null unless the ball is in play."""
    starts = possessions.select("period", time=pl.col("start") - 1e-3, possession="team")
    status = status.drop("possession", strict=False).join_asof(
        starts, on="time", by="period", check_sortedness=False
    )
    return status.with_columns(pl.when("in_play").then("possession"))


def _spans_of_play(states: pl.DataFrame) -> Floats:
    is_live = pl.col("state") == "effective"
    is_blink = (pl.col("state") == "unknown") & (pl.col("end") - pl.col("start") <= _BLINK_S)
    is_live = is_live | (is_blink & is_live.shift() & is_live.shift(-1)).fill_null(False)
    live = states.with_columns(run=is_live.rle_id()).filter(is_live)
    spans = live.group_by("run").agg(pl.min("start").round(3), pl.max("end").round(3))
    return spans.filter(pl.col("end") > pl.col("start")).sort("start")["start", "end"].to_numpy()


def _of_period(
    results: Results, period: int, spans: Floats, plays: pl.DataFrame, motion: Motion | None
) -> pl.DataFrame:
    touches = controlled_touches(plays.filter(~pl.col("is_stand_in")))
    time, span, side = owners(results, period, spans, touches, motion)
    first = np.flatnonzero(np.diff(2 * span + side, prepend=-1))
    start, span = time[first], span[first]
    table = pl.DataFrame(
        {
            "start": start,
            "end": np.minimum(np.append(start[1:], np.inf), spans[span, 1]),
            "team": np.array(results.sides)[side[first]],
            "opens_play": np.diff(span, prepend=-1) > 0,
            "closes_play": np.diff(span, append=len(spans)) > 0,
        }
    ).with_columns(period=period)
    table = _with_touches(results, period, table, plays)
    rows = _beginnings_and_endings(results, period, table)
    stories = pl.DataFrame(rows, dict.fromkeys(("began", "restart", "ended"), str), orient="row")
    return table.hstack(stories).select(COLUMNS.names()).cast(COLUMNS)


def _with_touches(
    results: Results, period: int, table: pl.DataFrame, plays: pl.DataFrame
) -> pl.DataFrame:
    # A restart's kick may be timed just before play resumes.
    time = pl.col("time") + pl.col("restart").is_not_null() * _BORDER_S / 2 + 1e-3
    own = plays.with_columns(time=time).sort("time", maintain_order=True)
    own = own.join_asof(table.select("start", owner="team"), left_on="time", right_on="start")
    is_kept = (pl.col("action") == "drive") | (pl.col("outcome") == "complete")
    figures = (
        own.filter(pl.col("team") == pl.col("owner"))
        .group_by(start="start_right")
        .agg(
            pl.col("x", "y").first(),
            end_x=pl.coalesce(pl.when(is_kept).then("end_x"), "x").last(),
            end_y=pl.coalesce(pl.when(is_kept).then("end_y"), "y").last(),
            passes=(pl.col("action") == "pass").sum(),
            shots=pl.col("is_shot").sum(),
            ends_in_shot=pl.col("is_shot").last(),
        )
    )
    table = table.join(figures, on="start", how="left", maintain_order="left")
    attack = {side: results.attack(period, side) for side in results.sides}
    forward = pl.col("team").replace_strict(attack)
    is_tracked = pl.col("team").is_in(results.tracked_teams(period))
    unknown = results.summary["input"]["unknown_actions"]
    return table.with_columns(
        passes=pl.when(is_tracked & ("pass" not in unknown)).then(pl.col("passes").fill_null(0)),
        shots=pl.when(is_tracked & ("shot" not in unknown)).then(pl.col("shots").fill_null(0)),
        progress_m=pl.col("end_x") * forward - pl.col("x") * forward,
    )


def _beginnings_and_endings(
    results: Results, period: int, table: pl.DataFrame
) -> list[tuple[str | None, str | None, str | None]]:
    assert results.goals is not None
    stoppages = results.stoppages.filter(period=period).rows(named=True)
    goals = results.goals.filter(period=period)["time", "team"].rows()
    (period_end,) = (each["end"] for each in results.summary["periods"] if each["period"] == period)

    def bordering(edge: str, time: float) -> dict[str, Any] | None:
        return next((each for each in stoppages if abs(each[edge] - time) <= _BORDER_S), None)

    def beginning(row: dict[str, Any]) -> tuple[str | None, str | None]:
        if not row["opens_play"]:
            return "regain", None
        if stoppage := bordering("end", row["start"]):
            return "restart", stoppage["restart"]
        return ("restart", "kick_off") if abs(row["start"]) <= _BORDER_S else (None, None)

    def ending(row: dict[str, Any]) -> str | None:
        end = row["end"] + _BORDER_S * row["closes_play"]
        if any(row["start"] < time <= end and team == row["team"] for time, team in goals):
            return "goal"
        if row["ends_in_shot"]:
            return "shot"
        if not row["closes_play"]:
            return "loss"
        if stoppage := bordering("start", row["end"]):
            return _ENDINGS.get(stoppage["restart"], "stoppage")
        return "period_end" if row["end"] >= period_end - _BORDER_S else None

    return [(*beginning(row), ending(row)) for row in table.rows(named=True)]
