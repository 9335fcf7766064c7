"""Reads a club's thresholds, and settles which apply to each player of a match."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.match import Match, Player
from playstate.core.thresholds import Thresholds
from playstate.folder.layout import SUMMARY, TRACKING, find_table, is_ours
from playstate.read.names import team_name
from playstate.read.options import ReadOptions
from playstate.read.positions import position_key
from playstate.read.tabular.columns import Column, column_name
from playstate.read.tabular.table import open_table
from playstate.read.threshold_cells import MAX_SPEED, parse_heading, parse_threshold
from playstate.read.tracking.roster import find_player

# Any of `team`, `position` and `player`, and thresholds as `parse_threshold` gives them.
Rule = dict[str, str]

_WHO = ("team", "position", "player")
_COLUMNS = {
    **{name: name for name in (*_WHO, "value", "unit")},
    **dict.fromkeys(("threshold", "setting", "measure", "metric", "band", "zone"), "threshold"),
    **{"role": "position", "athlete": "player", "number": "player", "units": "unit"},
    "name": "name",
}
_BANDS = ("jogging", "running", "high_speed", "sprint")


def given_rules(given: Any, source: Any, options: ReadOptions) -> list[Rule]:
    """Those given; or else those of a folder's thresholds.csv, or of its earlier analysis."""
    if given is not None:
        return read_rules(given, options)
    if file := own_thresholds(source):
        return read_rules(file, options)
    folder = _folder_of(source)
    summary = json.loads((folder / SUMMARY).read_bytes()) if folder and is_ours(folder) else {}
    return summary.get("thresholds", {}).get("given", [])


def own_thresholds(source: Any) -> Path | None:
    """The table in a match folder or a folder of GPS files."""
    folder = _folder_of(source)
    return folder and find_table(folder, "thresholds")


def _folder_of(source: Any) -> Path | None:
    if not isinstance(source, str | PathLike):
        return None
    path = Path(source).expanduser()
    folder = path.parent if path.name == TRACKING else path
    return folder if folder.is_dir() else None


def read_rules(given: Any, options: ReadOptions) -> list[Rule]:
    """From a dict, or a table with a row for each threshold or a column for each."""
    if isinstance(given, Mapping):
        given = pl.DataFrame({name: [str(value)] for name, value in given.items()})
    if isinstance(given, str | PathLike):
        given = Path(given).expanduser()
    table = open_table(given, options.encoding, _could_head)
    named = [(at, each.strip()) for at, each in enumerate(table.header) if each.strip()]
    names = {at: _COLUMNS.get(column_name(written), written) for at, written in named}
    has_rows = "value" in names.values()
    if has_rows and "threshold" not in names.values():
        names = {at: "threshold" if name == "name" else name for at, name in names.items()}
    if len(set(names.values())) < len(names):
        raise Refusal(table.source, "two columns have the same meaning", "Remove one")
    cells = table.read({name: Column(at) for at, name in names.items()}, numbers=())
    # A column with no number in it is a remark. Any other may be a threshold, misspelt.
    remarks = [
        c.name for c in cells if not parse_heading(c.name) and not c.str.contains(r"^\W*\d").any()
    ]
    rules: dict[tuple[str | None, ...], Rule] = {}
    for row in cells.rows(named=True):
        row["player"] = row.get("player") or row.get("name")
        who = {name: row[name] for name in _WHO if row.get(name)}
        rule = rules.setdefault(tuple(map(who.get, _WHO)), who)
        values = {name: cell for name, cell in row.items() if name not in (*_COLUMNS, *remarks)}
        if has_rows:
            value = row["value"] and f"{row['value']} {row.get('unit') or ''}"
            values = {row.get("threshold") or "": value} if value else {}
        for written, cell in values.items():
            for name, value in parse_threshold(table.source, written, cell).items():
                if rule.setdefault(name, value) != value:
                    raise Refusal(table.source, f"{written} is set twice", "Keep one of the two")
    if not (found := [rule for rule in rules.values() if rule.keys() - _WHO]):
        remedy = "Give the columns threshold and value, and rows such as: sprint, 24 km/h"
        raise Refusal(table.source, "it sets no threshold", remedy)
    return found


def _could_head(cell: str) -> bool:
    return column_name(cell) in _COLUMNS or parse_heading(cell) is not None


def settle(match: Match, rules: list[Rule]) -> dict[str, Any]:
    """The summary's `thresholds`. The roster overrules a player's row, a position's and the club's.

    A player's entry holds only what differs from the club's.
    """
    club = asdict(_thresholds([rule for rule in rules if not rule.keys() & set(_WHO)], "the club"))
    whose = [_players_of(match, rule) for rule in rules]
    by_reach = sorted(
        zip(rules, whose, strict=True), key=lambda pair: [name in pair[0] for name in _WHO[::-1]]
    )
    players: dict[str, dict[str, Any]] = {}
    unscaled, notes = [], []
    for player in match.players:
        if not player.identified:
            continue
        own = [*(rule for rule, some in by_reach if player in some), player.thresholds]
        who = player.name or f"{player.id} of {player.team}"
        try:
            settled = asdict(_thresholds(own, who))
        except Refusal as refusal:  # as when a share of a keeper's top speed is no high speed
            settled = asdict(_thresholds([_without_shares(rule) for rule in own], who))
            notes.append(
                f"With shares of the top speed, {refusal.cause}. So they are not used there."
            )
        if differing := {name: value for name, value in settled.items() if value != club[name]}:
            players.setdefault(player.team, {})[player.id] = differing
        if not settled[MAX_SPEED] and any(_shares(rule) for rule in own):
            unscaled.append(who)
    if unscaled:
        some = ", ".join(unscaled) if len(unscaled) <= 5 else f"{len(unscaled)} players"
        notes.append(
            f"Thresholds that are shares of a top speed do not apply to {some}. "
            "Give each player's max_speed in the roster."
        )
    notes += _unused([rule for rule, some in by_reach if not some], match)
    return {"club": club, "players": players, "given": rules, "notes": notes}


def _unused(rules: list[Rule], match: Match) -> list[str]:
    """A note on the rows that are for nobody, as after a slip of the pen."""
    if not (names := [" ".join(filter(None, map(rule.get, _WHO))) for rule in rules]):
        return []
    note = f"The thresholds for {', '.join(names)} apply to nobody in this match."
    if any("position" in rule for rule in rules):
        positions = dict.fromkeys(player.role for player in match.players if player.role)
        note += f" Its positions are {', '.join(positions) or 'not given'}."
    return [note]


def _without_shares(rule: Rule) -> Rule:
    return {name: text for name, text in rule.items() if name not in _shares(rule)}


def _players_of(match: Match, rule: Rule) -> list[Player]:
    players = list(match.players)
    if "team" in rule:
        clubs = match.quality.get("team_names", {})
        team = team_name(rule["team"], [*match.teams, *clubs.values()])
        players = [each for each in players if team in (each.team, clubs.get(each.team))]
    if "player" in rule:
        squads = ({each.id: each for each in players if each.team == team} for team in match.teams)
        players = [found for squad in squads if (found := find_player(rule, squad))]
        if len(players) > 1:
            cause = f"both teams have a player {rule['player']}"
            raise Refusal("--thresholds", cause, "Add the column team, or give the player's name")
    elif "position" in rule:
        wanted = rule["position"]
        players = [
            each
            for each in players
            if position_key(wanted, sided=True)
            in (position_key(each.role), position_key(each.role, sided=True))
        ]
    return players


def _shares(rule: Rule) -> dict[str, float]:
    given = {name: text for name, text in rule.items() if name not in _WHO}
    return {name: float(text[:-1]) / 100 for name, text in given.items() if text.endswith("%")}


def _thresholds(rules: list[Rule], who: str) -> Thresholds:
    """Later rules overrule earlier ones. With no top speed, a share is passed over."""
    top = next((float(rule[MAX_SPEED]) for rule in rules[::-1] if MAX_SPEED in rule), None)
    values: dict[str, Any] = {}
    shares: dict[str, float] = {}
    for rule in rules:
        own = _shares(rule)
        for name in rule.keys() - _WHO - own.keys():
            values[name] = float(rule[name])
            shares.pop(name, None)
        if top:
            values |= {name: round(share * top, 2) for name, share in own.items()}
            shares |= own
    thresholds = Thresholds(**values, shares=dict(sorted(shares.items())))
    speeds = thresholds.bands_kmh[1:]
    for (slower, low), (faster, high) in pairwise(zip(_BANDS, speeds, strict=True)):
        if high <= low:
            cause = f"for {who}, {faster} begins at {high:g} km/h and {slower} at {low:g} km/h"
            raise Refusal("The thresholds", cause, f"Set {slower} below {faster}")
    return thresholds
