"""A match with its labels: a match folder, or a provider's file that carries ball status."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats, runs
from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch, spans
from playstate.core.match import Match
from playstate.core.tables import STOPPAGES
from playstate.folder.layout import find_table, pitch_in
from playstate.folder.videos import recordings_in
from playstate.read.clock import nominal_start
from playstate.read.labels import read_actions, read_checked, read_status, read_stoppages
from playstate.read.labels.tables import CHECKED, LABELS, take_off
from playstate.read.names import same_id, team_name
from playstate.read.options import ReadOptions
from playstate.read.providers.footpass import find_game, labelled_game
from playstate.read.sources import read_source
from playstate.read.tracking.named_tracks import as_named_in

_LONGEST_STEP_S = 1.0


def read_labelled(path: str | PathLike[str], **reading: Any) -> LabelledMatch:
    """The keywords are those of `ReadOptions`. Labels that the folder lacks are None."""
    path, options = Path(path), ReadOptions(**reading)
    if game := find_game(path):
        return labelled_game(game, options)
    if not path.is_dir():
        return _from_provider(path, read_source(path, options))
    tracking = find_table(path, "tracking")
    if tracking is None:
        raise Refusal(
            path,
            "the folder has no tracking.parquet or tracking.csv",
            "Give a match folder, as `playstate analyze` writes it without --only",
        )
    roster = find_table(path, "roster") if options.roster is None else options.roster
    options = replace(options, pitch=options.pitch or pitch_in(path), roster=roster)
    match = as_named_in(path, read_source(tracking, options))

    def labels(name: str, read: Callable[..., pl.DataFrame]) -> pl.DataFrame | None:
        file = find_table(path, name)
        if file is None:
            return None
        table = _on_the_clock_of(match, read(file, options=options))
        return _named_as_in(match, file, table) if "player" in table else table

    checked, status = labels("checked", read_checked), labels("status", read_status)
    if status is not None and status["in_play"].has_nulls():
        checked = where_known(status, checked)
    return LabelledMatch(
        path.resolve().name,
        match,
        labels("stoppages", read_stoppages),
        labels("actions", read_actions),
        checked,
        recordings_in(path, match, options),
        find_table(path, "pitch_points"),
    )


def _on_the_clock_of(match: Match, table: pl.DataFrame) -> pl.DataFrame:
    """Takes a period's nominal start off labels that lie beyond the tracking without that."""
    for period in match.periods:
        times = table.filter(pl.col("period") == period.number)
        time = times["time" if "time" in table else "start"].to_numpy()
        if len(time) and time.min() > period.time[-1]:
            table = take_off(table, period.number, nominal_start(period.number, *time[[0, -1]]))
    return table


def _named_as_in(match: Match, file: Path, table: pl.DataFrame) -> pl.DataFrame:
    """Spells teams and players as the tracking does, and refuses those that it lacks."""
    rows = []
    for written_team, written_id in table.select("team", "player").unique().sort(pl.all()).rows():
        team = written_team and team_name(written_team, match.teams)
        if team and team not in match.teams:
            raise Refusal(
                file,
                f"the tracking has no team {written_team!r}",
                f"Use its names: {', '.join(match.teams)}",
            )
        ids = [player.id for player in match.players if team in (None, player.team)]
        id = written_id and same_id(written_id, ids)
        if written_id and not id:
            raise Refusal(
                file,
                f"the tracking has no player {written_id!r} in {team or 'either team'}",
                f"Use its ids: {', '.join(ids[:30])}",
            )
        rows.append((written_team, written_id, team, id))
    schema = dict.fromkeys(("team", "player", "_team", "_player"), pl.String)
    names = pl.DataFrame(rows, schema=schema, orient="row")
    joined = table.join(names, on=["team", "player"], nulls_equal=True, maintain_order="left")
    return joined.with_columns(team="_team", player="_player").select(table.columns)


def spans_of(time: Floats, mask: Bools) -> list[tuple[float, float]]:
    """Each run of True, up to the next frame. A gap in time ends a run."""
    step_s = np.diff(time, append=np.inf)
    usual_s = float(np.median(step_s[:-1])) if len(time) > 1 else 0.0
    gaps = np.flatnonzero(step_s > _LONGEST_STEP_S)
    edges = np.insert(time, gaps + 1, time[gaps] + usual_s).round(6)
    return [(start, end) for start, end in edges[runs(np.insert(mask, gaps + 1, False))].tolist()]


def where_known(status: pl.DataFrame, checked: pl.DataFrame | None) -> pl.DataFrame:
    rows = []
    for (period,), frames in status.group_by("period", maintain_order=True):
        known = spans_of(frames["time"].to_numpy(), frames["in_play"].is_not_null().to_numpy())
        for labels in LABELS:
            allowed = [(-np.inf, np.inf)]
            if checked is not None:
                allowed = spans(checked.filter(labels=labels), period).tolist()
            rows += [
                (labels, period, max(start, first), min(end, last))
                for start, end in known
                for first, last in allowed
                if max(start, first) < min(end, last)
            ]
    return pl.DataFrame(rows, schema=CHECKED, orient="row")


def _from_provider(path: Path, match: Match) -> LabelledMatch:
    stoppages, checked = [], []
    for period in match.periods:
        if (in_play := period.provider_in_play) is not None:
            dead, known = (spans_of(period.time, mask) for mask in (in_play == 0, in_play >= 0))
            stoppages += [{"period": period.number, "start": s, "end": e} for s, e in dead]
            checked += [("stoppages", period.number, *span) for span in known]
    if not checked:
        raise Refusal(
            path,
            "the file has no labels, as it does not record when the ball was out of play",
            "Give a match folder with the tracking and a stoppages.csv or actions.csv",
        )
    return LabelledMatch(
        path.name.partition(".")[0],
        match,
        stoppages=pl.DataFrame(stoppages, schema=STOPPAGES),
        checked=pl.DataFrame(checked, schema=CHECKED, orient="row"),
    )
