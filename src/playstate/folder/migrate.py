"""Gives a folder from an earlier release what later ones derive. Its files stay as they are."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.results import Results
from playstate.core.words import counted
from playstate.folder.recount import recount_stored
from playstate.measures.players import COLUMNS

_NOTABLE_SHARE_SEEN = 0.98


def migrated(folder: Path, stored: Results, notes: list[str]) -> Results:
    """Stored figures stand. Those that are lacking are derived, or empty with no tracking."""
    if stored.players is None:
        return stored
    players = stored.players
    if "estimated_m" not in players:
        players = _as_seen(stored.name, players, notes)
    if lacking := [name for name in COLUMNS if name not in players]:
        derived = _derived_players(folder, stored, lacking, notes)
        players = players.join(derived, on=["team", "player"], how="left", maintain_order="left")
    return replace(stored, players=players.select(COLUMNS.names()))


def _as_seen(name: str, players: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Release 0.1.0 made no gap good, so its metres are those of the time seen."""
    seen = pl.col("seen_minutes") / pl.col("minutes")
    has_totals = pl.col("distance_m").is_not_null()
    if short := len(players.filter(has_totals, seen < _NOTABLE_SHARE_SEEN)):
        notes.append(
            f"In {name}, the totals of {counted(short, 'player')} leave out time in which they "
            "were not seen. Analyse the match again to make that good."
        )

    def rate(metres: str, minutes: str) -> pl.Expr:
        return (
            pl.when(pl.col(minutes) * seen > 0)
            .then(pl.col(metres) / pl.col(minutes) / seen)
            .round(1)
        )

    return players.with_columns(
        estimated_m=pl.when(has_totals).then(pl.lit(0, pl.Float64)),
        m_per_minute=rate("distance_m", "minutes").fill_nan(None),
        m_per_effective_minute=rate("effective_distance_m", "effective_minutes").fill_nan(None),
        rates_over=pl.when(seen >= 1).then(pl.lit("minutes")).otherwise(pl.lit("seen_minutes")),
    )


def _derived_players(
    folder: Path, stored: Results, columns: list[str], notes: list[str]
) -> pl.DataFrame:
    try:
        players = recount_stored(folder, stored).players
    except Refusal as refusal:
        notes.append(f"{stored.name} has no {', '.join(columns)} ({refusal.briefly()}).")
        players = COLUMNS.to_frame()
    assert players is not None
    return players.select("team", "player", *columns)
