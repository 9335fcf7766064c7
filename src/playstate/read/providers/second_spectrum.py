"""Second Spectrum's JSON Lines: metres from the centre, with the ball's true status."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from playstate.core.files import read_bytes
from playstate.core.game import Pitch
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.errors import taking_fields
from playstate.read.providers.rows import (
    NUMBERS,
    TEAMS,
    Member,
    axes,
    both_teams,
    json_frames,
    list_of,
    load_json,
    pitch_of,
    record,
)
from playstate.read.tracking.samples import RawTracking

_PLAYERS = list_of(playerId=pl.String, number=pl.Int64, xyz=NUMBERS)
_FRAME = {
    "period": pl.Int64,
    "gameClock": pl.Float64,
    "homePlayers": _PLAYERS,
    "awayPlayers": _PLAYERS,
    "ball": pl.Struct({"xyz": NUMBERS}),
    "live": pl.Boolean,
}


def read(path: Path, companions: Companions) -> RawTracking:
    # The JSON has the match sheet as well as the pitch, so the XML is needed only without it.
    xml_only = companions.named(kinds.PERIODS_XML) and not companions.named(
        kinds.SECOND_SPECTRUM_META
    )
    meta = None if xml_only else companions.one_if_any(kinds.SECOND_SPECTRUM_META)
    meta = meta or companions.one_if_any(kinds.PERIODS_XML)
    sheet, pitch = _match_data(meta) if meta else ([], None)
    frames = json_frames(path, _FRAME).rename({"gameClock": "time"})
    people = both_teams(frames, "{}Players").with_columns(key="playerId", **axes(pl.col("xyz")))
    listed = {(member.team, member.shirt): member for member in sheet}
    seen = people.select("team", "number", "key").drop_nulls("key").unique()
    sheet = [
        replace(listed.get((team, shirt)) or Member(team, key, shirt, key), key=key)
        for team, shirt, key in seen.sort("number", "key").rows()
    ]
    position = pl.col("ball").struct.field("xyz")
    ball = frames.select("period", "time", in_play="live", **axes(position, "xyz"))
    return record(path, sheet, people.drop("xyz"), ball, pitch)


def _match_data(meta: Path) -> tuple[list[Member], Pitch | None]:
    with taking_fields(meta, kinds.SECOND_SPECTRUM_META.what):
        if kinds.recognise(meta) == kinds.PERIODS_XML:
            (match,) = ElementTree.fromstring(read_bytes(meta)).iter("match")
            return [], pitch_of(match.get("fPitchXSizeMeters"), match.get("fPitchYSizeMeters"))
        about = load_json(meta)
        sheet = [
            Member(team, p["number"], p["number"], p.get("optaId"), p["name"], p["position"])
            for team in TEAMS
            for p in about.get(f"{team}Players", ())
        ]
        return sheet, pitch_of(about["pitchLength"], about["pitchWidth"])
