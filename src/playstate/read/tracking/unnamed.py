"""Tracks with a team but no identity, packed into a few columns."""

from dataclasses import replace

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.core.errors import Refusal
from playstate.core.limits import MOST_PLAYERS
from playstate.core.match import Player
from playstate.read.tracking.samples import UNNAMED_MARK, Samples

# Longer than the gaps that smoothing bridges, so that two tracks never join up.
_APART_S = 1.25
_LINK_SPEED_MS = 12.0
_LINK_SLACK_M = 1.0
_LONGEST_LINK_S = 0.6
_MOST_IN_A_FRAME = 40
_FRAMES_AT_ONCE = 4096


def is_loose(track: Player) -> bool:
    """True for a track with no identity that has no column yet."""
    return not track.identified and not track.id.startswith(UNNAMED_MARK)


def link(source: str, time: Floats, frame: Ints, samples: Samples, metres_per_unit: float) -> Ints:
    """A track number for each position, joining mutually nearest ones in successive frames.

    Repeats of a position get -1.
    """
    order = np.lexsort((samples.y, samples.x, frame))
    frame, spot = frame[order], (samples.x + 1j * samples.y)[order]
    fresh = np.r_[True, (np.diff(frame) != 0) | (np.diff(spot) != 0)]
    order, frame, spot = order[fresh], frame[fresh], spot[fresh] * metres_per_unit
    used, first, row = np.unique(frame, return_index=True, return_inverse=True)
    slot = np.arange(len(frame)) - first[row]
    if slot.max() >= _MOST_IN_A_FRAME:
        raise Refusal(
            source,
            f"a team has {slot.max() + 1} rows with no player at {time[frame[slot.argmax()]]:g} s",
            "Fill in the player column, and give one row per player per frame",
        )
    spots = np.full((len(used), slot.max() + 1), np.nan, np.complex64)
    spots[row, slot] = spot
    step_s = np.diff(time[used])
    reach = np.where(step_s <= _LONGEST_LINK_S, _LINK_SLACK_M + _LINK_SPEED_MS * step_s, -1)
    earlier = np.full(spots.shape, -1)
    for start in range(0, len(used) - 1, _FRAMES_AT_ONCE):
        stop = start + _FRAMES_AT_ONCE
        earlier[start + 1 : stop + 1] = _pair_up(spots[start : stop + 1], reach[start:stop])
    came_from = earlier[row, slot]
    root = np.where(came_from >= 0, first[row - 1] + came_from, np.arange(len(row)))
    while not np.array_equal(root, further := root[root]):
        root = further
    track = np.full(len(samples), -1)
    track[order] = _join_across_gaps(root, time[frame], spot)
    return track


def _join_across_gaps(root: Ints, time: Floats, spot: np.ndarray) -> Ints:
    """Continues each piece of track with the nearest that begins soon after, if one is in reach."""
    firsts, piece = np.unique(root, return_inverse=True)
    lasts = np.zeros(len(firsts), int)
    np.maximum.at(lasts, piece, np.arange(len(root)))
    track = list(range(len(firsts)))
    ends: dict[int, tuple[float, complex]] = {}
    pieces = (values[rows].tolist() for rows in (firsts, lasts) for values in (time, spot))
    for at, (start, here, end, there) in enumerate(zip(*pieces, strict=True)):
        ends = {n: last for n, last in ends.items() if start - last[0] <= _LONGEST_LINK_S}
        in_reach = [
            (abs(here - where), n)
            for n, (when, where) in ends.items()
            if when < start and abs(here - where) <= _LINK_SLACK_M + _LINK_SPEED_MS * (start - when)
        ]
        if in_reach:
            track[at] = min(in_reach)[1]
        ends[track[at]] = end, there
    return np.array(track)[piece]


def _pair_up(spots: np.ndarray, reach: Floats) -> Ints:
    """For each slot of each frame but the first, its slot in the frame before, or -1."""
    apart = np.nan_to_num(np.abs(spots[1:, :, None] - spots[:-1, None, :]), nan=1e9)
    back, forth = apart.argmin(axis=2), apart.argmin(axis=1)
    mutual = np.take_along_axis(forth, back, axis=1) == np.arange(spots.shape[1])
    return np.where(mutual & (apart.min(axis=2) <= reach[:, None]), back, -1)


def pack(time: Floats, track: Ints, step_s: float) -> Ints:
    """A column for each sample: the first that has been free for a while when its track begins."""
    _, track = np.unique(track, return_inverse=True)
    first, last = np.full(track.max() + 1, np.inf), np.full(track.max() + 1, -np.inf)
    np.minimum.at(first, track, time)
    np.maximum.at(last, track, time)
    column = np.zeros(len(first), np.int32)
    free_from: list[float] = []
    for at in np.lexsort((last, first)):
        column[at] = next((n for n, t in enumerate(free_from) if t <= first[at]), len(free_from))
        free_from[column[at] : column[at] + 1] = [last[at] + _APART_S + step_s]
        if len(free_from) > MOST_PLAYERS:
            return np.full(len(track), MOST_PLAYERS)
    return column[track]


def give_columns(
    source: str,
    time: Floats,
    frame: Ints,
    samples: Samples,
    tracks: list[Player],
    metres_per_unit: float,
) -> Samples:
    """Moves one period's loose tracks to columns called ?1, ?2..., which it adds to `tracks`.

    A repeated position's track becomes -1.
    """
    track = samples.track.astype(np.int32)
    step_s = min(float(np.median(np.diff(time))), 0.5) if len(time) > 1 else 0.0
    for team in sorted({player.team for player in tracks if is_loose(player)}):
        loose = np.array([is_loose(player) and player.team == team for player in tracks])
        rows = np.flatnonzero(loose[samples.track])
        piece = samples.track[rows].astype(np.int64)
        unlinked = np.array([not player.id for player in tracks])[piece]
        if unlinked.any():
            at = rows[unlinked]
            linked = link(source, time, frame[at], samples.take(at), metres_per_unit)
            piece[unlinked] = np.where(linked >= 0, linked + len(tracks), -1)
        track[rows[piece < 0]] = -1
        rows, piece = rows[piece >= 0], piece[piece >= 0]
        if not len(rows):
            continue
        column = pack(time[frame[rows]], piece, step_s)
        taken = set(np.unique(samples.track).tolist())
        numbers: list[int] = []
        count = 0
        while len(numbers) <= column.max():
            count += 1
            player = Player(team, f"{UNNAMED_MARK}{count}", identified=False)
            if player not in tracks:
                tracks.append(player)
            if tracks.index(player) not in taken:
                numbers.append(tracks.index(player))
        track[rows] = np.array(numbers)[column]
    return replace(samples, track=track)
