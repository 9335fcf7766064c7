"""Gives a folder from an earlier release what later ones derive. Its files stay as they are."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.results import Results
from playstate.folder.recount import recount_stored
from playstate.measures.players import COLUMNS


def migrated(folder: Path, stored: Results, notes: list[str]) -> Results:
    """Stored figures stand. Those that are lacking are derived, or empty with no tracking."""
    if stored.players is None:
        return stored
    players, lacking = stored.players, [name for name in COLUMNS if name not in stored.players]
    if lacking:
        derived = _derived_players(folder, stored, lacking, notes)
        players = players.join(derived, on=["team", "player"], how="left", maintain_order="left")
    return replace(stored, players=players.select(COLUMNS.names()))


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
