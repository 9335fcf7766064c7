"""What the two teams are called: by the colour of their shirts, or as the user says."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.read.names import playing_teams, team_name

Teams = str | Sequence[str] | Mapping[str, str] | None

# Shirts as video shows them from a distance, beside grass of this brightness.
_GRASS = 105.0
_COLOURS = {
    "white": (205, 210, 205), "grey": (125, 128, 128), "black": (35, 38, 38),
    "red": (175, 50, 50), "maroon": (95, 35, 45), "orange": (215, 125, 45),
    "yellow": (200, 195, 50), "green": (60, 150, 70), "lime": (160, 215, 100),
    "sky blue": (135, 185, 215), "blue": (45, 70, 160), "navy": (30, 42, 75),
    "purple": (110, 60, 150), "pink": (220, 120, 170),
}  # fmt: skip
_OTHER_WORDS = {
    "gray": "grey",
    "light blue": "sky blue",
    "dark blue": "navy",
    "claret": "maroon",
    "gold": "yellow",
}
_HOW = "Give --teams red=Rovers,white=City; or --teams Rovers,City, first the team that starts on the left"


def parse_teams(teams: Teams) -> list[tuple[str | None, str]]:
    """Each team's colour, if it was given, and its name."""
    if teams is None:
        return []
    if isinstance(teams, Mapping):
        teams = [f"{colour}={name}" for colour, name in teams.items()]
    parsed: list[tuple[str | None, str]] = []
    for entry in teams.split(",") if isinstance(teams, str) else teams:
        word, is_by_colour, name = entry.partition("=")
        word = " ".join(word.lower().replace("-", " ").split())
        colour = _OTHER_WORDS.get(word, word) if is_by_colour else None
        if colour is not None and colour not in _COLOURS:
            raise Refusal(
                "--teams", f"{word!r} is not a colour", f"Choose from: {', '.join(_COLOURS)}"
            )
        parsed.append((colour, team_name((name if is_by_colour else entry).strip())))
    names = {name.casefold() for name in playing_teams(name for _, name in parsed)}
    if len(parsed) != 2 or len(names) != 2 or (parsed[0][0] and parsed[0][0] == parsed[1][0]):
        raise Refusal("--teams", "it must give two different teams", _HOW)
    return parsed


def team_names(
    shirts: Floats, grass: Floats, given: list[tuple[str | None, str]], left_team: int
) -> list[str]:
    """For the two `shirts` in order. `left_team` defends the left goal in the first period."""
    distances = _distances(shirts, grass)
    if not given:
        names = [list(_COLOURS)[row.argmin()] for row in distances]
        if names[0] != names[1]:
            return names
        shades = ("light", "dark") if shirts[0].sum() > shirts[1].sum() else ("dark", "light")
        return [f"{shade} {names[0]}" for shade in shades]
    (first_colour, first), (second_colour, second) = given
    is_swapped = left_team == 1
    if first_colour or second_colour:
        apart = [
            distances[:, list(_COLOURS).index(each)] if each else np.zeros(2)
            for each in (first_colour, second_colour)
        ]
        is_swapped = apart[0][1] + apart[1][0] < apart[0][0] + apart[1][1]
    return [second, first] if is_swapped else [first, second]


def _distances(shirts: Floats, grass: Floats) -> Floats:
    """(shirts, colours), by a measure near to the eye's, in which hue counts most."""
    # Video blurs colour more than brightness, so a small figure takes on some of the grass's.
    seen = (shirts - 0.3 * (grass - grass.mean())) * np.sqrt(_GRASS / (grass.mean() + 1))
    colours = np.vstack([seen.clip(0, 255), list(_COLOURS.values())]).astype(np.float32) / 255
    lab = cv2.cvtColor(colours[None], cv2.COLOR_RGB2Lab)[0]
    lab[:, 1:] *= 7 / np.sqrt(np.linalg.norm(lab[:, 1:], axis=1, keepdims=True) + 12)
    return np.linalg.norm((lab[:2, None] - lab[2:]) * [0.6, 1, 1], axis=-1)
