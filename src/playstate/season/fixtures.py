"""`fixtures.csv`: the order of a season's matches, their clubs, pitches and kits."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.folder.layout import find_table
from playstate.read.names import same_id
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

    @property
    def teams(self) -> list[str] | None:
        """For a video: which colour is `home` and which `away`, as `analyze` takes it."""
        sides = {"home": self.home_kit, "away": self.away_kit}
        named = [f"{kit}={side}" if kit else side for side, kit in sides.items()]
        return named if any(sides.values()) else None


def read_fixtures(
    folder: Path, matches: Mapping[str, MatchInput], encoding: str, notes: list[str]
) -> dict[str, Fixture]:
    """One for each match: those listed in the file's order, and then the rest."""
    fixtures: dict[str, Fixture] = {}
    if file := find_table(folder, "fixtures"):
        table = read_table(
            file, ["match"], ["home", "away", "pitch", "home_kit", "away_kit"], encoding=encoding
        )
        names = {match.place: name for name, match in matches.items()} | {n: n for n in matches}
        # macOS may store an accent as a letter of its own.
        names = {normalize("NFC", spelt): name for spelt, name in names.items()}
        absent = []
        for row in table.drop_nulls("match").rows(named=True):
            fixture = _fixture(file, row)
            if not (spelt := same_id(row["match"], names)):
                absent.append(row["match"])
            elif fixtures.setdefault(names[spelt], fixture) != fixture:
                cause = f"{row['match']} has two rows, which differ"
                raise Refusal(file, cause, "Keep one row for each match")
        if absent:
            notes.append(f"In {file.name}, but with no tracking: {', '.join(absent)}.")
    return fixtures | {name: Fixture() for name in matches if name not in fixtures}


def _fixture(file: Path, row: dict[str, str | None]) -> Fixture:
    home, away = row.get("home"), row.get("away")
    if home and away and folded(home) == folded(away):
        raise Refusal(file, f"in {row['match']}, {home} plays itself", "Correct that row")
    try:
        return Fixture(
            home, away, parse_pitch(row.get("pitch")), row.get("home_kit"), row.get("away_kit")
        )
    except Refusal as refusal:
        cause = f"the pitch of {row['match']} is {row['pitch']!r}"
        raise Refusal(file, cause, "Give its length and width in metres, as 105x68") from refusal
