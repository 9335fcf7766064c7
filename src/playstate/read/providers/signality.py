"""Signality's JSON, a file per half: metres from the centre, no ball status."""

import re
from pathlib import Path

import polars as pl

from playstate.core.files import read_head
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.errors import taking_fields
from playstate.read.providers.match_data import Node, clubs_in, load_match_data, pitch_in, sheet_in
from playstate.read.providers.rows import (
    NUMBERS,
    axes,
    both_teams,
    json_frames,
    list_of,
    record,
    refuse_another_match,
)
from playstate.read.tracking.samples import RawTracking

_PLAYERS = list_of(jersey_number=pl.Int64, position=NUMBERS, track_id=pl.String)
_FRAME = {
    "phase": pl.Int64,
    "match_time": pl.Int64,
    "home_team": _PLAYERS,
    "away_team": _PLAYERS,
    "ball": pl.Struct({"position": NUMBERS}),
}
_SAME_MATCH_MS = 150 * 60_000


def read(path: Path, companions: Companions) -> RawTracking:
    meta, venue = map(companions.one_if_any, (kinds.SIGNALITY_META, kinds.SIGNALITY_VENUE))
    data = Node("", None, tuple(load_match_data(file) for file in (meta, venue) if file))
    frames = pl.concat(json_frames(half, _FRAME) for half in parts(path, companions))
    frames = frames.with_columns(period="phase", time=pl.col("match_time") / 1000)
    people = both_teams(frames, "{}_team").with_columns(
        **axes(pl.col("position")),
        key=pl.when(pl.col("jersey_number") >= 0).then("jersey_number"),
        track="track_id",
    )
    ball = frames.select("period", "time", **axes(pl.col("ball").struct.field("position"), "xyz"))
    return record(
        path, sheet_in(data), people.drop("position"), ball, pitch_in(data), clubs=clubs_in(data)
    )


def parts(path: Path, companions: Companions) -> list[Path]:
    def first(file: Path, key: bytes) -> int:
        with taking_fields(file, kinds.SIGNALITY.what):
            return int(re.findall(rb'"%b"\s*:\s*(\d+)' % key, read_head(file))[0])

    halves = {first(path, b"phase"): path}
    for other in companions.every(kinds.SIGNALITY):
        if abs(first(other, b"utc_time") - first(path, b"utc_time")) < _SAME_MATCH_MS:
            if halves.setdefault(first(other, b"phase"), other) != other:
                raise refuse_another_match(path, other, "that half is there twice")
        elif companions.named(kinds.SIGNALITY):
            raise refuse_another_match(path, other, "it was played at another time")
    return list(halves.values())
