"""Short pieces of track that are surely one person: a piece ends wherever there is any doubt."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from playstate.core.arrays import Floats, Ints, equal_runs
from playstate.video.tracks.motion import Moving
from playstate.video.tracks.people import People

_LEAST_SCORE_TO_BEGIN = 0.45
_LONGEST_MISS_S = 0.45
_GATE = 11.0  # a cost, in natural logarithms
_CLEAR_MARGIN = 1.5  # by which a pairing must beat exchanging it with another
_KIT_WEIGHT, _KIT_MEMORY = 0.7, 0.85


def find_pieces(people: People, kits: Floats) -> Ints:
    """The piece of each row, or -1. `kits` are log-probabilities."""
    pieces = np.full(len(people), -1)
    chances = kit_chances(people, kits)
    moving = Moving.at(people.places[:0], people.covariances[:0])
    numbers, last_seen, worn = np.zeros(0, int), np.zeros(0), np.zeros((0, 3))
    count, before = 0, 0.0
    for first, stop in equal_runs(people.seen.frame):
        time, here = people.time[first], slice(first, stop)
        places, covariances, scores = (
            people.places[here],
            people.covariances[here],
            people.seen.scores[here],
        )
        is_alive = time - last_seen <= _LONGEST_MISS_S
        moving = moving[is_alive].after(time - before)
        numbers, last_seen, worn, before = (
            numbers[is_alive],
            last_seen[is_alive],
            worn[is_alive],
            time,
        )

        costs = moving.surprise(places, covariances) - _KIT_WEIGHT * np.log(worn @ chances[here].T)
        costs = np.minimum(costs - 2 * np.log(scores), _GATE)
        tracks, rows = linear_sum_assignment(costs)
        is_paired = costs[tracks, rows] < _GATE
        tracks, rows = tracks[is_paired], rows[is_paired]
        # Where another pairing is nearly as good, both get new numbers for linking to decide on.
        doubted = tracks[_is_in_doubt(costs, tracks, rows)]
        numbers[doubted], count = count + np.arange(len(doubted)), count + len(doubted)

        pieces[first + rows], last_seen[tracks] = numbers[tracks], time
        moving.correct(tracks, places[rows], covariances[rows])
        worn[tracks] = _KIT_MEMORY * worn[tracks] + (1 - _KIT_MEMORY) * chances[here][rows]
        new = np.flatnonzero((pieces[here] < 0) & (scores >= _LEAST_SCORE_TO_BEGIN))
        if len(new):
            pieces[first + new], count = count + np.arange(len(new)), count + len(new)
            moving = moving.with_more(Moving.at(places[new], covariances[new]))
            numbers, worn = np.r_[numbers, pieces[first + new]], np.r_[worn, chances[here][new]]
            last_seen = np.r_[last_seen, np.full(len(new), time)]
    return pieces


def kit_chances(people: People, kits: Floats) -> Floats:
    """Never certain, and least so for somebody who is partly hidden."""
    doubt = np.where(people.is_clear, 0.03, 0.3)[:, None]
    chances = np.exp(kits)
    # Two kits mixed in one box look like neither, which does not make the person a referee.
    chances += ~people.is_clear[:, None] * chances[:, 2:] * [0.3, 0.3, -0.6]
    return ((1 - doubt) * chances + doubt / 3).astype(np.float32)


def _is_in_doubt(costs: Floats, tracks: Ints, rows: Ints) -> np.ndarray:
    paired = costs[np.ix_(tracks, rows)]
    own = np.diag(paired)
    exchanged = paired + paired.T - own - own[:, None] + np.diag(np.full(len(own), np.inf))
    is_spare = np.ones(len(costs), bool)
    is_spare[tracks] = False
    taken_over = np.where(costs[is_spare][:, rows] < _GATE, costs[is_spare][:, rows] - own, np.inf)
    return np.vstack([exchanged, taken_over]).min(axis=0, initial=np.inf) < _CLEAR_MARGIN
