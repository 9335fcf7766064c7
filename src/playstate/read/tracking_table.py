"""The tracking table: one row per object per frame."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.arrays import Floats, Ints
from playstate.errors import Refusal
from playstate.game import Pitch
from playstate.match import Player
from playstate.read.blocks import count_each, look_up
from playstate.read.cells import clean_text
from playstate.read.limits import MOST_PLAYERS
from playstate.read.names import playing_teams, team_name
from playstate.read.samples import BALL, UNNAMED_MARK, Recording, Samples
from playstate.read.table import (
    BOXES,
    MissingColumns,
    is_parquet,
    parquet_source,
    read_table,
    source_name,
)
from playstate.read.units import UNITS

COLUMNS = ("period", "time", "team", "player", "x", "y")


def read_tracking_table(source: Any, encoding: str) -> Recording:
    name = source_name(source)
    try:
        table = read_table(source, COLUMNS, ("z", *BOXES), encoding=encoding, compact=True)
    except MissingColumns as refusal:
        raise _what_it_is_instead(refusal) from None
    if table.is_empty():
        raise Refusal(name, "the table has no rows", "Export it again")
    tracks, track = _number_tracks(name, table["team"], table["player"])
    period = table["period"].cast(pl.Int8, strict=False).fill_null(-1).to_numpy()
    box, boxes = _boxes(table)
    x, y = (table[axis].cast(pl.Float32).to_numpy() for axis in "xy")
    z = table["z"].cast(pl.Float32).to_numpy() if "z" in table else None
    samples = Samples(period, table["time"].to_numpy(), track, x, y, z, box)
    del table
    recording = Recording(name, tracks, samples.keep(track >= 0), boxes=boxes)
    if isinstance(source, str | os.PathLike) and is_parquet(Path(source)):
        return _with_own_metadata(recording, Path(source))
    return recording


def _boxes(table: pl.DataFrame) -> tuple[Ints | None, Floats | None]:
    """Most rows have no box, so the boxes are kept apart, and each row has its place among them."""
    if not all(name in table and table[name].count() for name in BOXES):
        return None, None
    rows = table[BOXES[0]].is_not_null().arg_true()
    place = np.full(table.height, -1, np.int32)
    place[rows.to_numpy()] = np.arange(len(rows))
    return place, table.select(BOXES)[rows].cast(pl.Float32).to_numpy()


def _number_tracks(
    source: str, team: pl.Series, player: pl.Series
) -> tuple[tuple[Player, ...], Ints]:
    """The distinct objects, and which of them each row is; -1 for officials and the like."""
    (teams, team_code), (ids, id_code) = _distinct(team), _distinct(player)
    if max(len(teams), len(ids)) > 10 * MOST_PLAYERS:
        raise Refusal(
            source,
            f"it names {max(len(teams), len(ids)):,} players or teams, and the most is"
            f" {MOST_PLAYERS}",
            "Give each player one id, and leave player empty for tracks with no identity",
        )
    pair = team_code
    pair *= len(ids)
    pair += id_code
    used = count_each(pair, len(teams) * len(ids)) > 0
    teams = [team_name(name, teams) for name in teams]
    playing = playing_teams(teams)
    tracks: dict[Player, int] = {}
    number = np.full(len(used), -1, np.int16 if used.sum() < 1 << 15 else np.int32)
    for at in np.flatnonzero(used):
        found = _track(teams[at // len(ids)], ids[at % len(ids)], playing)
        if found:
            number[at] = tracks.setdefault(found, len(tracks))
    return tuple(tracks), look_up(number, pair)


def _distinct(column: pl.Series) -> tuple[list[str], Ints]:
    """The clean text of each category in use, and each row's place in that list."""
    values = column.unique().drop_nulls()
    texts = pl.select(clean_text(pl.lit(values)).fill_null("")).to_series().to_list()
    codes = values.to_physical().to_numpy()
    empty = int(codes.max(initial=0)) + 1
    place = np.full(empty + 1, len(texts), np.int32)
    place[codes] = np.arange(len(texts))
    return [*texts, ""], look_up(place, column.to_physical().fill_null(empty).to_numpy())


def _track(team: str, id: str, playing: set[str]) -> Player | None:
    if team == "ball" or (team not in playing and id.lower() == "ball"):
        return BALL
    if team not in playing:
        return None
    return Player(team, id, identified=bool(id) and not id.startswith(UNNAMED_MARK))


def _with_own_metadata(recording: Recording, path: Path) -> Recording:
    """A match folder's tracking.parquet carries the pitch and the roster that it was read with."""
    try:
        own = json.loads(pl.read_parquet_metadata(parquet_source(path))["playstate"])
        pitch = Pitch(float(own["pitch"]["length"]), float(own["pitch"]["width"]))
        sheet = {(entry["team"], entry["id"]): Player(**entry) for entry in own["players"]}
        live_frames_only = bool(own.get("live_frames_only"))
    except (KeyError, TypeError, ValueError):
        return recording
    known = [sheet.get((track.team, track.id), track) for track in recording.tracks]
    tracks = tuple(dict.fromkeys([*sheet.values(), *known]))
    number = np.array([tracks.index(track) for track in known], np.int16)
    return replace(
        recording,
        tracks=tracks,
        samples=replace(recording.samples, track=look_up(number, recording.samples.track)),
        pitch=pitch,
        units=UNITS["metres"],
        in_sheet_order=True,
        own_file=True,
        live_frames_only=live_frames_only,
    )


def _what_it_is_instead(refusal: MissingColumns) -> Refusal:
    found = set(refusal.found)
    wanted = f"one row per player per frame, with the columns {', '.join(COLUMNS)}"
    if found & {"lat", "latitude"} and found & {"lon", "lng", "long", "longitude"}:
        cause = "positions are in latitude and longitude, which playstate does not project"
        return Refusal(refusal.source, cause, f"Convert them to metres, as {wanted}")
    if sum(name.endswith(("_x", ".x")) or name.startswith("x_") for name in found) > 2:
        return Refusal(refusal.source, "the table has columns for each player", f"Give {wanted}")
    if found & {"action", "restart"}:
        return Refusal(refusal.source, "the table holds events, not tracking", f"Give {wanted}")
    if not found & set(COLUMNS):
        return Refusal(
            refusal.source,
            "the format is unknown: it is no provider's file, and has none of the tracking"
            " table's columns",
            f"Give a provider's tracking file, or a CSV or Parquet table of {wanted}",
        )
    return refusal
