"""How play goes on, from truth alone: which action follows which, by whom, and after how long."""

from collections.abc import Sequence

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.game import ACTIONS
from playstate.refine.events import Events, relation
from playstate.refine.paths import LONGEST_LINK_FRAMES

_BLUR = 0.15  # of the logarithm of a gap
_PLAYERS = np.array([1, 10, 11])  # by relation
_FLOOR = 0.03


def order_of_play(truths: Sequence[Events]) -> Floats:
    """(action, next action, relation, gap): the log of how much likelier that is than chance."""
    gaps = LONGEST_LINK_FRAMES + 1
    counts = np.zeros((len(ACTIONS), len(ACTIONS), 3, gaps))
    totals = np.ones(len(ACTIONS))
    for truth in truths:
        totals += np.bincount(truth.action, minlength=len(ACTIONS))
        gap, who = np.diff(truth.frame), relation(truth.player[:-1], truth.player[1:])
        steps = np.stack([truth.action[:-1], truth.action[1:], who, gap])
        np.add.at(counts, tuple(steps[:, gap < gaps]), 1)
    scale = np.log(np.arange(gaps) + 12)
    blur = np.exp(-0.5 * ((scale[:, None] - scale) / _BLUR) ** 2)
    smooth = counts @ (blur / blur.sum(axis=1, keepdims=True))
    by_chance = np.outer(totals, totals / totals.sum())[..., None, None] / (22 * 60)
    by_chance = by_chance * _PLAYERS[:, None]
    # Half an event is added to each kind of step, so that little data claims little.
    return np.log((smooth + 0.5 / gaps) / (by_chance + 0.5 / gaps) + _FLOOR).astype(np.float32)
