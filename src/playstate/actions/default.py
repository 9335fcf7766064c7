"""Our action model: what its networks see in the players and the ball, decoded under the rules."""

import numpy as np

from playstate.actions.evidence import network_evidence, with_ball
from playstate.actions.find import FoundActions, decode_periods
from playstate.actions.settings import ActionSettings
from playstate.actions.spells import Spell
from playstate.core.arrays import Floats
from playstate.core.match import Match, Period
from playstate.models.file import Model
from playstate.motion import Motion
from playstate.status.result import Status


def default_actions(
    match: Match, motions: list[Motion], statuses: list[Status], model: Model
) -> FoundActions:
    settings = ActionSettings.of(model)

    def evidence(period: Period, motion: Motion, spells: list[Spell]) -> Floats:
        return default_evidence(motion, spells, model, settings)

    return decode_periods(match, motions, statuses, evidence, settings)


def default_evidence(
    motion: Motion, spells: list[Spell], model: Model, settings: ActionSettings
) -> Floats:
    spans = np.array([(spell.first, spell.stop) for spell in spells])
    evidence = network_evidence(motion, spans, model, "positions")
    if motion.ball is None:
        return evidence
    ball = network_evidence(motion, spans, model, "ball")
    return with_ball(evidence, ball, motion, settings.positions_beside_ball)
