"""PFF's broadcast tracking: metres from the centre, no ball status."""

from pathlib import Path

import polars as pl

from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.errors import taking_fields
from playstate.read.providers.rows import (
    TEAMS,
    Member,
    both_teams,
    json_frames,
    list_of,
    load_json,
    pitch_of,
    record,
    refuse_another_match,
)
from playstate.read.tracking.samples import RawTracking

_PLACE = {"x": pl.Float64, "y": pl.Float64, "visibility": pl.String}
_PLAYERS = list_of(jerseyNum=pl.String, **_PLACE)
_FRAME = {
    "gameRefId": pl.Float64,
    "period": pl.Float64,
    "periodElapsedTime": pl.Float64,
    "homePlayersSmoothed": _PLAYERS,
    "awayPlayersSmoothed": _PLAYERS,
    "ballsSmoothed": pl.Struct({**_PLACE, "z": pl.Float64}),
}


def read(path: Path, companions: Companions) -> RawTracking:
    meta, roster = companions.one(kinds.PFF_META), companions.one_if_any(kinds.PFF_ROSTER)
    with taking_fields(meta, kinds.PFF_META.what):
        match = load_json(meta)
        match = match[0] if isinstance(match, list) else match
        teams = {match[f"{team}Team"]["id"]: team for team in TEAMS}
        game, size = int(match["id"]), match["stadium"]["pitches"][0]
        pitch = pitch_of(size["length"], size["width"])
        clubs = [match[f"{team}Team"].get("name") for team in TEAMS]
    sheet = _sheet(path, roster, teams) if roster else []
    frames = json_frames(path, _FRAME).rename({"periodElapsedTime": "time"})
    if (frames["gameRefId"] != game).any():
        raise refuse_another_match(path, meta, f"it is of game {game}")
    guessed = pl.col("visibility").eq_missing("ESTIMATED")
    people = both_teams(frames, "{}PlayersSmoothed").with_columns(key="jerseyNum", guessed=guessed)
    ball = frames.select("period", "time", "ballsSmoothed").unnest("ballsSmoothed").filter(~guessed)
    return record(path, sheet, people, ball, pitch, clubs=clubs)


def _sheet(path: Path, roster: Path, teams: dict[str, str]) -> list[Member]:
    sheet = []
    with taking_fields(roster, kinds.PFF_ROSTER.what):
        for line in sorted(load_json(roster), key=lambda line: int(line["shirtNumber"])):
            if line["team"]["id"] not in teams:
                raise refuse_another_match(path, roster, f"it lists {line['team']['name']}")
            team, shirt, player = teams[line["team"]["id"]], line["shirtNumber"], line["player"]
            role = line["positionGroupType"]
            sheet.append(Member(team, shirt, shirt, player["id"], player["nickname"], role))
    return sheet
