"""Puts the report's sections together."""

from os import PathLike
from typing import Any

import polars as pl

from playstate.core.results import Results
from playstate.core.words import match_title
from playstate.folder.read import read_results
from playstate.report import basis, headline, pitch_maps, players, team_figures, time_use
from playstate.report.markup import document


def report_html(
    summary: dict[str, Any],
    status: pl.DataFrame,
    stoppages: pl.DataFrame,
    actions: pl.DataFrame | None,
    players: pl.DataFrame | None,
) -> bytes:
    """The same tables always give the same bytes: the page has no date and no path in it."""
    return _page(Results("", summary, status, stoppages, actions, players))


def report_of(folder: str | PathLike[str]) -> bytes:
    """The report of a match folder's tables as they stand."""
    return _page(read_results(folder))


def _page(results: Results) -> bytes:
    return document(
        f"{match_title(results)}: match report",
        headline.headline(results),
        team_figures.sections(results),
        time_use.sections(results),
        players.sections(results),
        pitch_maps.sections(results),
        basis.basis(results),
    )
