"""Positions that are no positions: markers for "missing", and points far off any pitch."""

import numpy as np

from playstate.core.arrays import Floats, length, runs

_FURTHEST_M = (90.0, 70.0)
_JUMP_M = 5.0


def blank_markers(track: Floats, metres_per_unit: float) -> int:
    """Blanks, in place, spells at exactly (0, 0) that the track leaves by a jump, or never.

    The ball at a kick-off is there too, but it rolls away.
    """
    at_zero = (track[:, 0] == 0) & (track[:, 1] == 0)
    if not at_zero.any():
        return 0
    seen = np.flatnonzero(~np.isnan(track[:, 0]))
    blanked = 0
    for first, stop in runs(at_zero[seen]):
        beside = stop if stop < len(seen) else first - 1
        if beside < 0 or length(track[seen[beside]]) * metres_per_unit > _JUMP_M:
            track[seen[first:stop]] = np.nan
            blanked += int(stop - first)
    return blanked


def blank_strays(positions: Floats) -> int:
    """Blanks, in place, positions in centred metres that are far off the pitch."""
    flat = positions.reshape(-1)
    if not np.fmax(np.fmax.reduce(flat), -np.fmin.reduce(flat)) > min(_FURTHEST_M):
        return 0
    stray = np.abs(positions[..., 0]) > _FURTHEST_M[0]
    stray |= np.abs(positions[..., 1]) > _FURTHEST_M[1]
    positions[stray] = np.nan
    return int(stray.sum())
