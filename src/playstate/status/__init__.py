"""When the ball was in play, and how each stoppage was restarted."""

from collections.abc import Sequence

import polars as pl

from playstate import tables
from playstate.match import Match
from playstate.models.file import Model
from playstate.motion import Motion
from playstate.status.default import default_status
from playstate.status.lang import lang_status
from playstate.status.result import Status


def find_status(match: Match, motions: list[Motion], model: Model) -> list[Status]:
    if model.card.method.startswith("lang-"):
        return lang_status(match, motions, model)
    return [default_status(*each, model) for each in zip(match.periods, motions, strict=True)]


def stoppage_table(match: Match, statuses: Sequence[Status]) -> pl.DataFrame:
    rows = [
        (
            status.period,
            stoppage.start,
            stoppage.end,
            stoppage.restart,
            None if stoppage.team is None else match.teams[stoppage.team],
            None if stoppage.taker is None else match.players[stoppage.taker].known_id,
            *(stoppage.place or (None, None)),
            stoppage.confidence,
        )
        for status in statuses
        for stoppage in status.stoppages
    ]
    return tables.rounded(pl.DataFrame(rows, schema=tables.STOPPAGES, orient="row"))
