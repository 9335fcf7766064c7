"""Lets evidence that sees the touch, as video does, say how a spell of play began."""

from dataclasses import replace

import numpy as np

from playstate.actions.evidence import RECEIVES, RELEASES
from playstate.actions.settings import ActionSettings
from playstate.actions.spells import Spell
from playstate.core.arrays import Floats
from playstate.motion import Motion

_LEAST_LOGIT = -2.5


def from_first_touch(
    spell: Spell, motion: Motion, evidence: Floats, settings: ActionSettings
) -> Spell:
    """The spell from its restart's touch. If the taker dribbles off, it begins as open play."""
    stoppage = spell.opened_by
    stop = min(spell.first + round(settings.restart_slack_s * motion.rate_hz) + 1, spell.stop - 1)
    if stoppage is None:
        return spell
    since = max(spell.first - 1, 0)
    gets, plays = (evidence[since:stop, :-1, each] for each in (RECEIVES, RELEASES))
    if max(gets.max(), plays.max()) < _LEAST_LOGIT:
        return spell
    is_played = plays.max() > gets.max() - 1.5
    touches = plays if is_played else gets
    frame, taker = (int(index) for index in np.unravel_index(touches.argmax(), touches.shape))
    first = max(since + frame, spell.first)
    if not is_played:
        return replace(spell, first=first, opened_by=None)
    end = max(stoppage.end, float(motion.time[first]))
    return replace(spell, first=first, opened_by=replace(stoppage, end=end, taker=taker))
