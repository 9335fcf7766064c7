"""The optional roster: names, positions, thresholds, their order, and when each player was on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats, runs
from playstate.core.errors import Refusal
from playstate.core.limits import LONGEST_PERIOD_S, MOST_PLAYERS, too_many_players
from playstate.core.match import Period, Player, Spell
from playstate.read.clock import NOMINAL_START_S
from playstate.read.names import refuse_a_third_team, role_name, same_id, team_name
from playstate.read.options import ReadOptions
from playstate.read.tabular.cells import to_numbers
from playstate.read.tabular.table import read_table, source_name
from playstate.read.threshold_cells import parse_heading, parse_threshold
from playstate.read.tracking.samples import NO_TEAM

Moment = tuple[int, float]  # a period, and seconds since it began
_ALWAYS = ((0, -np.inf), (99, np.inf))
_LAST_MINUTE = 135
_OPENING_S = 60
_FULL_TEAM = 11
_NO_MOMENT = ("", "n/a", "na", "end", "ft", "full-time", "full time")
_SPELLINGS = (
    "Write a minute (63 or 45+2), the match clock (62:30) or a period and its time (2 17:30)"
)


@dataclass(frozen=True)
class Roster:
    players: tuple[Player, ...]  # the tracked players that it lists, in its order
    spells: dict[tuple[str, str], list[tuple[Moment, Moment]]]
    notes: list[str]
    has_time_columns: bool

    def is_on(self, player: Player, period: int, time: Floats) -> Bools:
        on = np.zeros(len(time), bool)
        for (first, start), (last, end) in self.spells.get((player.team, player.id), [_ALWAYS]):
            if first <= period <= last:
                on |= ((period > first) | (time >= start)) & ((period < last) | (time < end))
        return on

    def has_times(self, player: Player) -> bool:
        return any(spell != _ALWAYS for spell in self.spells.get((player.team, player.id), ()))

    def stays(
        self, players: Sequence[Player], periods: Sequence[Period]
    ) -> dict[tuple[str, str], list[Spell]]:
        """When each listed player was on. Empty cells mean the whole match only for a starter."""
        starts = _starters(players, periods[0])
        return {
            (player.team, player.id): [
                Spell(period.number, float(period.time[begin]), float(period.time[stop - 1]))
                for period in periods
                for begin, stop in runs(self.is_on(player, period.number, period.time))
            ]
            for player, is_starter in zip(players, starts, strict=True)
            if (player.team, player.id) in self.spells and (is_starter or self.has_times(player))
        }


def _starters(players: Sequence[Player], first: Period) -> Bools:
    """Those seen in the opening, and those who then join them all, as after a late first fix."""
    seen = ~np.isnan(first.positions[..., 0])
    since = np.where(seen.any(axis=0), first.time[seen.argmax(axis=0)], np.inf)
    starts = since <= first.time[0] + _OPENING_S
    team = np.array([player.team for player in players])
    for column in np.argsort(since)[starts.sum() : np.isfinite(since).sum()]:
        side = team == team[column]
        after = seen[seen[:, column]][:, side].sum(axis=1)
        starts[column] = starts[side].sum() < np.median(after) <= _FULL_TEAM
    return starts


def read_roster(source: Any, tracked: list[Player], options: ReadOptions) -> Roster:
    name = source_name(source)
    by_team: dict[str, dict[str, Player]] = {}
    for player in tracked:
        by_team.setdefault(player.team, {})[player.id] = player
    rows = _rows(source, options, tracked, tracked[0].team if len(by_team) == 1 else None)
    players: dict[Player, Player] = {}
    spells: dict[tuple[str, str], list[tuple[Moment, Moment]]] = {}
    untracked = []
    in_seconds = any(_is_seconds(row.get(column)) for row in rows for column in ("on", "off"))
    for row in rows:
        found = find_player(row, by_team.get(team_name(row["team"], by_team), {}))
        if found is None:
            if (row.get("on") or row.get("off")) and team_name(row["team"], by_team) in by_team:
                untracked.append(f"{row['player']} of {row['team']}")
            continue
        known = players.get(found, found)
        players[found] = replace(
            known,
            name=row.get("name") or known.name,
            role=_role(row) or known.role,
            thresholds=known.thresholds | _thresholds(name, row),
        )
        on = _moment(name, "on", row.get("on"), in_seconds) or _ALWAYS[0]
        off = _moment(name, "off", row.get("off"), in_seconds) or _ALWAYS[1]
        if off < on:
            cause = f"player {found.id} of {found.team} goes off before coming on"
            raise Refusal(name, cause, _SPELLINGS)
        spells.setdefault((found.team, found.id), []).append((on, off))
    _refuse_strangers(name, rows, by_team, list(players))
    note = f"The roster has times for players who are not tracked: {', '.join(untracked)}."
    return Roster(
        tuple(players.values()),
        spells,
        [note] if untracked else [],
        bool(rows and rows[0].keys() & {"on", "off"}),
    )


def give_teams(tracks: tuple[Player, ...], options: ReadOptions) -> tuple[Player, ...]:
    """Players with no team get the roster's, or else are the home team."""
    source = options.roster
    rows = [] if source is None else _rows(source, options, tracks, "home")
    teams = sorted({team_name(row["team"], (r["team"] for r in rows)) for row in rows}) or ["home"]
    loose = {track.id: track for track in tracks if track.team == NO_TEAM}
    team_of: dict[Player | None, str] = {}
    for row in rows:
        team = team_name(row["team"], teams)
        if team_of.setdefault(found := find_player(row, loose), team) != team and found:
            cause = f"{found.id} is in both teams, and the tracking does not say which is meant"
            raise Refusal(source_name(source), cause, "Give each player an id of their own")
    if len(teams) > 1 and (unlisted := [id for id, track in loose.items() if track not in team_of]):
        cause = f"it does not say which team {', '.join(unlisted[:5])} played for"
        raise Refusal(source_name(source), cause, "List every player that the tracking has")
    return tuple(
        replace(track, team=team_of.get(track, teams[0])) if track.team == NO_TEAM else track
        for track in tracks
    )


def _rows(
    source: Any, options: ReadOptions, tracked: Sequence[Player], only_team: str | None
) -> list[dict]:
    """Where only one team is tracked, the roster need not name it."""
    columns = ("team", "player", "name", "number", "position", "role", "on", "off")
    required = 0 if only_team else 1
    table = read_table(
        source, columns[:required], columns[required:], encoding=options.encoding, keep_others=True
    )
    if "team" not in table:
        table = table.with_columns(team=pl.lit(only_team))
    if table.height > 10 * MOST_PLAYERS:
        raise too_many_players(source_name(source))
    if "number" in table and "player" in table:
        squad = {player.id: player for player in tracked}
        if not any(
            find_player({"player": written}, squad) for written in table["player"].drop_nulls()
        ):
            # The tracking knows the players by their shirts, and `player` is their name.
            table = table.drop("player") if "name" in table else table.rename({"player": "name"})
    if not (who := [name for name in ("player", "number", "name") if name in table]):
        cause = "there is no column 'player' or 'name'"
        raise Refusal(source_name(source), cause, "Give a table with the columns team, player")
    table = table.with_columns(player=pl.coalesce(who)).drop_nulls(["team", "player"])
    refuse_a_third_team(source_name(source), table["team"].unique())
    return table.rows(named=True)


def _role(row: dict) -> str | None:
    roles = [role_name(row.get(column)) for column in ("position", "role")]
    return "goalkeeper" if "goalkeeper" in roles else roles[0] or roles[1]


def _thresholds(source: str, row: dict) -> dict[str, str]:
    given = (parse_threshold(source, name, row[name]) for name in row if parse_heading(name))
    return {name: value for each in given for name, value in each.items()}


def find_player(row: dict, squad: dict[str, Player]) -> Player | None:
    """By id, by the provider's id, or by name, since vests know their players by name."""
    if id := same_id(row["player"], squad) or same_id(row["player"].lstrip("#"), squad):
        return squad[id]
    names = {name.casefold() for name in (row["player"], row.get("name")) if name}
    players = [p for p in squad.values() if p.provider_id == row["player"]] or [
        p for p in squad.values() if names & {p.id.casefold(), (p.name or "").casefold()}
    ]
    return players[0] if len(players) == 1 else None


def _refuse_strangers(
    source: str, rows: list[dict], by_team: dict[str, dict[str, Player]], matched: list[Player]
) -> None:
    """Unused substitutes and an untracked rival are normal; a team that fits nobody is not."""
    listed = {team_name(row["team"], by_team) for row in rows}
    unmatched = sorted(set(by_team) - {player.team for player in matched})
    if not matched or (unmatched and listed - {player.team for player in matched}):
        team = min(unmatched, key=lambda name: name not in listed)
        raise Refusal(
            source,
            f"it lists none of the tracked players of {team!r}, such as {min(by_team[team])!r}"
            f" (its teams are {', '.join(sorted(listed)) or 'missing'})",
            "Spell teams and players as the tracking does",
        )


def _is_seconds(written: str | None) -> bool:
    plain = re.fullmatch(r"(\d+)([.,]\d*)?", written or "")
    return plain is not None and int(plain[1]) > _LAST_MINUTE


def _moment(source: str, column: str, written: str | None, in_seconds: bool) -> Moment | None:
    if written is None or written.lower().strip("-–") in _NO_MOMENT:
        return None
    text = re.sub(r"['’]|min\.?", "", written.lower()).strip()
    if text in ("start", "ko"):  # unlike an empty cell, this says that the player began the match
        return (1, -np.inf) if column == "on" else None
    if text in ("ht", "half-time", "half time"):
        return 2, -np.inf

    def number(part: str) -> float:
        try:
            value = to_numbers(source, pl.Series(column, [part]))[0]
        except Refusal:
            value = None
        if value is None or not 0 <= value <= LONGEST_PERIOD_S:
            raise Refusal(source, f"{column} is {written!r}, which is not a time", _SPELLINGS)
        return float(value)

    if in_period := re.fullmatch(r"([1-9])[ /]+([\d:.,]+)", text):
        return int(in_period[1]), number(in_period[2])
    regular, plus, added = text.replace("e+", "e").partition("+")
    clock = number(regular) * (1 if in_seconds or ":" in regular else 60)
    # 45 is half-time, 45+2 is before it, and 93 is added time unless written with its period.
    period = 1 + (clock > NOMINAL_START_S[2] if plus else clock >= NOMINAL_START_S[2])
    seconds = clock - NOMINAL_START_S.get(period, 0)
    if plus:
        seconds += number(added) * (1 if ":" in added else 60)
    elif column == "off" and clock == NOMINAL_START_S[3]:
        return None
    elif clock > NOMINAL_START_S[3] + 900:
        period, seconds = 4, clock - NOMINAL_START_S[4]
    return period, seconds if seconds else -np.inf
