"""Tells the units and origin of a table's positions from where they lie."""

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.read.tracking.samples import Samples
from playstate.read.tracking.units import NAME_THEM, UNITS, Units

_SHARES = (0.002, 0.1, 0.5, 0.9, 0.998)
# About five minutes of one team at 3 Hz: by then somebody has been near each touchline.
_ENOUGH_S = 280
_HUDDLE_M = 20
_BENCH_M = 8
_LONGEST_IN_A_QUARTER_S = 60


def find_units(source: str, players: Samples, pitch: Pitch | None) -> Units:
    """From the players alone, so that the answer is the same without the ball."""
    if _plainly_centred_metres(players.x):
        return UNITS["metres"]
    x, y = _quantiles(players.x), _quantiles(players.y)
    spread = max(x[3] - x[1], y[3] - y[1])
    if spread < 2.2:
        if spread > 0.05 and min(x[1], y[1]) >= 0 and max(x[3], y[3]) <= 1.05 and x[2] > 0.02:
            return UNITS["0-1"]
        if spread > 0 and _are_many(players):
            raise Refusal(
                source,
                f"all players stay within {spread:.2g} units of each other, as in latitude and"
                " longitude or a -1 to 1 scale",
                "Convert the positions to metres from the centre spot",
            )
    name = "centimetres" if min(np.abs(x[1:4]).max(), np.abs(y[1:4]).max()) > 150 else "metres"
    x, y = x / UNITS[name].per_metre, y / UNITS[name].per_metre
    size = pitch or Pitch()
    if name == "centimetres" and max(x[4] - x[0], y[4] - y[0]) < _HUDDLE_M and _are_many(players):
        cause = "the positions are too large for metres and too small for centimetres, like pixels"
        raise Refusal(source, cause, NAME_THEM)
    fits_centre = x[3] < size.length / 2 + 5 and y[3] < size.width / 2 + 2
    if fits_centre and _keep_to_one_quarter(players, x, y):
        if pitch is None:
            raise Refusal(
                source,
                f"positions run from 0 to {x[4]:.0f} and 0 to {y[4]:.0f}, as from the corner of a"
                " small pitch",
                "Give its size in metres with --pitch, such as --pitch 60x40",
            )
        fits_centre = False
    # Substitutes may be over a tenth of the positions, a few metres outside the near touchline.
    if (
        x[1] < -0.5
        or y[1] < -_BENCH_M
        or y[2] < _BENCH_M / 2
        or min(x[0], y[0]) < -10
        or fits_centre
    ):
        return UNITS[name]
    if name == "centimetres":
        return UNITS["centimetres-from-corner"]
    return _from_corner(source, players, x, y, size)


def _keep_to_one_quarter(players: Samples, x: Floats, y: Floats) -> bool:
    """From the centre spot, a team never stays for long where x and y are both positive."""
    is_long = np.ptp(players.time) >= _LONGEST_IN_A_QUARTER_S
    return bool(min(x[0], y[0]) > -4 and min(x[1], y[1]) > 0 and is_long and _are_many(players))


def _are_many(players: Samples) -> bool:
    return len(np.unique(players.track)) >= 6


def _plainly_centred_metres(x: Floats) -> bool:
    """The usual case, told without sorting."""
    below = [np.count_nonzero(x < mark) / len(x) for mark in (-150, -3, 0, 150)]
    return bool(below[0] < 0.1 < below[1] and below[2] < 0.9 < below[3])


def _from_corner(source: str, players: Samples, x: Floats, y: Floats, pitch: Pitch) -> Units:
    if y[4] > pitch.width + 8:
        if x[4] > 106 or y[4] > 112:
            raise Refusal(
                source,
                f"positions reach {x[4]:.0f} by {y[4]:.0f}, which fits neither 0-100 nor metres on"
                f" a {pitch.length:g} × {pitch.width:g} pitch",
                "If they are metres, give the size with --pitch; otherwise convert them to metres",
            )
        return UNITS["0-100"]
    # On a 0-100 scale, a team that has played for minutes has been far beyond y = 68.
    spans_the_width = y[0] < 0.2 * pitch.width and y[4] > 0.8 * pitch.width
    seconds = len(np.unique(players.time.astype(np.int32)))
    whole_team = len(np.unique(players.track)) >= 7
    is_small = x[4] < pitch.length + 5 < 75
    if (
        x[4] > 101
        or (is_small and y[4] < pitch.width + 4)
        or (spans_the_width and whole_team and seconds > _ENOUGH_S)
    ):
        return UNITS["metres-from-corner"]
    raise Refusal(
        source,
        f"positions (x up to {x[4]:.0f}, y up to {y[4]:.0f}) fit both metres from a corner and a"
        " 0-100 scale",
        "Say which with --units metres-from-corner or --units 0-100",
    )


def _quantiles(values: Floats) -> Floats:
    places = [round(share * (len(values) - 1)) for share in _SHARES]
    return np.sort(values)[places].astype(float)
