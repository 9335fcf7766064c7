"""What the two teams are called: by the colour of their shirts, or as the user says."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.game import KIT_COLOURS
from playstate.read.names import playing_teams, team_name

Teams = str | Sequence[str] | Mapping[str, str] | None

# How green the grass is on a bright day. Bluer grass is the camera's doing.
_GRASS, _BLUEST_GRASS = 135.0, 0.66
_MOST_MISFIT = 27.0  # between a colour that was given and the one that is nearest
_RARE = ("grey", "maroon", "green", "lime", "purple", "pink")
_OTHER_WORDS = {
    "gray": "grey",
    "light blue": "sky blue",
    "dark blue": "navy",
    "claret": "maroon",
    "gold": "yellow",
}
_HOW = "Give --teams red=Rovers,white=City; or Rovers,City, first the team that starts on the left"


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
        if colour is not None and colour not in KIT_COLOURS:
            raise Refusal(
                "--teams", f"{word!r} is not a colour", f"Choose from: {', '.join(KIT_COLOURS)}"
            )
        parsed.append((colour, team_name((name if is_by_colour else entry).strip())))
    if unusable := [name for _, name in parsed if not playing_teams([name])]:
        raise Refusal("--teams", f"{unusable[0]!r} cannot be a team's name", _HOW)
    is_one_by_colour = len(parsed) == 1 and parsed[0][0]
    names = {name.casefold() for _, name in parsed}
    if not is_one_by_colour and (
        len(parsed) != 2 or len(names) != 2 or parsed[0][0] == parsed[1][0] is not None
    ):
        raise Refusal("--teams", "it must give two different teams", _HOW)
    return parsed


def colour_names(shirts: Floats, grass: Floats) -> list[str]:
    """The two different KIT_COLOURS that are nearest to the shirts."""
    return [list(KIT_COLOURS)[at] for at in linear_sum_assignment(_distances(shirts, grass))[1]]


def team_names(
    shirts: Floats, grass: Floats, given: list[tuple[str | None, str]], left_team: int
) -> list[str]:
    """For the two `shirts` in order. `left_team` defends the left goal in the first period."""
    names, distances = colour_names(shirts, grass), _distances(shirts, grass)
    excess = distances - distances.min(axis=1, keepdims=True)
    misfits = np.zeros((len(given), 2))
    for misfit, (colour, _) in zip(misfits, given, strict=True):
        misfit[:] = excess[:, list(KIT_COLOURS).index(colour)] if colour else [0, 0]
    misfits[:1, 1 - left_team] += 1e-6  # which decides where there are no colours
    seen = " and ".join(names)
    for entry, team in zip(*linear_sum_assignment(misfits), strict=True):
        colour, names[team] = given[entry]
        if misfits[entry, team] > _MOST_MISFIT:
            cause = f"no team wears {colour}: the shirts look {seen}"
            raise Refusal("--teams", cause, "Give those colours")
    if names[0].casefold() == names[1].casefold():
        raise Refusal("--teams", f"the other team is called {names[0]} too", _HOW)
    return names


def _distances(shirts: Floats, grass: Floats) -> Floats:
    """(shirts, colours), by a measure near to the eye's, in which hue counts most.

    A small figure takes on some of the grass's colour, so each colour is tried mixed with it.
    """
    balance = np.array([1.0, 1, min(_BLUEST_GRASS * grass[1] / (grass[2] + 1), 1)])
    balance *= (_GRASS / (grass[1] + 1)) ** 0.7
    mixes = np.linspace(0, 0.5, 6)[:, None, None]
    mixed = (1 - mixes) * np.array(list(KIT_COLOURS.values())) + mixes * grass * balance
    seen, mixed = _lab((shirts * balance)[None])[0], _lab(mixed)
    distances = np.linalg.norm((seen[:, None, None] - mixed) * [0.5, 1, 1], axis=-1)
    return (distances + 8 * mixes[..., 0]).min(axis=1) + [
        7 * (name in _RARE) for name in KIT_COLOURS
    ]


def _lab(colours: Floats) -> Floats:
    return cv2.cvtColor((colours / 255).clip(0, 1).astype(np.float32), cv2.COLOR_RGB2Lab)
