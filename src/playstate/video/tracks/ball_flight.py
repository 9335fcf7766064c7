"""The ball in three dimensions, from the lines of sight along its path.

The path is cut into rolls and flights, wherever that explains it best. One camera cannot see
distance, but gravity fixes it for a flight: the ball must fall at 9.81 m/s², and not just seem to.
Each kind of piece is linear in its unknowns, so every possible piece is fitted in closed form.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.video.tracks.ball_path import BESIDE, Candidates

RADIUS_M = 0.11
_GRAVITY = 9.81
_MOST_SIGHTINGS, _LONGEST_S = 32, 5.0
_PIXEL_SPREAD, _LEAST_SPREAD_M = 0.7, 0.05
_MOST_DOUBT_M = 3.0
# Costs are natural logarithms. A piece begins where the last ended, so its place is no surprise.
_TOUCH_COST, _BOUNCE_COST, _SKIP_COST = -7.0, -4.0, 9.0
_JOIN_SPREAD_M, _LONGEST_JOIN_S = 0.25, 0.5
_KICKER_SPREAD_M = 1.0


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
    end_height=(RADIUS_M, 9.0),
    cost=0.0,
)
_FLIGHT = _Kind(
    np.array([0, 0, 0.5, 0, 0, 3, 0, 0, -_GRAVITY]),
    np.array([40, 40, 0.7, 11, 11, 4, 2.6, 2.6, 1.2]),
    end_height=(0.6, 1.2),
    cost=1.0,
)


@dataclass(frozen=True, eq=False)
class _Equations:
    """Normal equations, with any leading axes. Those of independent evidence add up."""

    information: Floats  # (..., 9, 9)
    pull: Floats  # (..., 9)
    rest: Floats

    @classmethod
    def of(cls, seconds: Floats, places: Floats, weights: Floats) -> "_Equations":
        """That the ball is at `places`, with `weights` the inverse covariances."""
        at, pulled = _at(seconds), (weights @ places[..., None])
        return cls(
            at.mT @ weights @ at, (at.mT @ pulled)[..., 0], (pulled[..., 0] * places).sum(axis=-1)
        )

    def __add__(self, other: "_Equations") -> "_Equations":
        return _Equations(
            self.information + other.information, self.pull + other.pull, self.rest + other.rest
        )

    def __getitem__(self, rows: slice) -> "_Equations":
        return _Equations(self.information[rows], self.pull[rows], self.rest[rows])

    def total(self) -> "_Equations":
        return _Equations(
            self.information.sum(axis=0), self.pull.sum(axis=0), self.rest.sum(axis=0)
        )

    def solved(self) -> Floats:
        return np.linalg.solve(self.information, self.pull[..., None])[..., 0]

    def cost(self) -> Floats:
        """Minus the logarithm of the evidence, but for a constant."""
        misfit = self.rest - (self.pull * self.solved()).sum(axis=-1)
        return 0.5 * (misfit + np.linalg.slogdet(self.information)[1])


@dataclass(eq=False)
class _Piece:
    rows: slice
    start: float
    equations: _Equations

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        """Places and their covariances."""
        at = _at(times - self.start)
        return at @ self.equations.solved(), at @ np.linalg.inv(self.equations.information) @ at.mT

    def add(self, time: float, place: Floats, weights: Floats) -> None:
        self.equations += _Equations.of(np.array(time - self.start), place, weights)


def ball_places(candidates: Candidates, run: Ints) -> Floats:
    """(sightings, 3) for one unbroken run; NaN where the place cannot be told."""
    time, sights, origins = candidates.time[run], candidates.sights[run], candidates.origins[run]
    spreads = np.hypot(_PIXEL_SPREAD * candidates.pixel_m[run], _LEAST_SPREAD_M)
    # Only a miss across the line of sight counts.
    weights = (np.eye(3) - sights[:, :, None] * sights[:, None]) / spreads[:, None, None] ** 2
    is_beside = candidates.reach[run] < BESIDE
    pieces = []
    for rows, kind in _best_pieces(_piece_costs(time, origins, weights), is_beside):
        seconds = time[rows] - time[rows.start]
        equations = _Equations.of(seconds, origins[rows], weights[rows]).total()
        pieces.append(_Piece(rows, time[rows.start], equations + _prior(kind, seconds[-1])))
        for row in (rows.start, rows.stop - 1) if kind is _FLIGHT else ():
            if is_beside[row]:
                _draw_to_player(pieces[-1], time[row], candidates.beside[run[row]])
    _join(pieces, time)

    places = np.full((len(run), 3), np.nan)
    for piece in pieces:
        fitted, covariances = piece.at(time[piece.rows])
        sight, origin = sights[piece.rows], origins[piece.rows]
        # The fit gives the distance, and the sighting the direction.
        to_ground = (RADIUS_M - origin[:, 2]) / np.minimum(sight[:, 2], -1e-6)
        ranges = np.minimum(((fitted - origin) * sight).sum(axis=1), to_ground)
        is_known = np.trace(covariances, axis1=1, axis2=2) <= _MOST_DOUBT_M**2
        places[piece.rows] = np.where(is_known[:, None], origin + ranges[:, None] * sight, np.nan)
    return places


def _at(seconds: Floats) -> Floats:
    """(..., 3, 9): from the unknowns to the place at each time."""
    powers = np.stack([np.ones_like(seconds), seconds, seconds**2 / 2], axis=-1)
    return (powers[..., None, :, None] * np.eye(3)[:, None]).reshape(*np.shape(seconds), 3, 9)


def _prior(kind: _Kind, seconds: Floats) -> _Equations:
    height, spread = kind.end_height
    start = _Equations(
        np.diag(kind.spreads**-2.0),
        kind.means / kind.spreads**2,
        np.square(kind.means / kind.spreads).sum(),
    )
    return start + _Equations.of(seconds, np.array([0, 0, height]), np.diag([0, 0, spread**-2]))


def _piece_costs(time: Floats, origins: Floats, weights: Floats) -> Floats:
    """By first sighting, length less one, and kind."""
    count = len(time)
    costs, sums = (
        np.full((count, _MOST_SIGHTINGS, 2), np.inf),
        _Equations.of(0 * time, origins, weights),
    )
    for more in range(1, min(_MOST_SIGHTINGS, count)):
        seconds = time[more:] - time[:-more]
        sums = sums[:-1] + _Equations.of(seconds, origins[more:], weights[more:])
        for number, kind in enumerate((_ROLL, _FLIGHT)):
            prior = _prior(kind, seconds)
            cost = (sums + prior).cost() - 0.5 * np.linalg.slogdet(prior.information)[1] + kind.cost
            costs[:-more, more, number] = np.where(seconds <= _LONGEST_S, cost, np.inf)
    return costs


def _best_pieces(costs: Floats, is_beside: np.ndarray) -> list[tuple[slice, _Kind]]:
    count = len(costs)
    begin_costs = np.where(is_beside | np.roll(is_beside, 1), _TOUCH_COST, _BOUNCE_COST)
    totals, choices = np.zeros(count + 1), np.zeros((count + 1, 2), int)
    for stop in range(1, count + 1):
        lengths = np.arange(min(stop, _MOST_SIGHTINGS))
        firsts = stop - 1 - lengths
        options = costs[firsts, lengths] + (totals[firsts] + begin_costs[firsts])[:, None]
        options[0] = totals[stop - 1] + _SKIP_COST  # a sighting that fits neither side
        totals[stop], choices[stop] = options.min(), divmod(int(options.argmin()), 2)
    pieces, stop = [], count
    while stop:
        more, kind = choices[stop].tolist()
        if more:
            pieces.append((slice(stop - 1 - more, stop), (_ROLL, _FLIGHT)[kind]))
        stop -= more + 1
    return pieces[::-1]


def _draw_to_player(piece: _Piece, time: float, player: Floats) -> None:
    """A flight that begins or ends beside somebody in the picture, and may be so on the pitch."""
    place, covariance = piece.at(np.array(time))
    away, own = place[:2] - player, _KICKER_SPREAD_M**2 * np.eye(2)
    if away @ np.linalg.solve(covariance[:2, :2] + own, away) < 9:
        piece.add(time, np.append(player, 0), np.pad(np.linalg.inv(own), (0, 1)))


def _join(pieces: list[_Piece], time: Floats) -> None:
    """Each piece ends where the next begins. A roll's place is sure, and passes that on."""
    messages = []
    for order in (pieces, pieces[::-1]):
        told = [_Piece(each.rows, each.start, each.equations) for each in order]
        for at, (teller, hearer) in enumerate(pairwise(told)):
            earlier, later = sorted((teller.rows, hearer.rows), key=lambda rows: rows.start)
            ends = time[[earlier.stop - 1, later.start]]
            if np.ptp(ends) <= _LONGEST_JOIN_S:
                (here, covariances), (there, others) = teller.at(ends), hearer.at(ends)
                # When between the two sightings it turned is not known.
                turn = (here[1] - here[0] - there[1] + there[0]) / 3
                covariance = (
                    covariances.mean(axis=0) + np.outer(turn, turn) + _JOIN_SPREAD_M**2 * np.eye(3)
                )
                away = (here - there).mean(axis=0)
                if away @ np.linalg.solve(covariance + others.mean(axis=0), away) < 40:
                    message = ends.mean(), here.mean(axis=0), np.linalg.inv(covariance)
                    hearer.add(*message)
                    messages.append((order[at + 1], message))
    for piece, message in messages:
        piece.add(*message)
