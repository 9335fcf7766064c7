"""Stats Perform's MA25 (SportVU): metres from the top left corner, with the ball's true status."""

from dataclasses import replace
from pathlib import Path

import polars as pl
from kloppy import statsperform

from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.errors import taking_fields
from playstate.read.providers.rows import Member, record, refuse_another_match
from playstate.read.providers.sections import field, read_sections
from playstate.read.providers.sheets import clubs, load_metadata, members
from playstate.read.tracking.samples import RawTracking
from playstate.read.tracking.units import UNITS

_PLAYER = {"side": pl.Int8, "key": pl.String, "shirt": pl.Int16, "x": pl.Float32, "y": pl.Float32}
_TEAMS = {0: "home", 1: "away", 3: "home", 4: "away"}  # 2 is a referee
_KEEPERS = (3, 4)
_NO_PLAYERS = b"0;0,1,0:;\n40;40,1,0:;\n80;80,1,0:;"


def read(path: Path, companions: Companions) -> RawTracking:
    lines, people, line = read_sections(path, _PLAYER)
    ball = lines.select(
        period=field("head", 2).cast(pl.Int64),
        time=field("head", 1).cast(pl.Int64) / 1000,
        in_play=field("head", 3) == "0",
        **{axis: field("ball", at).cast(pl.Float64) for at, axis in enumerate("xyz")},
    )
    people = people.with_columns(
        *ball.select("period", "time")[line],
        team=pl.col("side").replace_strict(_TEAMS, default=None),
    ).drop_nulls("team")
    seen = people.select("team", "key", "shirt", "side").unique().sort("shirt", "key", "side")
    sheet = {
        key: Member(team, key, shirt, key, role="goalkeeper" if side in _KEEPERS else None)
        for team, key, shirt, side in seen.rows()
    }
    names = []
    if meta := companions.one_if_any(kinds.STATS_PERFORM_META):
        metadata = load_metadata(_load, meta, _NO_PLAYERS)
        with taking_fields(meta, kinds.STATS_PERFORM_META.what):
            listed, names = members(metadata, "player_id"), clubs(metadata)
        if not any(member.key in sheet for member in listed):
            raise refuse_another_match(path, meta, "it lists none of the tracked players")
        for one in listed:
            if tracked := sheet.get(one.key):
                sheet[one.key] = replace(tracked, name=one.name, role=tracked.role or one.role)
    units = replace(UNITS["metres-from-corner"], y_down=True)
    return record(path, sheet.values(), people, ball, None, units, names)


def _load(meta: object, frames: object) -> object:
    return statsperform.load_tracking(meta, frames, coordinates="sportvu")
