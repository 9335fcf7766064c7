"""The moments at which a player may get the ball or part with it: the decoder's choices."""

from dataclasses import dataclass

import numpy as np

from playstate.actions.evidence import LAST, RECEIVES, RELEASES
from playstate.actions.spells import Spell
from playstate.core.arrays import Floats, Ints, log_softmax
from playstate.core.rules import SHORTEST_RESTART_S
from playstate.motion import RATE_HZ

# Somebody unseen can always have the ball, so that there is always a path.
NOBODY_EVERY_FRAMES = 10
_LEAST_LOGIT = -4.0
_MOST_PER_FRAME = 3
_RECEPTION, _RELEASE = 0, 1


@dataclass(frozen=True, eq=False)
class Moments:
    """In order of time. The column after the players' is somebody unseen."""

    frame: Ints
    column: Ints
    spell: Ints
    score: Floats


def possible_moments(
    evidence: Floats, spells: list[Spell], weight: float
) -> tuple[Moments, Moments]:
    """The receptions and the releases. A spell opens with its restart, by its taker."""
    nobody = evidence.shape[1] - 1
    logits = np.ascontiguousarray(evidence[..., [RECEIVES, RELEASES]].transpose(2, 0, 1))
    spell_of = np.full(len(evidence), -1)
    for index, spell in enumerate(spells):
        spell_of[spell.first : spell.stop] = index
        # Whoever has the ball as the view opens or closes needs no touch to explain it.
        for kind, frame in ((_RECEPTION, spell.first), (_RELEASE, spell.stop - 1)):
            has_ball = log_softmax(evidence[frame, :, LAST]) - 1
            logits[kind, frame] = np.maximum(logits[kind, frame], has_ball)

    rank = max(nobody + 1 - _MOST_PER_FRAME, 0)
    possible = (logits >= np.sort(logits, axis=2)[..., rank, None]) & (logits > _LEAST_LOGIT)
    possible[:, ::NOBODY_EVERY_FRAMES, nobody] = True
    for spell in spells:
        possible[:, spell.first, nobody] = True
        if spell.opened_by is None:
            logits[:, spell.first, nobody] = -1
        elif spell.opened_by.restart is not None:
            taker = nobody if spell.opened_by.taker is None else spell.opened_by.taker
            # The taker plays the ball at once, and may not touch it again before another does.
            possible[:, spell.first] = False
            soon = slice(spell.first + 1, spell.first + round(SHORTEST_RESTART_S * RATE_HZ))
            possible[_RELEASE, soon, taker] &= taker == nobody
            possible[:, spell.first, taker], logits[:, spell.first, taker] = True, 2
    possible[:, spell_of < 0] = False

    def moments(kind: int) -> Moments:
        frame, column = np.nonzero(possible[kind])
        score = weight * logits[kind, frame, column].clip(-12).astype(float)
        return Moments(frame, column, spell_of[frame], score)

    return moments(_RECEPTION), moments(_RELEASE)
