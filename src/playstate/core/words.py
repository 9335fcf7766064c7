"""How times, teams, players and football's terms are written for people."""

import re

from playstate.core.game import KIT_COLOURS
from playstate.core.results import Results

_HYPHENATED = {"kick_off": "kick-off", "throw_in": "throw-in"}


def clock(seconds: float | None, tenths: bool = False) -> str:
    if seconds is None:
        return "–"
    whole, tenth = divmod(max(round(10 * seconds) if tenths else 10 * round(seconds), 0), 10)
    return f"{whole // 60}:{whole % 60:02}" + f".{tenth}" * tenths


def term(word: str | None) -> str:
    """An action or a restart, in lower case."""
    return "unclear" if word is None else _HYPHENATED.get(word, word.replace("_", " "))


def plural(noun: str) -> str:
    if noun.endswith("y"):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "ch")) else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def team_label(results: Results, team: str) -> str:
    club = results.club(team)
    return club.capitalize() if club in ("home", "away", "opponent", *KIT_COLOURS) else club


def match_title(results: Results) -> str:
    return " v ".join(team_label(results, team) for team in results.teams)


def with_team_labels(results: Results, note: str) -> str:
    """A note names a team as the tables do, after "of", a colon or a comma."""
    teams = "|".join(map(re.escape, sorted(results.teams, key=len, reverse=True)))
    named = rf"(?:(?<=\bof )|(?<=[:,] ))({teams})(?=[ .,']|$)"
    return re.sub(named, lambda found: team_label(results, found[1]), note)


def person_label(id: str, name: str | None) -> str:
    """In a sentence, where a shirt number would not stand alone."""
    return name or (f"Player {id}" if id.isdecimal() else id)


def player_label(id: str, name: str | None) -> str:
    return f"{id} {name}" if name and name != id else id
