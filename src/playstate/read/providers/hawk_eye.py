"""Hawk-Eye's JSON, two files per minute: metres from the centre."""

import io
import re
from datetime import datetime
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.files import read_bytes, read_head, read_utf8
from playstate.core.game import Pitch
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.errors import taking_fields
from playstate.read.providers.rows import (
    NUMBERS,
    Member,
    axes,
    list_of,
    load_json,
    pitch_of,
    record,
    refuse_another_match,
)
from playstate.read.tracking.samples import RawTracking

_ID = pl.Struct(dict.fromkeys(("fifaId", "uefaId", "heId"), pl.String))
_ROLE = pl.Struct({"name": pl.String})
_SAMPLES = list_of(pos=NUMBERS, time=pl.Float64)
_MINUTE = {
    "details": pl.Struct(
        {
            "teams": list_of(id=_ID, home=pl.Boolean),
            "players": list_of(id=_ID, teamId=_ID, jerseyNumber=pl.String, role=_ROLE),
        }
    ),
    "samples": pl.Struct({"people": list_of(personId=_ID, centroid=_SAMPLES), "ball": _SAMPLES}),
    "time": pl.Struct({"startUTC": pl.String}),
    "sequences": pl.Struct({"segment": pl.Int64}),
    "segments": list_of(segment=pl.Int64, startTimeUTC=pl.String),
}


def read(path: Path, companions: Companions) -> RawTracking:
    pitch = _pitch(companions)
    sheet, people, ball = [], [], []
    for file in parts(path, companions):
        with taking_fields(file, "Hawk-Eye tracking"):
            minute = pl.read_json(io.BytesIO(read_utf8(file)), schema=_MINUTE)
            about = minute.drop("samples").row(0, named=True)
            samples = minute["samples"].struct.unnest()
            sheet += _sheet(about["details"])
            tracks = samples.select("people").explode("people").unnest("people")
            tracks = tracks.select("centroid", key=pl.col("personId").struct.field("heId"))
            people.append(_on_the_clock(tracks, "centroid", about))
            ball.append(_on_the_clock(samples.select("ball"), "ball", about))
    teams = {member.key: member.team for member in sheet}
    if not teams:
        raise Refusal(path, "this is Hawk-Eye's ball track alone", "Give a .centroids file")
    team = pl.col("key").replace_strict(teams, default=None, return_dtype=pl.String)
    players = pl.concat(people).with_columns(team=team)
    return record(path, sheet, players, pl.concat(ball), pitch)


def parts(path: Path, companions: Companions) -> list[Path]:
    """All the match's minutes beside the file, unless others are named."""

    def match(file: Path) -> list[bytes]:
        return re.findall(rb'"match"\s*:\s*\{[^}]*"heId"\s*:\s*"([^"]*)', read_head(file))[:1]

    both = (kinds.HAWK_EYE_PLAYERS, kinds.HAWK_EYE_BALL)
    if named := companions.named(*both):
        for file in named:
            if match(file) != match(path):
                raise refuse_another_match(path, file, "its match id differs")
        return [path, *named]
    return [path, *(f for kind in both for f in companions.every(kind) if match(f) == match(path))]


def _sheet(details: Any) -> list[Member]:
    teams = {team["id"]["heId"]: "home" if team["home"] else "away" for team in details["teams"]}
    return [
        Member(
            teams[player["teamId"]["heId"]],
            player["id"]["heId"],
            player["jerseyNumber"],
            next(filter(None, player["id"].values())),
            role=player["role"]["name"].lower(),
        )
        for player in details["players"] or ()
    ]


def _on_the_clock(table: pl.DataFrame, samples: str, about: Any) -> pl.DataFrame:
    period = about["sequences"]["segment"]
    kick_off = {segment["segment"]: segment["startTimeUTC"] for segment in about["segments"]}
    start = datetime.fromisoformat(about["time"]["startUTC"])
    since = (start - datetime.fromisoformat(kick_off[period])).total_seconds()
    rows = table.explode(samples).unnest(samples)
    return rows.with_columns(
        pl.col("time") + since, period=period, **axes(pl.col("pos"), "xyz")
    ).drop("pos")


def _pitch(companions: Companions) -> Pitch | None:
    meta = companions.one_if_any(kinds.HAWK_EYE_JSON, kinds.HAWK_EYE_XML)
    if meta is None:
        return None
    with taking_fields(meta, kinds.HAWK_EYE_JSON.what):
        if kinds.recognise(meta) == kinds.HAWK_EYE_JSON:
            stadium = load_json(meta).get("Stadium") or {}
            return pitch_of(stadium.get("PitchLength"), stadium.get("PitchWidth"))
        root = ElementTree.fromstring(read_bytes(meta))
        return pitch_of(root.findtext(".//pitch/length"), root.findtext(".//pitch/width"))
