"""The ball in three dimensions, from the lines of sight along its path.

The path is cut into rolls and flights, wherever that explains it best. One camera cannot see
distance, but gravity fixes it for a flight: the ball must fall at 9.81 m/s², and not just seem to.
Each kind of piece is linear in its unknowns, so every possible piece is fitted in closed form.
"""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.video.tracks.ball_path import Candidates

RADIUS_M = 0.11
_GRAVITY = 9.81
_MOST_SIGHTINGS, _LONGEST_S = 32, 5.0
_PIXEL_SPREAD, _LEAST_SPREAD_M = 0.7, 0.05
_MOST_DOUBT_M = 3.0
_TOUCH_COST, _BOUNCE_COST = 1.0, 4.0
_SKIP_COST = 9.0
_FLIGHT_COST = 1.0


@dataclass(frozen=True)
class _Kind:
    """A piece's unknowns are its place, velocity and acceleration at its first sighting."""

    means: Floats  # (9,)
    spreads: Floats
    end_height: tuple[float, float]  # the mean and spread of the height at which it ends
    cost: float


_ROLL = _Kind(
    np.array([0, 0, RADIUS_M, 0, 0, 0, 0, 0, 0]),
    np.array([40, 40, 0.03, 8, 8, 0.02, 2.5, 2.5, 0.02]),
    (RADIUS_M, 9.0),
    0.0,
)
_FLIGHT = _Kind(
    np.array([0, 0, 0.5, 0, 0, 3, 0, 0, -_GRAVITY]),
    np.array([40, 40, 0.7, 11, 11, 4, 2.0, 2.0, 0.8]),
    (0.6, 0.9),
    _FLIGHT_COST,
)


def ball_places(candidates: Candidates, run: Ints) -> Floats:
    """(sightings, 3) for one unbroken run; NaN where the place cannot be told."""
    count = len(run)
    time, sights, origins = candidates.time[run], candidates.sights[run], candidates.origins[run]
    spreads = np.hypot(_PIXEL_SPREAD * candidates.pixel_m[run], _LEAST_SPREAD_M)
    # How a miss across the line of sight is weighed.
    weights = (np.eye(3) - sights[:, :, None] * sights[:, None]) / spreads[:, None, None] ** 2
    costs = np.full((count, _MOST_SIGHTINGS, 2), np.inf)  # by first sighting, length - 1 and kind
    sums = _Sums(count)
    for last in range(min(_MOST_SIGHTINGS, count)):
        firsts = np.flatnonzero(time[last:] - time[: count - last] <= _LONGEST_S)
        rows = firsts + last
        sums.add(firsts, time[rows] - time[firsts], weights[rows], origins[rows], spreads[rows])
        for number, kind in enumerate((_ROLL, _FLIGHT)):
            costs[firsts, last, number] = sums.fit(firsts, time[rows] - time[firsts], kind)[0]

    places = np.full((count, 3), np.nan)
    break_costs = np.where(candidates.reach[run] < 0.8, _TOUCH_COST, _BOUNCE_COST)
    for first, stop, kind in _best_pieces(costs, break_costs):
        sums, seconds, only = _Sums(1), time[first:stop] - time[first], np.zeros(1, int)
        for row in range(first, stop):
            sums.add(only, seconds[[row - first]], weights[[row]], origins[[row]], spreads[[row]])
        _, unknowns, information = sums.fit(only, seconds[-1:], kind)
        at = _at(seconds)
        doubt = np.sqrt(np.trace(at @ np.linalg.inv(information) @ at.mT, axis1=1, axis2=2))
        # The fit gives the distance, and the sighting the direction.
        ranges = ((at @ unknowns[0] - origins[first:stop]) * sights[first:stop]).sum(axis=1)
        to_ground = (RADIUS_M - origins[first:stop, 2]) / np.minimum(sights[first:stop, 2], -1e-6)
        found = origins[first:stop] + np.minimum(ranges, to_ground)[:, None] * sights[first:stop]
        places[first:stop] = np.where(doubt[:, None] <= _MOST_DOUBT_M, found, np.nan)
    return places


class _Sums:
    """The normal equations of many pieces, which grow by a sighting at a time."""

    def __init__(self, count: int) -> None:
        self._information, self._pull = np.zeros((count, 9, 9)), np.zeros((count, 9))
        self._rest = np.zeros(count)

    def add(
        self, pieces: Ints, seconds: Floats, weights: Floats, origins: Floats, spreads: Floats
    ) -> None:
        at = _at(seconds)
        pulled = (weights @ origins[..., None])[..., 0]
        self._information[pieces] += at.mT @ weights @ at
        self._pull[pieces] += (at.mT @ pulled[..., None])[..., 0]
        self._rest[pieces] += (pulled * origins).sum(axis=1)

    def fit(self, pieces: Ints, seconds: Floats, kind: _Kind) -> tuple[Floats, Floats, Floats]:
        """Minus the logarithm of each piece's evidence, its best unknowns, and their information."""
        height, spread = kind.end_height
        end = _at(seconds)[:, 2] / spread
        prior = np.diag(kind.spreads**-2.0) + end[:, :, None] * end[:, None]
        prior_pull = kind.means / kind.spreads**2 + end * height / spread
        information, pull = self._information[pieces] + prior, self._pull[pieces] + prior_pull
        unknowns = np.linalg.solve(information, pull[..., None])[..., 0]
        rest = (
            self._rest[pieces] + ((kind.means / kind.spreads) ** 2).sum() + (height / spread) ** 2
        )
        misfit = rest - (pull * unknowns).sum(axis=1)
        size = np.linalg.slogdet(information)[1] - np.linalg.slogdet(prior)[1]
        return 0.5 * (misfit + size) + kind.cost, unknowns, information


def _at(seconds: Floats) -> Floats:
    """(times, 3, 9): from the unknowns to the place at each time."""
    powers = np.stack([np.ones_like(seconds), seconds, seconds**2 / 2], axis=1)
    return (powers[:, None, :, None] * np.eye(3)[:, None]).reshape(-1, 3, 9)


def _best_pieces(costs: Floats, break_costs: Floats) -> list[tuple[int, int, _Kind]]:
    count = len(costs)
    # A piece starts about where the last one ended, so its place is not the surprise that it seems.
    costs = costs - 8.0
    costs[:, 0] = np.inf
    totals, choices = np.zeros(count + 1), np.zeros((count + 1, 2), int)
    for stop in range(1, count + 1):
        lengths = np.arange(min(stop, _MOST_SIGHTINGS))
        firsts = stop - 1 - lengths
        begin = np.minimum(break_costs[firsts], break_costs[firsts - 1])
        options = costs[firsts, lengths] + (totals[firsts] + begin)[:, None]
        options[0] = totals[stop - 1] + _SKIP_COST
        totals[stop], choices[stop] = options.min(), divmod(int(options.argmin()), 2)
    pieces, stop = [], count
    while stop:
        length, kind = choices[stop].tolist()
        if length:
            pieces.append((stop - 1 - length, stop, (_ROLL, _FLIGHT)[kind]))
        stop -= length + 1
    return pieces
