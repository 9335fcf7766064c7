"""The decoder's spells on the ball: those of its best path, and others that it thinks possible."""

from dataclasses import dataclass

import numpy as np

from playstate.actions.decoder import Decoded
from playstate.actions.spells import Spell
from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.rules import lasts_as_drive
from playstate.motion import RATE_HZ

NOBODY = -1
LEAST_CHANCE = 0.001
_SAME_TOUCH_FRAMES = RATE_HZ
_TYPICAL_DRIVE_FRAMES = RATE_HZ


@dataclass(frozen=True, eq=False)
class Possessions:
    are_best: bool
    first: Ints  # frames
    last: Ints
    column: Ints
    spell: Ints
    before: Ints  # the column of whoever had the ball before, or NOBODY
    after: Ints
    after_frame: Ints  # when `after` got it
    ends_spell: Bools


def best_possessions(decoded: Decoded) -> Possessions:
    """In order of time."""
    first, last, column = np.concatenate(decoded.possessions).T
    counts = [len(rows) for rows in decoded.possessions]
    spell = np.repeat(np.arange(len(counts)), counts)
    column = np.where(column == decoded.drives.shape[1] - 1, NOBODY, column)
    ends_spell = np.diff(spell, append=-1) != 0
    before = np.where(np.roll(ends_spell, 1), NOBODY, np.roll(column, 1))
    after = np.where(ends_spell, NOBODY, np.roll(column, -1))
    fields = (first, last, column, spell, before, after, np.roll(first, -1), ends_spell)
    return Possessions(True, *(field[column != NOBODY] for field in fields))


def other_possessions(decoded: Decoded, best: Possessions, spells: list[Spell]) -> Possessions:
    """A short one for each possible drive, and an instant for each release, not among `best`."""
    drove = lasts_as_drive((best.last - best.first) / RATE_HZ)
    drives = _peaks(decoded.drives[:, :-1], best.first[drove], best.column[drove])
    releases = _peaks(decoded.releases[:, :-1], best.last, best.column)
    frame, column = np.concatenate([drives, releases]).T
    first, stop = np.array([(spell.first, spell.stop) for spell in spells]).T
    spell = np.maximum(np.searchsorted(first, frame + _SAME_TOUCH_FRAMES) - 1, 0)
    frame = np.clip(frame, first[spell], stop[spell] - 1)
    lasts = np.repeat([_TYPICAL_DRIVE_FRAMES, 0], [len(drives), len(releases)])
    last = np.minimum(frame + lasts, stop[spell] - 1)
    unknown, never = np.full(len(frame), NOBODY), np.zeros(len(frame), bool)
    return Possessions(False, frame, last, column, spell, unknown, unknown, frame, never)


def _peaks(chance: Floats, taken_frames: Ints, taken_columns: Ints) -> Ints:
    """Rows of (frame, column), a second apart from each other and from those taken."""
    reach = np.arange(-_SAME_TOUCH_FRAMES, _SAME_TOUCH_FRAMES + 1)
    free = np.pad(chance, [(_SAME_TOUCH_FRAMES, _SAME_TOUCH_FRAMES), (0, 0)])
    free[taken_frames[:, None] + _SAME_TOUCH_FRAMES + reach, taken_columns[:, None]] = 0
    frame, column = np.nonzero(free > LEAST_CHANCE)
    is_peak = free[frame[:, None] + reach, column[:, None]].argmax(axis=1) == _SAME_TOUCH_FRAMES
    frame, column = frame[is_peak] - _SAME_TOUCH_FRAMES, column[is_peak]
    # The foot of a taken touch's own slope is no new touch.
    around = np.clip(frame[:, None] + [-1, 1], 0, len(chance) - 1)
    is_new = chance[around, column[:, None]].max(axis=1) < 1.3 * chance[frame, column]
    return np.column_stack([frame, column])[is_new]
