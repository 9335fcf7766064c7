"""From a table's team and player columns to its distinct objects."""

import numpy as np
import polars as pl

from playstate.core.arrays import Ints
from playstate.core.limits import MOST_PLAYERS, MOST_UNNAMED_TRACKS, too_many_players
from playstate.core.match import Player
from playstate.read.blocks import count_each, look_up
from playstate.read.names import is_official, playing_teams, team_name
from playstate.read.tabular.cells import clean_text
from playstate.read.tracking.samples import BALL, NOT_PLAYING, UNNAMED_KEEPER, UNNAMED_MARK

# With more unnamed tracks than this, as from a video, they share columns.
_MOST_UNNAMED_COLUMNS = 60
_LOOSE_MARK = "\0"
OFFICIAL = -1


def number_tracks(
    source: str, team: pl.Series, player: pl.Series
) -> tuple[tuple[Player, ...], Ints]:
    """The objects in two Categorical columns, and which each row is, or `OFFICIAL`."""
    (teams, team_code), (ids, id_code) = distinct(source, team), distinct(source, player)
    pair = team_code
    pair *= len(ids)
    pair += id_code
    used = count_each(pair, len(teams) * len(ids)) > 0
    if sum(id.startswith(UNNAMED_MARK) for id in ids) > _MOST_UNNAMED_COLUMNS:
        ids = [
            id
            if id == UNNAMED_KEEPER
            else id.replace(UNNAMED_MARK, _LOOSE_MARK, id.startswith(UNNAMED_MARK))
            for id in ids
        ]
    teams = [team_name(name, teams) for name in teams]
    playing = playing_teams(teams)
    tracks: dict[Player, int] = {}
    number = np.full(len(used), OFFICIAL, np.int16 if used.sum() < 1 << 15 else np.int32)
    for at in np.flatnonzero(used):
        found = track_of(teams[at // len(ids)], ids[at % len(ids)], playing)
        if found:
            number[at] = tracks.setdefault(found, len(tracks))
    return tuple(tracks), look_up(number, pair)


def distinct(source: str, column: pl.Series) -> tuple[list[str], Ints]:
    """The clean text of each category in use, then "", and each row's place in that list."""
    values = column.unique().drop_nulls()
    unnamed = int(values.cast(pl.String).str.starts_with(UNNAMED_MARK).sum())
    if len(values) - unnamed > 10 * MOST_PLAYERS or unnamed > MOST_UNNAMED_TRACKS:
        raise too_many_players(source)
    texts = pl.select(clean_text(pl.lit(values)).fill_null("")).to_series().to_list()
    codes = values.to_physical().to_numpy()
    empty = int(codes.max(initial=0)) + 1
    place = np.full(empty + 1, len(texts), np.int32)
    place[codes] = np.arange(len(texts))
    return [*texts, ""], look_up(place, column.to_physical().fill_null(empty).to_numpy())


def track_of(team: str, id: str, playing: set[str]) -> Player | None:
    if team == "ball" or (
        team not in playing and {team.lower(), id.lower()} & {"ball", "football"}
    ):
        return BALL
    if team not in playing:
        return None if is_official(team) or is_official(id) else Player(NOT_PLAYING, f"{team} {id}")
    is_named = bool(id) and not id.startswith((UNNAMED_MARK, _LOOSE_MARK))
    return Player(
        team, id, role="goalkeeper" if id == UNNAMED_KEEPER else None, identified=is_named
    )
