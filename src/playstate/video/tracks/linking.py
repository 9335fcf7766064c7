"""Joins pieces into whole tracks: one assignment of ends to beginnings over the whole stretch.

Each link is judged by how the person moved before it and after it, and by the kit on both sides.
Short gaps are closed first, so that longer ones are judged between longer tracks.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from playstate.core.arrays import Floats, Ints, log_softmax
from playstate.video.tracks.motion import Moving
from playstate.video.tracks.people import People
from playstate.video.tracks.pieces import find_pieces, kit_chances

# The longest gap in seconds, and the cost above which two pieces are left apart.
_ROUNDS = ((0.5, 4.0), (1.2, 7.0), (3.0, 12.0), (5.0, 16.0))
_FIRM_SCORE = 0.45
_END_ROWS = 10
_KIT_EVIDENCE_PER_ROW, _MOST_KIT_EVIDENCE = 0.5, 9.0
_KIT_CHANGE_COST = 14.0
_FASTEST_MS, _SLACK_M = 9.0, 2.5


def find_tracks(people: People, kits: Floats) -> Ints:
    """The track of each row, numbered from 0, or -1."""
    evidence = np.log(kit_chances(people, kits))
    pieces = _without_loose_ends(people, find_pieces(people, kits))
    tracks = _split_where_kits_change(pieces, evidence)
    for longest_s, most_cost in _ROUNDS:
        tracks = _linked(people, tracks, evidence, longest_s, most_cost)
    return tracks


def rows_by_track(tracks: Ints) -> list[Ints]:
    order = np.argsort(tracks, kind="stable")[np.count_nonzero(tracks < 0) :]
    return np.split(order, np.flatnonzero(np.diff(tracks[order])) + 1) if len(order) else []


def _without_loose_ends(people: People, pieces: Ints) -> Ints:
    """A second box on one person makes two pieces overlap in time, so that they cannot link."""
    for rows in rows_by_track(pieces):
        is_firm = ~people.is_fragment[rows] & (people.seen.scores[rows] > _FIRM_SCORE)
        is_inner = np.maximum.accumulate(is_firm) & np.maximum.accumulate(is_firm[::-1])[::-1]
        pieces[rows[~is_inner]] = -1
    return pieces


def _split_where_kits_change(pieces: Ints, evidence: Floats) -> Ints:
    """A piece that slid from one person to an opponent is cut where that best explains the kits."""
    split, count = np.full(len(pieces), -1), 0
    waiting = rows_by_track(pieces)
    while waiting:
        rows = waiting.pop()
        before = np.cumsum(evidence[rows], axis=0, dtype=float)
        gains = before.max(axis=1) + (before[-1] - before).max(axis=1) - before[-1].max()
        if gains.max() > _KIT_CHANGE_COST:
            waiting += np.split(rows, [gains.argmax() + 1])
        else:
            split[rows], count = count, count + 1
    return split


def _linked(
    people: People, tracks: Ints, evidence: Floats, longest_s: float, most_cost: float
) -> Ints:
    members = rows_by_track(tracks)
    if not members:
        return tracks
    ends = _followed_to_the_end(people, members)
    starts = _followed_to_the_end(people, [rows[::-1] for rows in members])
    starts.states[:, 2:] *= -1
    starts.covariances[:] *= np.outer([1, 1, -1, -1], [1, 1, -1, -1])
    first, last = (people.time[[rows[at] for rows in members]] for at in (0, -1))
    earlier, later = _pairs_within(last, first, longest_s)
    gaps = first[later] - last[earlier]
    apart = np.linalg.norm(starts.states[later, :2] - ends.states[earlier, :2], axis=1)
    earlier, later, gaps = (
        each[apart < _SLACK_M + _FASTEST_MS * gaps] for each in (earlier, later, gaps)
    )

    onwards = ends[earlier].after(gaps)
    both = onwards.covariances + starts.covariances[later]
    away = (starts.states[later] - onwards.states)[..., None]
    distance = (away.mT @ np.linalg.solve(both, away))[:, 0, 0]
    kits = log_softmax(
        _KIT_EVIDENCE_PER_ROW * np.array([evidence[rows].sum(axis=0) for rows in members])
    )
    worn = np.exp(kits.clip(-_MOST_KIT_EVIDENCE))
    costs = 6 * np.log1p(distance / 8) + 0.5 * np.linalg.slogdet(both)[1] + 0.5 * gaps
    costs -= np.log((worn[earlier] * worn[later]).sum(axis=1))

    following = _best_assignment(earlier, later, costs - most_cost, len(members))
    number = np.arange(len(members))
    for track in np.argsort(first, kind="stable").tolist():
        if following[track] >= 0:
            number[following[track]] = number[track]
    return np.where(tracks >= 0, np.unique(number, return_inverse=True)[1][tracks], -1)


def _followed_to_the_end(people: People, members: list[Ints]) -> Moving:
    rows = np.array(
        [np.pad(each[-_END_ROWS:], (max(_END_ROWS - len(each), 0), 0), "edge") for each in members]
    )
    moving = Moving.at(people.places[rows[:, 0]], people.covariances[rows[:, 0]])
    for before, now in zip(rows.T, rows.T[1:], strict=False):
        moving = moving.after(abs(people.time[now] - people.time[before]))
        fresh = np.flatnonzero(now != before)
        moving.correct(fresh, people.places[now[fresh]], people.covariances[now[fresh]])
    return moving


def _pairs_within(ends: Floats, starts: Floats, longest_s: float) -> tuple[Ints, Ints]:
    order = np.argsort(starts)
    low, high = (np.searchsorted(starts[order], ends + gap, "right") for gap in (0, longest_s))
    earlier = np.repeat(np.arange(len(ends)), high - low)
    places = np.arange(len(earlier)) - np.repeat(np.cumsum(high - low) - high, high - low)
    return earlier, order[places]


def _best_assignment(earlier: Ints, later: Ints, costs: Floats, count: int) -> Ints:
    """What follows each track, or -1. Only links of negative cost are worth making."""
    is_good, own = costs < 0, np.arange(count)
    # Each track may instead go to a column of its own, at no cost. The solver needs costs over 0.
    weights = np.r_[costs[is_good], np.zeros(count)] - costs.min(initial=0) + 1
    # SciPy 1.13 solves only with 32-bit indices.
    places = np.c_[[earlier[is_good], later[is_good]], [own, own + count]].astype(np.int32)
    graph = sparse.csr_array((weights, tuple(places)), (count, 2 * count))
    columns = min_weight_full_bipartite_matching(graph)[1]
    return np.where(columns < count, columns, -1)
