"""PFF's broadcast tracking: metres from the centre, no ball status."""

from pathlib import Path

import polars as pl

from playstate.core.errors import Refusal
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.errors import lacking
from playstate.read.providers.match_data import (
    Node,
    load_match_data,
    name_of,
    number,
    pitch_in,
    shirt_of,
)
from playstate.read.providers.rows import (
    TEAMS,
    Member,
    both_teams,
    json_frames,
    list_of,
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
    frames = json_frames(path, _FRAME).rename({"periodElapsedTime": "time"})
    games = set(frames["gameRefId"].drop_nulls())
    meta = companions.match_data(kinds.PFF_META, kinds.PFF_META_CSV)
    match = _own_match(path, meta, games) if meta else Node("")
    roster = companions.one_if_any(kinds.PFF_ROSTER, kinds.PFF_ROSTER_CSV)
    if roster and not meta:
        raise Refusal(path, f"its roster needs {kinds.PFF_META.what}", "Name that file with --meta")
    sheet = _sheet(path, roster, match, games) if roster else []
    guessed = pl.col("visibility").eq_missing("ESTIMATED")
    people = both_teams(frames, "{}PlayersSmoothed").with_columns(key="jerseyNum", guessed=guessed)
    ball = frames.select("period", "time", "ballsSmoothed").unnest("ballsSmoothed").filter(~guessed)
    clubs = [match.find(f"{team}team").own("name") for team in TEAMS]
    return record(path, sheet, people, ball, pitch_in(match), clubs=clubs)


def _own_match(path: Path, meta: Path, games: set[float]) -> Node:
    """Match data may be a list of a whole tournament's."""
    data = load_match_data(meta)
    matches = [each for each in data.children if each.name == "item"] or [data]
    for match in matches:
        if not games or number(match.own("id")) in (None, *games):
            return match
    raise refuse_another_match(path, meta, f"it is of game {matches[0].own('id')}")


def _sheet(path: Path, roster: Path, match: Node, games: set[float]) -> list[Member]:
    teams = {match.find(f"{team}team").own("id"): team for team in TEAMS}
    lines = load_match_data(roster).having("shirtnumber")
    lines = [line for line in lines if number(line.own("gameid")) in (None, *games)]
    sheet = []
    for line in sorted(lines, key=lambda line: shirt_of(line) or 0):
        club, player, shirt = line.find("team"), line.find("player"), shirt_of(line)
        if not club.own("id"):
            raise lacking(roster, kinds.PFF_ROSTER.what, "each player's team")
        if club.own("id") not in teams:
            raise refuse_another_match(path, roster, f"it lists {club.own('name', 'id')}")
        team, role = teams[club.own("id")], line.own("positiongrouptype")
        sheet.append(Member(team, shirt, shirt, player.own("id"), name_of(player), role))
    return sheet
