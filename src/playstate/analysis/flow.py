"""The whole flow, from tracking to tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from playstate.actions import find_actions
from playstate.actions.find import FoundActions
from playstate.analysis.earlier_videos import EarlierVideos
from playstate.analysis.result import Analysis
from playstate.analysis.score import Score, known_score, parse_score, refuse_a_contradiction
from playstate.analysis.source import Source
from playstate.core.errors import Refusal
from playstate.core.match import Match
from playstate.core.progress import Progress, as_progress, silent
from playstate.core.results import Results
from playstate.events.follow import Followed, follow_events
from playstate.measures.derive import derive
from playstate.measures.summary import summarise
from playstate.measures.timeline import status_table
from playstate.measures.tracks import Tracks
from playstate.models.choice import ModelChoice
from playstate.models.file import Model
from playstate.models.methods import method_of
from playstate.motion import Motion, find_motion
from playstate.read.options import ReadOptions, listed
from playstate.read.thresholds import given_rules, settle
from playstate.status import find_status, stoppage_table

if TYPE_CHECKING:
    from playstate.video.evidence.footage import Footage


def analyze(
    source: Any,
    *,
    only: Literal["status"] | None = None,
    model: ModelChoice | Iterable[ModelChoice] = (),
    score: str | tuple[int, int] | Mapping[str, int] | None = None,
    thresholds: Any = None,
    events: Any = None,
    events_meta: Any = (),
    video: str | Path | Sequence[str | Path] = (),
    video_offset: float | str | Sequence[float | str] = (),
    pitch_points: Any = None,
    teams: Any = None,
    overlay: str | PathLike[str] | None = None,
    checkpoints: str | PathLike[str] | None = None,
    progress: Callable[..., object] = silent,
    **reading: Any,
) -> Analysis:
    """Finds the stoppages, the actions and each player's running in a match's tracking or video.

    Args:
        source: A file, a match folder, a folder of GPS files, a data frame or a kloppy dataset.
            Or the match's video, as one file or a list with one for each period.
        only: "status" stops after the stoppages.
        model: One or several, each a shipped name or a path, to replace the default for its task.
        score: The goals in the tracking, if known: "2-1" with the home team first, or by team.
        thresholds: The club's speed bands and limits for efforts: a file, a table or a dict.
        events: A provider's events, to be the actions: a table, a file or a kloppy dataset.
        events_meta: Their second file, such as the line-ups.
        video: One or more files that show the match. Where each period lies in them is found.
        video_offset: If known, the video's time as each period starts: seconds, or "1:02:40".
        pitch_points: For a fixed camera, a table of `x, y, pixel_x, pixel_y`.
        teams: Where the source is a video, as for `track`; so are `overlay` and `checkpoints`.
            For tracking, the clubs' names by team.
        progress: Called with the name of each step as it begins; or, if it is a function with a
            parameter `total`, with `step, done, total`.
        reading: Any of `meta`, `pitch`, `units`, `roster`, `columns`, `direction`, `corners`,
            `periods`, `encoding` and `use_ball`, as `playstate.read.ReadOptions` describes them.

    Raises:
        Refusal: The input cannot be used. The message has the file, the cause and the remedy.
    """
    if only not in (None, "status"):
        raise Refusal(f"only={only!r}", "there is no such part", 'Give "status" or None')
    given_score, progress = parse_score(score), as_progress(progress)
    earlier, videos, offsets = EarlierVideos.of(source), listed(video), listed(video_offset)
    if not (videos or offsets or only):
        videos, offsets = earlier.to_watch()
    filming = videos, offsets, pitch_points, teams, overlay, checkpoints
    origin = Source(source, ReadOptions(**reading), *filming)
    rules = given_rules(thresholds, source, origin.options)
    events = origin.read_events(events, events_meta, progress)
    models = origin.models(model, needs_actions=not only or events is not None)
    match, footage = origin.read(models, progress)
    applied = settle(match, rules)

    progress("Smoothing the tracks")
    motions = find_motion(match)

    progress("Finding stoppages")
    known = known_score(given_score, match, lambda: _unaided(match, motions, models))
    goals = known.goals if known else None
    statuses = find_status(match, motions, models["status"], score=goals)

    found = followed = None
    if "actions" in models:
        progress("Finding actions")
        found = _actions(Tracks(match, motions, statuses), models, footage, progress)
        if events is not None:
            progress("Placing the events")
            followed = follow_events(events, match, motions, found, models["status"], goals)
            statuses, found, goals = followed.statuses, followed.found, followed.score

    tracks, candidates = Tracks(match, motions, statuses), None
    results = _with_what_was_given(_status_results(tracks, models), goals, footage, followed)
    results = results if footage else earlier.kept_in(results)
    if found and not only:
        progress("Adding up the figures")
        results = replace(results, actions=found.actions).with_summary(thresholds=applied)
        candidates = found.candidates
    if followed:
        refuse_a_contradiction(given_score, results)
    results = derive(results.with_notes(known.notes(results) if known else ()), tracks)
    return Analysis(match, origin.path, results.summary, candidates=candidates, **results.tables())


def _actions(
    tracks: Tracks, models: dict[str, Model], footage: "Footage | None", progress: Progress
) -> FoundActions:
    so_far = tracks.match, list(tracks.motions), list(tracks.statuses)
    if footage:
        return method_of(models["video"]).runner()(*so_far, footage, models, progress)
    return find_actions(*so_far, models["actions"])


def _with_what_was_given(
    results: Results, score: Score | None, footage: "Footage | None", events: Followed | None
) -> Results:
    if score:
        results = results.with_summary(known_score=dict(zip(results.sides, score, strict=True)))
    if footage:
        results = results.with_summary(videos=[each.as_json() for each in footage.recordings])
    if events:
        results = results.with_summary(events=events.about).with_notes(events.notes)
    return results


def _status_results(tracks: Tracks, models: dict[str, Model]) -> Results:
    match, statuses = tracks.match, tracks.statuses
    status = status_table(match, statuses)
    replaced = {method_of(model).replaces for model in models.values()}
    used = [model for task, model in models.items() if task not in replaced]
    summary = summarise(match, tracks.motions, statuses, status, used)
    return Results("", summary, status, stoppage_table(match, statuses))


def _unaided(match: Match, motions: list[Motion], models: dict[str, Model]) -> Results:
    tracks = Tracks(match, motions, find_status(match, motions, models["status"]))
    return _status_results(tracks, models)
