"""The paper's 1,320 features: 15 moments, 22 players, and x, y, speed and acceleration."""

import numpy as np

from playstate.core.arrays import Floats, Ints, length
from playstate.core.match import Match
from playstate.motion import Motion

RATE_HZ = 25
SHIFTS_S = (-80, -40, -20, -4, -2, -0.8, -0.4, 0, 0.4, 0.8, 2, 4, 20, 40, 80)
TEAM_SIZE = 11
SHAPE = (len(SHIFTS_S), 2, TEAM_SIZE, 4)
COUNT = int(np.prod(SHAPE))
NO_SLOT = -1

_SHIFTS = np.rint(np.array(SHIFTS_S) * RATE_HZ).astype(int)
_REACH = _SHIFTS.max()
# Tracking may show a substitute early, or the player who leaves late.
_HANDOVER_S = 120
_LINE_UP_S = 60


class Features:
    """One period at 25 Hz. Rows are made when asked for, as a match's would take 700 MB."""

    def __init__(self, motion: Motion, slots: Ints) -> None:
        self.frames = len(motion.time)
        # An absent player, and any moment outside the period, is zeros.
        self._padded = np.zeros((self.frames + 2 * _REACH, 2 * TEAM_SIZE, 4), np.float32)
        for column in np.flatnonzero(slots != NO_SLOT):
            values = np.column_stack(
                [
                    _turned(motion, motion.position[:, column]),
                    length(motion.velocity[:, column]),
                    length(motion.acceleration[:, column]),
                ]
            )
            seen = np.flatnonzero(motion.seen[:, column])
            self._padded[seen + _REACH, slots[column]] = values[seen]

    def at(self, frames: Ints) -> Floats:
        return self._padded[frames[:, None] + _REACH + _SHIFTS].reshape(len(frames), COUNT)


def swap_teams(rows: Floats) -> Floats:
    """The same frames with the away team listed first."""
    return rows.reshape(-1, *SHAPE)[:, :, ::-1].reshape(rows.shape)


def assign_slots(match: Match, motions: list[Motion]) -> Ints:
    """Each column's place among the 22: starters in match-sheet order, home first.

    A substitute takes the slot of the player they replace. One who replaces nobody, in a full
    team, has NO_SLOT.
    """
    each_second = np.concatenate([_turned(m, m.position[:: m.rate_hz]) for m in motions])
    slots = np.full(len(match.players), NO_SLOT)
    for team in range(len(match.teams)):
        columns = np.flatnonzero(motions[0].team == team)
        for slot, holders in enumerate(_line_up(each_second[:, columns])):
            slots[columns[holders]] = team * TEAM_SIZE + slot
    return slots


def _turned(motion: Motion, position: Floats) -> Floats:
    return -position if motion.period % 2 == 0 else position


def _line_up(position: Floats) -> list[list[int]]:
    """For each slot of one team, the columns that hold it in turn, from positions each second."""
    seen = ~np.isnan(position[..., 0])
    first, last = seen.argmax(axis=0), len(seen) - 1 - seen[::-1].argmax(axis=0)
    home = np.nansum(position, axis=0) / np.maximum(seen.sum(axis=0), 1)[:, None]
    at_start = seen[seen.any(axis=1)][:_LINE_UP_S].sum(axis=0)
    starters = sorted(c for c in np.argsort(-at_start, kind="stable")[:TEAM_SIZE] if at_start[c])
    slots = [[column] for column in starters]
    for column in np.argsort(first, kind="stable"):
        if column in starters or not seen[:, column].any():
            continue
        holders = np.array([slot[-1] for slot in slots])
        wait = first[column] - last[holders]
        has_left = (wait > -_HANDOVER_S) & (last[holders] < last[column])
        if has_left.any():
            # Of those who left together, the substitute replaces the one who played most alike.
            just_left = has_left & (wait <= max(wait[has_left].min(), 0) + _HANDOVER_S)
            unlike = np.where(just_left, length(home[holders] - home[column]), np.inf)
            slots[int(unlike.argmin())].append(column)
        elif len(slots) < TEAM_SIZE:
            slots.append([column])
    return slots
