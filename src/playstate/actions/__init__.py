"""Who played which action, and when."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from playstate import tables
from playstate.actions import ochin
from playstate.actions.account import tell
from playstate.actions.decoder import decode_play
from playstate.actions.evidence import from_classes, network_evidence, with_ball
from playstate.actions.restarts import from_first_touch
from playstate.actions.spells import Spell, find_spells
from playstate.actions.weights import ActionWeights
from playstate.arrays import Floats
from playstate.game import ACTIONS
from playstate.match import Match, Period
from playstate.models.file import Model
from playstate.motion import Motion
from playstate.status.result import Status


@dataclass(frozen=True, eq=False)
class FoundActions:
    actions: pl.DataFrame  # the best account
    candidates: pl.DataFrame  # the less likely actions


def find_actions(
    match: Match, motions: list[Motion], statuses: list[Status], model: Model
) -> FoundActions:
    is_ochin = model.card.method == ochin.METHOD
    if is_ochin and model.card.settings.get("decoder") != "game":
        return FoundActions(ochin.ochin_actions(match, model), tables.ACTIONS.to_frame())
    classes = ochin.class_probabilities(match, model) if is_ochin else None
    weights = ActionWeights(**model.card.settings.get("weights", {}))

    found = [FoundActions(tables.ACTIONS.to_frame(), tables.ACTIONS.to_frame())]
    for index, (period, motion) in enumerate(zip(match.periods, motions, strict=True)):
        if spells := find_spells(statuses[index]):
            evidence = (
                from_classes(*classes[index], motion)
                if classes
                else default_evidence(motion, spells, model, weights)
            )
            found.append(actions_from(match, period, motion, spells, evidence, weights))
    return FoundActions(
        pl.concat(each.actions for each in found), pl.concat(each.candidates for each in found)
    )


def default_evidence(
    motion: Motion, spells: list[Spell], model: Model, weights: ActionWeights
) -> Floats:
    spans = np.array([(spell.first, spell.stop) for spell in spells])
    evidence = network_evidence(motion, spans, model, "positions")
    if motion.ball is None:
        return evidence
    ball = network_evidence(motion, spans, model, "ball")
    return with_ball(evidence, ball, motion, weights.positions_beside_ball)


def actions_from(
    match: Match,
    period: Period,
    motion: Motion,
    spells: list[Spell],
    evidence: Floats,
    weights: ActionWeights,
) -> FoundActions:
    if weights.restart_slack_s:
        spells = [from_first_touch(each, motion, evidence, weights) for each in spells]
    decoded = decode_play(motion, evidence, spells, weights)
    actions, candidates = tell(period, motion, evidence, spells, decoded, weights)
    return FoundActions(_named(match, period, actions), _named(match, period, candidates))


def _named(match: Match, period: Period, rows: pl.DataFrame) -> pl.DataFrame:
    def look_up(column: str, names: list[str | None]) -> pl.Expr:
        return pl.col(column).replace_strict(
            dict(enumerate(names)), default=None, return_dtype=pl.String
        )

    ids = [player.known_id for player in match.players]
    table = rows.sort("time", pl.col("end") == pl.col("time"), -pl.col("confidence")).with_columns(
        period=period.number,
        start="time",
        team=look_up("column", [player.team for player in match.players]),
        player=look_up("column", ids),
        receiver=look_up("receiver", ids),
        action=look_up("action", list(ACTIONS)),
    )
    return tables.rounded(table.select(tables.ACTIONS.names()).cast(tables.ACTIONS))
