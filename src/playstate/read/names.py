"""How teams, officials and roles are spelt, and the order of names."""

import re
from collections.abc import Iterable

from playstate.core.errors import Refusal

_OFFICIAL = re.compile(
    r"(main |assistant |match |fourth )?(ref|referee|official|linesm[ae]n|umpire)s?( ?\d)?"
)
_NO_TEAM = {"-", "-1", "?", "unknown", "none", "null", "n/a", "neutral", "other", "football"}
_KEEPER = {"gk", "g", "goalkeeper", "goal keeper", "keeper", "goalie", "tw", "torwart", "portero"}


def team_name(written: str, others: Iterable[str] = ()) -> str:
    """One spelling for names that differ only in case."""
    folded = written.casefold()
    if folded in ("home", "away", "ball"):
        return folded
    return min((name for name in others if name.casefold() == folded), default=written)


def is_official(name: str) -> bool:
    return bool(_OFFICIAL.fullmatch(name.lower().replace("_", " ")))


def playing_teams(names: Iterable[str]) -> set[str]:
    """Without the ball and the officials, nor a third name that says the team is not known."""
    teams = {name for name in names if name not in ("", "ball")}
    teams = {name for name in teams if not is_official(name)}
    return teams if len(teams) <= 2 else {name for name in teams if name.lower() not in _NO_TEAM}


def refuse_a_third_team(source: str, names: Iterable[str]) -> None:
    written = list(names)
    teams = sorted(playing_teams(team_name(name, written) for name in written))
    if len(teams) > 2:
        raise Refusal(
            source,
            f"there are {len(teams)} teams: {', '.join(map(repr, teams[:6]))}",
            "Use two team names, and 'ball' and 'referee' for the rest",
        )


def role_name(written: str | None) -> str | None:
    if not written:
        return None
    return "goalkeeper" if written.lower() in _KEEPER else written


def natural(name: str) -> tuple[list[tuple[int, str] | str], str]:
    """A sort key that puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    digits = [part.lstrip("0") for part in parts]
    return [(len(digits[at]), digits[at]) if at % 2 else p for at, p in enumerate(parts)], name


def same_id(written: str, ids: Iterable[str]) -> str | None:
    """The one id that a person or a spreadsheet could have turned into `written`: 07 into 7."""
    ids = list(ids)
    if written in ids:
        return written
    alike = [id for id in ids if id.casefold().lstrip("0") == written.casefold().lstrip("0")]
    return alike[0] if len(alike) == 1 else None
