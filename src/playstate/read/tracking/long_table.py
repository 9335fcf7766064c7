"""The tracking table: one row per object per frame."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Floats, Ints
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.match import Player, Spell
from playstate.read.blocks import look_up
from playstate.read.clock import from_first_frames
from playstate.read.options import DEFAULTS, ReadOptions
from playstate.read.tabular.columns import Column, column_name, could_head, missing_columns
from playstate.read.tabular.table import BOXES, Table, open_table
from playstate.read.tracking.samples import BALL, RawTracking, Samples
from playstate.read.tracking.teamless import without_the_teamless
from playstate.read.tracking.tracks import OFFICIAL, number_tracks
from playstate.read.tracking.units import UNITS
from playstate.read.tracking.wide_table import find_objects, is_coordinate, read_objects

COLUMNS = ("period", "time", "team", "player", "x", "y")
NAMES = (*COLUMNS, "z", *BOXES, "latitude", "longitude", "speed")
_WANTED = f"one row per player per frame, with the columns {', '.join(COLUMNS)}"


def open_tracking(source: Any, options: ReadOptions = DEFAULTS) -> Table:
    renames = options.renames
    if unknown := sorted(set(renames) - set(NAMES)):
        cause = f"{unknown[0]!r} is no column of the tracking table"
        raise Refusal("--columns", cause, f"Put one of {', '.join(NAMES)} before each =")
    is_ours = could_head(NAMES, renames)
    return open_table(source, options.encoding, lambda cell: is_ours(cell) or is_coordinate(cell))


def read_tracking_table(table: Table, renames: Mapping[str, str]) -> RawTracking:
    """A long table, or a wide one."""
    # An optical tracker derives its speeds from these same positions, so they add nothing.
    has_own_speed = "speed" in renames or "playstate" in table.metadata
    columns = table.find([*COLUMNS, "z", *BOXES, *["speed"] * has_own_speed], renames)
    objects = {} if "x" in columns else find_objects(table)
    if missing := [name for name in COLUMNS[: 2 if objects else 6] if name not in columns]:
        raise _what_it_is_instead(table, columns, missing)
    raw = read_objects(table, columns, objects) if objects else _read_long(table, columns)
    if "frame" in column_name(table.header[columns["time"].place]):
        time = from_first_frames(raw.samples.period, raw.samples.time)
        raw = replace(raw, samples=replace(raw.samples, time=time))
    if _is_from_our_tracker(table, raw):
        raw = replace(
            raw, own_file=True, in_seconds=True, live_frames_only=False, facts={"from_video": {}}
        )
    return _with_own_metadata(raw, table.metadata.get("playstate", ""))


def _is_from_our_tracker(table: Table, raw: RawTracking) -> bool:
    """As CSV or a data frame it has no metadata, but no names and a box in each row."""
    is_boxed = raw.samples.box is not None and bool((raw.samples.box >= 0).all())
    is_unnamed = not any(track.identified for track in raw.tracks if track != BALL)
    return tuple(table.header) == (*COLUMNS, "z", *BOXES) and is_boxed and is_unnamed


def _read_long(table: Table, columns: Mapping[str, Column]) -> RawTracking:
    rows = table.read(columns, compact=True)
    if rows.is_empty():
        raise Refusal(table.source, "the table has no rows", "Export it again")
    tracks, track = number_tracks(table.source, rows["team"], rows["player"])
    if BALL not in tracks and (ball := _ball_in_columns(table, columns)) is not None:
        rows = pl.concat([rows, ball], how="diagonal_relaxed")
        tracks, track = number_tracks(table.source, rows["team"], rows["player"])
    period = rows["period"].cast(pl.Int8, strict=False).fill_null(-1).to_numpy()
    box, boxes = _boxes(rows)
    x, y = (rows[axis].cast(pl.Float32).to_numpy() for axis in "xy")
    z = rows["z"].cast(pl.Float32).to_numpy() if "z" in rows else None
    speed = rows["speed"].cast(pl.Float32).to_numpy() if "speed" in rows else None
    samples = Samples(period, rows["time"].to_numpy(), track, x, y, z, box, speed)
    del rows
    dropped = Counter(not_players=int(np.count_nonzero((track == OFFICIAL) & ~np.isnan(x))))
    samples = samples.keep(track != OFFICIAL)
    return without_the_teamless(
        RawTracking(table.source, tracks, samples, boxes=boxes, dropped=dropped)
    )


def _ball_in_columns(table: Table, columns: Mapping[str, Column]) -> pl.DataFrame | None:
    """The ball's rows, of a table that repeats `ball_x` and `ball_y` beside each player."""
    found = table.find([f"ball_{axis}" for axis in "xyz"])
    ball = {name.removeprefix("ball_"): column for name, column in found.items()}
    if "x" not in ball or "y" not in ball:
        return None
    # Whatever divides the players' positions divides the ball's.
    ball |= {axis: replace(columns[axis], place=ball[axis].place) for axis in "xy"}
    rows = table.read({name: columns[name] for name in ("period", "time")} | ball, compact=True)
    rows = rows.drop_nulls(["x", "y"]).unique(maintain_order=True)
    name = pl.lit("ball", pl.Categorical)
    return rows.with_columns(team=name, player=name) if rows.height else None


def _boxes(table: pl.DataFrame) -> tuple[Ints | None, Floats | None]:
    """Most rows have no box, so the boxes are kept apart, and each row has its place among them."""
    if not all(name in table and table[name].count() for name in BOXES):
        return None, None
    rows = table[BOXES[0]].is_not_null().arg_true()
    place = np.full(table.height, -1, np.int32)
    place[rows.to_numpy()] = np.arange(len(rows))
    return place, table.select(BOXES)[rows].cast(pl.Float32).to_numpy()


def _with_own_metadata(raw: RawTracking, metadata: str) -> RawTracking:
    """A match folder's tracking.parquet carries the pitch and the roster that it was read with."""
    try:
        own = json.loads(metadata)
        pitch = Pitch(float(own["pitch"]["length"]), float(own["pitch"]["width"]))
        sheet = {(entry["team"], entry["id"]): Player(**entry) for entry in own["players"]}
        direction = {int(period): int(way) for period, way in own.get("direction", {}).items()}
        facts: dict[str, Any] = {k: list(own[k]) for k in ("videos", "added_by_video") if k in own}
        facts |= {"from_video": dict(own["from_video"])} if "from_video" in own else {}
        facts |= {"slow_updates": True} if own.get("slow_updates") else {}
        facts |= {"score": dict(own["score"])} if "score" in own else {}
        clubs = {team: str(club) for team, club in own.get("team_names", {}).items()}
        spells: dict[tuple[str, str], list[Spell]] = {}
        for team, id, *spell in own.get("spells", ()):
            spells.setdefault((team, id), []).append(Spell(*spell))
    except (KeyError, TypeError, ValueError, AttributeError):
        return raw
    known = [sheet.get((track.team, track.id), track) for track in raw.tracks]
    tracks = tuple(dict.fromkeys([*sheet.values(), *known]))
    place = {track: at for at, track in enumerate(tracks)}
    number = np.array([place[track] for track in known], raw.samples.track.dtype)
    return replace(
        raw,
        tracks=tracks,
        samples=replace(raw.samples, track=look_up(number, raw.samples.track)),
        pitch=pitch,
        units=UNITS["metres"],
        in_sheet_order=bool(sheet),
        own_file=True,
        in_seconds=True,
        live_frames_only=bool(own.get("live_frames_only")),
        direction=direction,
        spells=spells,
        facts=raw.facts | facts | ({"team_names": clubs} if clubs else {}),
    )


def _what_it_is_instead(table: Table, columns: Mapping[str, Column], missing: list[str]) -> Refusal:
    names = {column_name(written) for written in table.header}
    if names & {"action", "restart"}:
        return Refusal(table.source, "the table holds events, not tracking", f"Give {_WANTED}")
    remedy = f"Give {_WANTED}, or say which is which, as in --columns {missing[0]}=NAME"
    if "time" in missing and (frames := [n for n in table.header if "frame" in n.lower()]):
        remedy = f"Give the frames' rate, as in --columns time={frames[0].strip()}/25"
    elif not columns:
        return Refusal(
            table.source,
            "the format is unknown: it is no provider's file, and has none of the tracking"
            " table's columns",
            f"Give a provider's tracking file, or a CSV or Parquet table of {_WANTED}."
            " Name other columns with --columns",
        )
    return missing_columns(table.source, table.header, missing, remedy)
