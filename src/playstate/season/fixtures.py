"""`fixtures.csv`: the order of a season's matches, their clubs, pitches and kits."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.folder.layout import find_table
from playstate.read.names import same_id
from playstate.read.options import ReadOptions
from playstate.read.tabular.table import read_table
from playstate.read.tracking.pitch import parse_pitch
from playstate.season.inputs import MatchInput
from playstate.season.spelling import folded


@dataclass(frozen=True)
class Fixture:
    home: str | None = None
    away: str | None = None
    pitch: Pitch | None = None
    home_kit: str | None = None
    away_kit: str | None = None
    home_label: str | None = None  # what the tracking calls the home side
    tracked: str | None = None  # the club whose players were tracked, if only one's were

    @property
    def teams(self) -> list[str] | None:
        """For a video: which colour is `home` and which `away`, as `analyze` takes it."""
        sides = {"home": self.home_kit, "away": self.away_kit}
        named = [f"{kit}={side}" if kit else side for side, kit in sides.items()]
        return named if any(sides.values()) else None


_COLUMNS = [each.name for each in fields(Fixture)]


def read_fixtures(
    folder: Path, matches: Mapping[str, MatchInput], options: ReadOptions, notes: list[str]
) -> dict[str, Fixture]:
    """One for each match: those listed in the file's order, and then the rest."""
    fixtures: dict[str, Fixture] = {}
    listed = []
    if file := find_table(folder, "fixtures"):
        table = read_table(file, ["match"], _COLUMNS, encoding=options.encoding)
        names = {match.place: name for name, match in matches.items()} | {n: n for n in matches}
        # macOS may store an accent as a letter of its own.
        names = {normalize("NFC", spelt): name for spelt, name in names.items()}
        absent = []
        for row in table.drop_nulls("match").rows(named=True):
            listed.append(fixture := _fixture(file, row))
            if not (spelt := same_id(row["match"], names)):
                absent.append(row["match"])
            elif fixtures.setdefault(names[spelt], fixture) != fixture:
                cause = f"{row['match']} has two rows, which differ"
                raise Refusal(file, cause, "Keep one row for each match")
        if absent:
            notes.append(f"In {file.name}, but with no tracking: {', '.join(absent)}.")
    fixtures |= {name: Fixture() for name in matches if name not in fixtures}
    own = _own_club(listed)
    return {name: replace(each, tracked=each.tracked or own) for name, each in fixtures.items()}


def _own_club(fixtures: list[Fixture]) -> str | None:
    """The one club that is said to be tracked, or else the one that plays in every fixture."""
    named = [[each.tracked] for each in fixtures if each.tracked]
    named = named or [
        clubs for each in fixtures if (clubs := [*filter(None, (each.home, each.away))])
    ]
    if not named:
        return None
    always = [club for club in named[0] if all(folded(club) in map(folded, each) for each in named)]
    return always[0] if len(always) == 1 else None


def _fixture(file: Path, row: dict[str, str | None]) -> Fixture:
    home, away = row.get("home"), row.get("away")
    if home and away and folded(home) == folded(away):
        raise Refusal(file, f"in {row['match']}, {home} plays itself", "Correct that row")
    try:
        given: dict[str, Any] = {name: row.get(name) for name in _COLUMNS}
        return replace(Fixture(**given), pitch=parse_pitch(row.get("pitch")))
    except Refusal as refusal:
        cause = f"the pitch of {row['match']} is {row['pitch']!r}"
        raise Refusal(file, cause, "Give its length and width in metres, as 105x68") from refusal
