"""One name for a club or a player, however each match spells it."""

from collections.abc import Iterable
from unicodedata import combining, normalize


def folded(name: str) -> str:
    """Without its case, its accents and any spare spaces."""
    plain = normalize("NFKD", name.upper().casefold())  # by way of capitals, for the dotless i
    letters = (each for each in plain if not combining(each))
    return " ".join("".join(letters).split())


def first_spellings(names: Iterable[str | None]) -> dict[str, str]:
    first: dict[str, str] = {}
    return {name: first.setdefault(folded(name), name) for name in dict.fromkeys(names) if name}
