"""The players table: minutes, running and actions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats
from playstate.core.game import ACTIONS
from playstate.core.match import Match
from playstate.measures.gaps import guess_gaps, make_good
from playstate.measures.running import (
    SPEED_BANDS_M_S,
    as_the_roster_says,
    distance_by_band,
    distance_per_frame,
    on_pitch,
    seconds_per_frame,
)
from playstate.motion import Motion
from playstate.status.result import Status

# A total needs this share of a player's time on the pitch to be seen; an effective one, known too.
LEAST_SHARE = 0.75
_LEAST_SEEN_S = 5.0
_STATES = _IN_PLAY, _STOPPED, _UNKNOWN = range(3)

BANDS = [f"{band}_m" for band in SPEED_BANDS_M_S]
EFFECTIVE_BANDS = [f"effective_{band}" for band in BANDS]
COUNTS = [f"{action}_count" for action in ACTIONS]
# Those that add up from match to match.
MEASURES = [
    *("minutes", "seen_minutes", "effective_minutes", "distance_m", "effective_distance_m"),
    *BANDS,
    *EFFECTIVE_BANDS,
    *COUNTS,
    "estimated_m",
]
RATES = ["m_per_minute", "m_per_effective_minute"]
COLUMNS = pl.Schema(
    {"team": pl.String, "player": pl.String}
    | {name: pl.Int64 if name in COUNTS else pl.Float64 for name in MEASURES[:-1]}
    | {"name": pl.String}
    | dict.fromkeys(["estimated_m", *RATES], pl.Float64)
    | {"rates_over": pl.String}
)


def players_table(
    match: Match, motions: Sequence[Motion], statuses: Sequence[Status], actions: pl.DataFrame
) -> pl.DataFrame:
    """One row for each identified player who was seen, in the match's order."""
    periods = [
        _period_sums(match, motion, status, on_pitch(motion, motions[:at], motions[at + 1 :]))
        for at, (motion, status) in enumerate(zip(motions, statuses, strict=True))
    ]
    sums = _with_gaps_made_good({name: sum(each[name] for each in periods) for name in periods[0]})
    roster = pl.DataFrame(
        [(player.team, player.id, player.name, player.identified) for player in match.players],
        schema={"team": pl.String, "player": pl.String, "name": pl.String, "identified": bool},
        orient="row",
    )
    counts = actions.group_by("team", "player").agg(
        (pl.col("action") == action).sum().cast(pl.Int64).alias(name)
        for action, name in zip(ACTIONS, COUNTS, strict=True)
    )
    absent = np.all([np.isnan(p.positions[..., 0]).all(axis=0) for p in match.periods], axis=0)
    table = roster.hstack(sums).filter(pl.col("identified") & pl.Series(~absent))
    table = table.join(counts, on=["team", "player"], how="left", maintain_order="left")

    has_totals = _is_seen_enough()
    has_stoppages = pl.lit(not match.quality.get("live_frames_only"))
    has_effective = (
        has_totals & has_stoppages & (pl.col("known_s") >= LEAST_SHARE * pl.col("on_pitch_s"))
    )
    in_play_rate = (
        pl.when(has_effective)
        .then(_per_minute("effective_distance_m", "in_play_s"))
        .when(~has_totals & has_stoppages)
        .then(_per_minute("seen_in_play_m", "seen_in_play_s"))
    )
    return table.select(
        "team",
        "player",
        (pl.col("on_pitch_s") / 60).round(2).alias("minutes"),
        (pl.col("seen_s") / 60).round(2).alias("seen_minutes"),
        pl.when(has_effective).then(pl.col("in_play_s") / 60).round(2).alias("effective_minutes"),
        pl.when(has_totals).then(pl.col("distance_m").round(1)),
        pl.when(has_effective).then(pl.col("effective_distance_m").round(1)),
        pl.when(has_totals).then(pl.col(BANDS).round(1)),
        pl.when(has_effective).then(pl.col(EFFECTIVE_BANDS).round(1)),
        pl.when(has_totals).then(pl.col(COUNTS).fill_null(0)),
        "name",
        pl.when(has_totals).then(pl.col("estimated_m").round(1)),
        m_per_minute=pl.when(has_totals)
        .then(_per_minute("distance_m", "on_pitch_s"))
        .otherwise(_per_minute("seen_m", "seen_s")),
        m_per_effective_minute=in_play_rate,
        rates_over=pl.when(has_totals).then(pl.lit("minutes")).otherwise(pl.lit("seen_minutes")),
    )


def _per_minute(metres: str, seconds: str) -> pl.Expr:
    rate = 60 * pl.col(metres) / pl.col(seconds)
    return pl.when(pl.col(seconds) >= _LEAST_SEEN_S).then(rate).round(1)


def _is_seen_enough() -> pl.Expr:
    seen = pl.col("seen_s")
    # First to last seen is time on the pitch only if the tracking would have seen more. Where it
    # misses the team-mates, as a broadcast does, one unbroken glimpse is no substitute's stay.
    stay_is_whole = pl.col("team_seen_s") >= LEAST_SHARE * pl.col("on_pitch_s")
    time_to_cover = pl.when(stay_is_whole).then("on_pitch_s").otherwise("match_s")
    return (seen >= LEAST_SHARE * time_to_cover) & (seen >= _LEAST_SEEN_S)


def _period_sums(match: Match, motion: Motion, status: Status, present: Bools) -> dict[str, Floats]:
    """Each ends in an axis of players. Those that are split begin with states, and then bands."""
    present = as_the_roster_says(match, motion, present)
    seconds = seconds_per_frame(present, motion.rate_hz)
    seen_seconds = seconds_per_frame(motion.seen, motion.rate_hz)
    state = np.select([~status.known, status.in_play(motion.time)], [_UNKNOWN, _IN_PLAY], _STOPPED)
    frames = [state == each for each in _STATES]
    distance = distance_per_frame(motion)
    guessed_m, guessed_s = guess_gaps(motion, present, state, len(_STATES))
    return {
        "on_pitch_s": np.stack([seconds[own].sum(axis=0, dtype=float) for own in frames]),
        "seen_s": np.stack([seen_seconds[own].sum(axis=0, dtype=float) for own in frames]),
        "seen_m": np.stack([distance_by_band(motion.speed[own], distance[own]) for own in frames]),
        "guessed_m": guessed_m,
        "guessed_s": guessed_s,
        "team_seen_s": seconds.sum(axis=0, dtype=float) * _share_of_team_seen(motion, present),
        "match_s": np.full(len(motion.team), motion.time[-1] - motion.time[0]),
    }


def _with_gaps_made_good(sums: dict[str, Any]) -> pl.DataFrame:
    on_pitch_s, seen_s, seen_m = sums["on_pitch_s"], sums["seen_s"], sums["seen_m"]
    estimated = make_good(seen_m, seen_s, on_pitch_s - seen_s, sums["guessed_m"], sums["guessed_s"])
    metres = seen_m + estimated
    return pl.DataFrame(
        {
            "on_pitch_s": on_pitch_s.sum(axis=0),
            "known_s": on_pitch_s[_IN_PLAY] + on_pitch_s[_STOPPED],
            "in_play_s": on_pitch_s[_IN_PLAY],
            "seen_s": seen_s.sum(axis=0),
            "seen_in_play_s": seen_s[_IN_PLAY],
            "seen_m": seen_m.sum(axis=(0, 1)),
            "seen_in_play_m": seen_m[_IN_PLAY].sum(axis=0),
            "estimated_m": estimated.sum(axis=(0, 1)),
            "distance_m": metres.sum(axis=(0, 1)),
            "effective_distance_m": metres[_IN_PLAY].sum(axis=0),
            **dict(zip(BANDS, metres.sum(axis=0), strict=True)),
            **dict(zip(EFFECTIVE_BANDS, metres[_IN_PLAY], strict=True)),
            "team_seen_s": sums["team_seen_s"],
            "match_s": sums["match_s"],
        }
    )


def _share_of_team_seen(motion: Motion, present: Bools) -> Floats:
    """For each player, the share of their side that the tracking usually sees in this period."""
    share = np.zeros(len(motion.team), np.float32)
    for team in np.unique(motion.team):
        side = motion.team == team
        # Tracks that are split, or have no identity, can make more columns than players.
        playing = np.minimum(present[:, side].sum(axis=1), 11).sum()
        share[side] = motion.seen[:, side].sum() / max(playing, 1)
    return share
