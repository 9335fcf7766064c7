"""Finds the periods in a recording that also holds the warm-up, half-time or the walk off.

In play the teams are mixed together, each nearer its own goal. Warming up they keep apart, and at
half-time they are gone. After it they have changed ends.
"""

import numpy as np

from playstate.core.arrays import Floats, runs
from playstate.core.label_smoothing import smooth_labels
from playstate.video.tracks.kits import OTHER, Kits
from playstate.video.tracks.people import People, place_people
from playstate.video.tracks.sightings import Sightings
from playstate.video.tracks.teams import lean

_SHORTEST_PERIOD_S = 120
_SHORTEST_BREAK_S = 30  # before the first period or after the last; anything shorter is kept
_USUAL_LEAN_M = 3.0
_MIXED_GAP_M = 2.0
_CHANGE_COST = 25.0
_KICK_OFF_REACH_S = 90
_LONGEST_PAUSE_S = 600  # within a period. After longer, the camera may have changed sides


def find_periods(sightings: Sightings, kits: Kits, duration_s: float) -> list[tuple[float, float]]:
    """Each one's start and end in the video."""
    if duration_s < _SHORTEST_PERIOD_S + _SHORTEST_BREAK_S:
        return [(0.0, duration_s)]
    sightings = sightings.thinned(1.0)
    people = place_people(sightings)
    mixed, leans, is_lined_up, is_placed = _each_second(
        sightings, people, kits.evidence(people), int(duration_s) + 1
    )
    ends = np.tanh(leans / _USUAL_LEAN_M)
    playing = np.where(mixed, 0.5, -0.35) * is_placed - 0.01 * ~is_placed
    by_ends = [playing + 0.6 * np.minimum(way * ends, 0.3) * mixed for way in (1, -1)]
    scores = np.column_stack([np.zeros_like(ends), *by_ends])  # state 0 is no play
    states = smooth_labels(scores[:, None], _CHANGE_COST)[:, 0]
    spans = sorted(
        (first, stop, way) for way in (1, 2) for first, stop in runs(states == way).tolist()
    )
    periods: list[list[int]] = []
    for first, stop, way in _without_fragments(spans):
        if periods and periods[-1][2] == way and first - periods[-1][1] < _LONGEST_PAUSE_S:
            periods[-1][1] = stop  # the same ends, so an injury or a drink and not half-time
        else:
            periods.append([first, stop, way])
    found: list[tuple[float, float]] = []
    for first, stop, _ in periods:
        played = first + np.flatnonzero(mixed[first:stop])
        first, stop = int(played[0]), int(played[-1]) + 1
        start = _kick_off(first, is_lined_up, int(found[-1][1]) if found else 0)
        is_from_the_top = not found and start < _SHORTEST_BREAK_S
        end = duration_s if duration_s - stop < _SHORTEST_BREAK_S else float(stop)
        found.append((0.0 if is_from_the_top else float(start), end))
    return found or [(0.0, duration_s)]


def _without_fragments(spans: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    seconds = {way: sum(stop - first for first, stop, own in spans if own == way) for way in (1, 2)}
    return [
        span
        for span in spans
        if seconds[span[2]] >= _SHORTEST_PERIOD_S and span[1] - span[0] >= _SHORTEST_PERIOD_S / 2
    ]


def _each_second(
    sightings: Sightings, people: People, kits: Floats, seconds: int
) -> tuple[np.ndarray, ...]:
    """Whether the teams are mixed, their lean, whether they are lined up, and if it is seen."""
    frames, side = len(sightings.time), kits.argmax(axis=1)
    is_player = (side != OTHER) & (people.beyond_m < 0) & people.is_clear
    cells, x = (2 * people.seen.frame + side)[is_player], people.places[is_player, 0]
    counts = np.bincount(cells, minlength=2 * frames).reshape(-1, 2)
    lowest, highest = np.full(2 * frames, np.inf), np.full(2 * frames, -np.inf)
    np.minimum.at(lowest, cells, x)
    np.maximum.at(highest, cells, x)
    has_both = counts.min(axis=1) >= 2
    overlap = np.where(has_both, highest.reshape(-1, 2).min(axis=1), 0) - np.where(
        has_both, lowest.reshape(-1, 2).max(axis=1), 0
    )
    on_left = np.bincount(cells, x < 0, 2 * frames).reshape(-1, 2) / counts.clip(1)
    is_lined_up = (
        (counts.min(axis=1) >= 4) & (abs(on_left[:, 0] - on_left[:, 1]) > 0.8) & (abs(overlap) < 10)
    )
    leans = np.zeros(frames)
    by_frame = lean(people, kits)
    leans[: len(by_frame)] = by_frame

    second = sightings.time.astype(int)
    placed = np.bincount(second, sightings.is_placed, seconds)

    def mean(values: np.ndarray) -> Floats:
        return np.bincount(second, values, seconds) / placed.clip(1)

    return (
        mean(has_both & (overlap > _MIXED_GAP_M)) > 0.5,
        mean(leans),
        mean(is_lined_up) > 0.5,
        placed > 0,
    )


def _kick_off(first: int, is_lined_up: np.ndarray, earliest: int) -> int:
    """A moment before the teams leave their own halves, if they are seen in them."""
    low = max(first - _KICK_OFF_REACH_S, earliest)
    lined_up = np.flatnonzero(is_lined_up[low : first + 5])
    return max(low + int(lined_up[-1]) - 2, earliest) if len(lined_up) else first
