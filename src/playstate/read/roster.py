"""The optional roster: names, roles, match-sheet order, and when each player was on."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from playstate.arrays import Bools, Floats
from playstate.errors import Refusal
from playstate.match import Player
from playstate.read.cells import to_numbers
from playstate.read.clock import NOMINAL_START_S
from playstate.read.names import role_name, same_id, team_name
from playstate.read.table import read_table, source_name

Moment = tuple[int, float]  # a period, and seconds since it began
_ALWAYS = ((0, -np.inf), (99, np.inf))
_LAST_MINUTE = 135
_SPELLINGS = (
    "Write a minute (63 or 45+2), the match clock (62:30) or a period and its time (2 17:30)"
)


@dataclass(frozen=True)
class Roster:
    players: tuple[Player, ...]  # the tracked players that it lists, in its order
    spells: dict[tuple[str, str], list[tuple[Moment, Moment]]]

    def is_on(self, player: Player, period: int, time: Floats) -> Bools:
        on = np.zeros(len(time), bool)
        for (first, start), (last, end) in self.spells.get((player.team, player.id), [_ALWAYS]):
            if first <= period <= last:
                on |= ((period > first) | (time >= start)) & ((period < last) | (time < end))
        return on


def read_roster(source: Any, tracked: list[Player], encoding: str) -> Roster:
    name = source_name(source)
    table = read_table(source, ("team", "player"), ("name", "role", "on", "off"), encoding=encoding)
    by_team: dict[str, dict[str, Player]] = {}
    for player in tracked:
        by_team.setdefault(player.team, {})[player.id] = player
    players: dict[Player, Player] = {}
    spells: dict[tuple[str, str], list[tuple[Moment, Moment]]] = {}
    rows = table.drop_nulls(["team", "player"]).rows(named=True)
    rows = [row for row in rows if row["team"].lower() != "team"]
    in_seconds = any(_is_seconds(row.get(column)) for row in rows for column in ("on", "off"))
    for row in rows:
        squad = by_team.get(team_name(row["team"], by_team), {})
        found = squad.get(same_id(row["player"], squad) or "") or next(
            (player for player in squad.values() if player.provider_id == row["player"]), None
        )
        if found is None:
            continue
        known = players.get(found, found)
        players[found] = replace(
            known, name=row.get("name") or known.name, role=role_name(row.get("role")) or known.role
        )
        on = _moment(name, "on", row.get("on"), in_seconds) or _ALWAYS[0]
        off = _moment(name, "off", row.get("off"), in_seconds) or _ALWAYS[1]
        if off < on:
            cause = f"player {found.id} of {found.team} goes off before coming on"
            raise Refusal(name, cause, _SPELLINGS)
        spells.setdefault((found.team, found.id), []).append((on, off))
    _refuse_strangers(name, rows, by_team, list(players))
    return Roster(tuple(players.values()), spells)


def _refuse_strangers(
    source: str, rows: list[dict], by_team: dict[str, dict[str, Player]], matched: list[Player]
) -> None:
    """Unused substitutes and an untracked rival are normal; a team that fits nobody is not."""
    listed = {team_name(row["team"], by_team) for row in rows}
    unmatched = sorted(set(by_team) - {player.team for player in matched})
    if not matched or (unmatched and listed - {player.team for player in matched}):
        team = unmatched[0]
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
    if written is None or written.lower().strip("-–") in ("", "n/a", "na"):
        return None
    text = re.sub(r"['’]|min\.?", "", written.lower()).strip()
    if text in ("ht", "half-time"):
        return 2, -np.inf

    def number(part: str) -> float:
        try:
            value = to_numbers(source, pl.Series(column, [part]))[0]
        except Refusal:
            value = None
        if value is None or not value >= 0:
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
