"""One run over a season: what is due, its analysis, and the totals."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.files import is_video
from playstate.core.game import Pitch
from playstate.core.progress import Progress, silent
from playstate.folder.layout import find_table
from playstate.folder.read import current_results
from playstate.folder.write import is_reviewed
from playstate.models.choice import ModelChoice, choose_models
from playstate.models.file import Model
from playstate.read.options import ReadOptions
from playstate.read.thresholds import own_thresholds, read_rules
from playstate.read.tracking.pitch import parse_pitch
from playstate.season.clubs import clubs_of, name_the_clubs, without_clubs
from playstate.season.copies import without_copies
from playstate.season.fixtures import Fixture, read_fixtures
from playstate.season.folder import SeasonFolder
from playstate.season.inputs import MatchInput, find_matches
from playstate.season.pools import on_cluster, on_local_cores
from playstate.season.report import season_html
from playstate.season.tables import MatchRows, match_rows, season_tables
from playstate.season.task import Task, analyse

_OPTIONS = {"units", "roster", "encoding", "columns", "corners", "use_ball"}


@dataclass(frozen=True, eq=False, repr=False)
class Season:
    """The tables of a season folder, and what this run did with each match."""

    matches: pl.DataFrame
    teams: pl.DataFrame
    team_matches: pl.DataFrame
    players: pl.DataFrame
    player_matches: pl.DataFrame
    analysed: list[str]
    unchanged: list[str]
    reviewed: list[str]
    failed: dict[str, str]
    notes: list[str]
    form: pl.DataFrame

    def __repr__(self) -> str:
        return f"<Season of {len(self.matches)} matches, {len(self.failed)} failed>"


def analyze_season(
    folder: str | PathLike[str],
    output: str | PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: Any = None,
    pitch: str | Pitch | None = None,
    model: ModelChoice | Iterable[ModelChoice] = (),
    thresholds: Any = None,
    progress: Progress = silent,
    **options: Any,
) -> Season:
    """Writes a match folder for each match that is new or changed, then the tables and the report.

    A match that fails is listed in `failed`, and the others finish.

    Args:
        folder: Tracking files or videos, or folders of them, in any mix of formats.
        output: The season folder.
        jobs: How many matches to analyse at once on this machine; by default, one for each core.
        scheduler: The address of a Dask scheduler, or a `Client`, whose workers see both folders.
        pitch: As for `analyze`, for each match that has none in `fixtures.csv`.
        model: As for `analyze`.
        thresholds: As for `analyze`; by default, the `thresholds.csv` in `folder`.
        progress: Called with a step's name, the matches done and their number.
        options: Any of `units`, `roster`, `encoding`, `columns`, `corners` and `use_ball`.
    """
    folder, output = (Path(path).expanduser().absolute() for path in (folder, output))
    _check(jobs, scheduler, options)
    models = choose_models(model, ["status", "actions", "video", "tracker"])
    season = SeasonFolder(output)
    season.check(folder)
    progress("Looking for matches", 0, 0)
    inputs, notes = find_matches(folder, output, season.names(), [*options.values(), thresholds])
    reading = ReadOptions(**options)
    fixtures = read_fixtures(folder, inputs, reading, notes)
    is_given = thresholds is not None
    thresholds = thresholds if is_given else find_table(folder, "thresholds")
    if thresholds is not None:
        read_rules(thresholds, reading)  # so that a fault is refused once, and not for each match
    pitch = parse_pitch(pitch)

    def limits(match: MatchInput) -> Any:
        """The option overrules a match folder's own file, which overrules the season's."""
        own = None if is_given else own_thresholds(match.source)
        return own or thresholds

    tasks = [
        _task(
            season,
            inputs[name],
            fixture,
            options | {"thresholds": limits(inputs[name])},
            pitch,
            models,
        )
        for name, fixture in fixtures.items()
    ]

    reviewed = [task for task in tasks if is_reviewed(task.folder)]
    unchanged = [task for task in tasks if task not in reviewed and task.is_done()]
    due = [task for task in tasks if task not in reviewed and task not in unchanged]
    notes += [
        f"{task.name} has changed since it was analysed, but its review is kept as it stands."
        for task in reviewed
        if task.has_changed_files()
    ]
    season.prepare()
    failed = dict(_run(due, jobs, scheduler, progress))

    progress("Adding up the season", len(due), len(due))
    rows = _rows(season, tasks, fixtures, failed, notes)
    failed = {name: _shorn(failed[name], folder, output) for name in fixtures if name in failed}
    if not rows:
        cause = f"no match could be analysed ({next(iter(failed.values())).rstrip('.')})"
        raise Refusal(folder, cause, "Mend the files, or analyse one alone to see more")
    tables = season_tables(rows, notes)
    report = season_html(output, folder.resolve().name, tables, rows, failed, notes)
    season.write(tables, report, failed)
    counted = tables["matches"]["match"]
    analysed, skipped, kept = (
        [task.name for task in group if task.name in counted]
        for group in (due, unchanged, reviewed)
    )
    return Season(
        **tables, analysed=analysed, unchanged=skipped, reviewed=kept, failed=failed, notes=notes
    )


def _task(
    season: SeasonFolder,
    match: MatchInput,
    fixture: Fixture,
    options: dict[str, Any],
    pitch: Pitch | None,
    models: dict[str, Model],
) -> Task:
    """A video takes its own models, and none of the options that are for tables."""
    if is_video(match.source):
        options = {key: options[key] for key in options.keys() & {"encoding", "use_ball"}}
        options |= {"teams": fixture.teams}
    needs = {"tracker": is_video(match.source)}
    needs["video"] = needs["tracker"] and options.get("use_ball", True)
    used = [each for task, each in models.items() if needs.get(task, True)]
    return season.task(match, {**options, "pitch": fixture.pitch or pitch}, used)


def _check(jobs: int | None, scheduler: Any, options: dict[str, Any]) -> None:
    if jobs is not None and jobs < 1:
        raise Refusal(f"--jobs {jobs}", "no match would be analysed", "Give 1 or more")
    if jobs is not None and scheduler is not None:
        raise Refusal("--jobs", "a cluster's size is its own", "Give --jobs or --scheduler")
    if unknown := options.keys() - _OPTIONS:
        raise TypeError(f"analyze_season() got an unexpected keyword argument {min(unknown)!r}")


def _run(
    tasks: list[Task], jobs: int | None, scheduler: Any, progress: Progress
) -> Iterator[tuple[str, str]]:
    """The name of each match that fails, and why."""
    if not tasks:
        return
    progress(f"Analysing {len(tasks)} of the matches", 0, len(tasks))
    if scheduler is None:
        finished = on_local_cores(analyse, tasks, jobs)
    else:
        finished = on_cluster(analyse, tasks, scheduler, lambda step: progress(step, 0, 0))
    with closing(finished):
        for done, (task, problem) in enumerate(finished, 1):
            progress(f"{'Failed' if problem else 'Analysed'} {task.name}", done, len(tasks))
            if problem:
                yield task.name, problem


def _shorn(problem: str, *folders: Path) -> str:
    """The report may be passed on, so it does not say where the files lie on this machine."""
    for folder in folders:
        problem = problem.replace(f"{folder}{os.sep}", "")
    return problem


def _rows(
    season: SeasonFolder,
    tasks: list[Task],
    fixtures: dict[str, Fixture],
    failed: dict[str, str],
    notes: list[str],
) -> list[MatchRows]:
    """One match is in memory at a time. One that cannot be read back joins `failed`."""

    def read(task: Task) -> MatchRows:
        results = without_clubs(current_results(task.folder, notes))
        clubs = clubs_of(task.name, results, fixtures[task.name], notes)
        if task.folder.is_relative_to(season.path):  # a folder among the inputs is the user's
            name_the_clubs(task.folder, clubs)
        return match_rows(task, results, clubs)

    rows = {}
    for task in tasks:
        if task.name not in failed:
            try:
                rows[task] = read(task)
            except Refusal as refusal:
                failed[task.name] = str(refusal)
    takes = dict(without_copies(rows, notes))
    return [
        rows[task] if takes[task] is task else read(replace(task, folder=takes[task].folder))
        for task in rows
        if task in takes
    ]
