"""A match's results without its tracking: all that reports, exports and seasons are made from."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from playstate.errors import Refusal
from playstate.game import Pitch
from playstate.read.cells import to_numbers
from playstate.read.files import read_utf8
from playstate.read.labels import read_actions, read_stoppages
from playstate.read.table import read_table
from playstate.results.players import COUNTS, MEASURES
from playstate.results.summary import FORMAT_VERSION

_SUMMARY_KEYS = {"teams", "pitch", "periods", "total", "data_quality", "models", "videos"}
_ANALYSE = "Give a folder that `playstate analyze` wrote"


@dataclass(frozen=True, eq=False)
class Results:
    """The tables of a match folder. After `--only status` there are no actions or players."""

    name: str
    summary: dict[str, Any]
    status: pl.DataFrame
    stoppages: pl.DataFrame
    actions: pl.DataFrame | None = None
    players: pl.DataFrame | None = None

    @property
    def teams(self) -> list[str]:
        return self.summary["teams"]

    @property
    def pitch(self) -> Pitch:
        return Pitch(**self.summary["pitch"])

    @property
    def reviewed(self) -> str:
        """One of no, partly and yes. It is yes once no suggestion is undecided."""
        review = self.summary.get("review")
        if not review or review.get("edits") == 0:
            return "no"
        return "yes" if review["open"] == 0 else "partly"

    def club(self, team: str) -> str:
        """The provider's name for a team, or else the one in the tables."""
        return self.summary["data_quality"]["reading"].get("team_names", {}).get(team) or team

    def rival(self, team: str | None) -> str | None:
        others = [other for other in self.teams if other != team]
        return others[0] if team and len(others) == 1 else None

    def attack(self, period: int, team: str) -> int:
        """1 for a team that attacks towards +x, and -1. Unknown, it is as after a toss for home."""
        for each in self.summary["data_quality"]["periods"]:
            for side in each["teams"] if each["period"] == period else ():
                if side["attacks"]:
                    return 1 if (side["attacks"] == "+x") == (side["team"] == team) else -1
        return 1 if (period % 2 == 1) == (team == self.teams[0]) else -1

    def turned(self, table: pl.DataFrame, team: str) -> pl.DataFrame:
        """The table with each period's places turned, so that `team` attacks towards +x."""
        back = [period for period in table["period"].unique() if self.attack(period, team) < 0]
        sign = pl.when(pl.col("period").is_in(back)).then(-1).otherwise(1)
        places = pl.selectors.by_name("x", "y", "end_x", "end_y", require_all=False)
        return table.with_columns(places.as_expr() * sign)

    def goalkeepers(self, team: str) -> set[str]:
        sides = (side for each in self.summary["data_quality"]["periods"] for side in each["teams"])
        return {id for side in sides if side["team"] == team for id in side["goalkeepers"]}

    def player_names(self) -> dict[tuple[str, str], str | None]:
        """By team and id, in match-sheet order; then anyone who has an action but no row."""
        names = {}
        if self.players is not None:
            names = {row[:2]: row[2] for row in self.players["team", "player", "name"].rows()}
        if self.actions is not None:
            for column in ("player", "receiver"):
                for key in self.actions["team", column].drop_nulls().rows():
                    names.setdefault(key, None)
        return names


def read_results(folder: str | PathLike[str]) -> Results:
    """A match folder's tables as they stand, with any review's corrections. Its name is theirs."""
    folder = Path(folder).expanduser()
    summary = read_summary(folder)
    is_whole = "actions.csv" in summary.get("files", ()) or (folder / "actions.csv").exists()
    results = Results(
        folder.resolve().name,
        summary,
        _read_status(folder / "status.parquet"),
        read_stoppages(folder / "stoppages.csv"),
        read_actions(folder / "actions.csv") if is_whole else None,
        _read_players(folder / "players.csv") if is_whole else None,
    )
    known = {"team": results.teams, "period": [each["period"] for each in summary["periods"]]}
    for name, table in (("stoppages.csv", results.stoppages), ("actions.csv", results.actions)):
        for column, values in known.items():
            if table is not None and (strange := set(table[column].drop_nulls()) - set(values)):
                cause = f"the match has no {column} {min(strange)!r}"
                raise Refusal(folder / name, cause, f"Use {', '.join(map(str, values))}")
    return results


def read_summary(folder: Path) -> dict[str, Any]:
    path = folder / "summary.json"
    if not folder.is_dir():
        cause = "this is not a folder" if folder.exists() else "there is no such folder"
        raise Refusal(folder, cause, _ANALYSE)
    if not path.exists():
        raise Refusal(folder, "it has no summary.json, so it is not a match folder", _ANALYSE)
    text = read_utf8(path)
    try:
        summary = json.loads(text)
        is_newer = summary["format_version"] > FORMAT_VERSION
        is_whole = summary.keys() >= _SUMMARY_KEYS
    except (ValueError, KeyError, TypeError):
        is_newer = is_whole = False
    if is_newer:
        raise Refusal(folder, "a newer playstate wrote this folder", "Upgrade playstate")
    if not is_whole:
        raise Refusal(path, "this is damaged, or is not playstate's", "Analyse the match again")
    return summary


def _read_status(path: Path) -> pl.DataFrame:
    table = read_table(path, ["period", "time", "in_play"], ["probability"])
    return table.cast({"in_play": pl.Boolean})


def _read_players(path: Path) -> pl.DataFrame:
    table = read_table(path, ["team", "player", *MEASURES, "name"])
    table = table.with_columns(to_numbers(str(path), table[name]) for name in MEASURES)
    return table.cast(dict.fromkeys(COUNTS, pl.Int64)).select("team", "player", *MEASURES, "name")
