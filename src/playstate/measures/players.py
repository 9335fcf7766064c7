"""The players table: minutes, running and actions."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats
from playstate.core.game import ACTIONS
from playstate.core.match import Match
from playstate.measures.running import (
    SPEED_BANDS_M_S,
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

BANDS = [f"{band}_m" for band in SPEED_BANDS_M_S]
EFFECTIVE_BANDS = [f"effective_{band}" for band in BANDS]
COUNTS = [f"{action}_count" for action in ACTIONS]
MEASURES = [
    *("minutes", "seen_minutes", "effective_minutes", "distance_m", "effective_distance_m"),
    *BANDS,
    *EFFECTIVE_BANDS,
    *COUNTS,
]
COLUMNS = pl.Schema(
    {"team": pl.String, "player": pl.String}
    | {name: pl.Int64 if name in COUNTS else pl.Float64 for name in MEASURES}
    | {"name": pl.String}
)


def players_table(
    match: Match, motions: Sequence[Motion], statuses: Sequence[Status], actions: pl.DataFrame
) -> pl.DataFrame:
    """One row for each identified player who was seen, in the match's order."""
    periods = [_period_sums(*pair) for pair in zip(motions, statuses, strict=True)]
    sums = pl.DataFrame({name: sum(period[name] for period in periods) for name in periods[0]})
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
    has_effective = (
        has_totals
        & (pl.col("known_s") >= LEAST_SHARE * pl.col("on_pitch_s"))
        & (not match.quality.get("live_frames_only"))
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
    )


def with_rates(players: pl.DataFrame) -> pl.DataFrame:
    """Adds metres per minute on the pitch, and metres in play per minute in play."""

    def rate(metres: str, minutes: str) -> pl.Expr:
        return pl.when(pl.col(minutes) > 0).then(pl.col(metres) / pl.col(minutes)).round(1)

    return players.with_columns(
        m_per_minute=rate("distance_m", "minutes"),
        m_per_effective_minute=rate("effective_distance_m", "effective_minutes"),
    )


def _is_seen_enough() -> pl.Expr:
    seen = pl.col("seen_s")
    # First to last seen is time on the pitch only if the tracking would have seen more. Where it
    # misses the team-mates, as a broadcast does, one unbroken glimpse is no substitute's stay.
    stay_is_whole = pl.col("team_seen_s") >= LEAST_SHARE * pl.col("on_pitch_s")
    time_to_cover = pl.when(stay_is_whole).then("on_pitch_s").otherwise("match_s")
    return (seen >= LEAST_SHARE * time_to_cover) & (seen >= _LEAST_SEEN_S)


def _period_sums(motion: Motion, status: Status) -> dict[str, Floats]:
    present = on_pitch(motion)
    seconds = seconds_per_frame(present, motion.rate_hz)
    in_play = status.in_play(motion.time)[:, None]
    distance = distance_per_frame(motion)
    per_frame = {
        "on_pitch_s": seconds,
        "seen_s": seconds_per_frame(motion.seen, motion.rate_hz),
        "known_s": seconds * status.known[:, None],
        "in_play_s": seconds * in_play,
        "team_seen_s": seconds * _share_of_team_seen(motion, present),
        "distance_m": distance,
        "effective_distance_m": distance * in_play,
    }
    return {
        **{name: values.sum(axis=0, dtype=float) for name, values in per_frame.items()},
        **dict(zip(BANDS, distance_by_band(motion, distance), strict=True)),
        **dict(zip(EFFECTIVE_BANDS, distance_by_band(motion, distance * in_play), strict=True)),
        "match_s": np.full(len(motion.team), motion.time[-1] - motion.time[0]),
    }


def _share_of_team_seen(motion: Motion, present: Bools) -> Floats:
    """For each player, the share of their side that the tracking usually sees in this period."""
    share = np.zeros(len(motion.team), np.float32)
    for team in np.unique(motion.team):
        side = motion.team == team
        # Tracks that are split, or have no identity, can make more columns than players.
        playing = np.minimum(present[:, side].sum(axis=1), 11).sum()
        share[side] = motion.seen[:, side].sum() / max(playing, 1)
    return share
