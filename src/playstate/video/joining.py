"""Joins videos to a tracked match: by what they show, or else by the offsets and boxes given."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from playstate.core.errors import Refusal
from playstate.core.match import Match
from playstate.core.progress import Progress
from playstate.core.recording import Recording
from playstate.models.file import Model
from playstate.motion import find_motion
from playstate.read.options import ReadOptions
from playstate.read.videos.recordings import place_videos
from playstate.video.alignment.additions import with_additions
from playstate.video.alignment.ball import FollowedBall
from playstate.video.alignment.find import Searched, Searcher
from playstate.video.alignment.search import FLIPS, Alignment
from playstate.video.alignment.shown import Shown
from playstate.video.alignment.snapshots import snapshots_in
from playstate.video.evidence.beside import sightings_by_period
from playstate.video.evidence.filming import film, with_boxes_to_scale
from playstate.video.evidence.footage import Footage
from playstate.video.findings import notes_on, recordings_of, refuse_a_pause, refuse_another_match
from playstate.video.tracks.plan import open_videos
from playstate.video.tracks.tracker import Tracked
from playstate.video.tracks.watch import NoPitch, remove_checkpoints

_MOST_VIDEOS = 40


@dataclass(frozen=True, eq=False)
class GivenVideos:
    """As `analyze` takes them."""

    paths: Sequence[Any]
    offsets: Sequence[Any]
    pitch_points: Any
    options: ReadOptions
    checkpoints: Path | None = None


def join_videos(
    match: Match, given: GivenVideos, tracker: Model, reads_boxes: bool, progress: Progress
) -> tuple[Match, Footage]:
    """The match with what the videos add to it. `reads_boxes` is for a model that needs no more."""
    has_boxes = any(period.boxes is not None for period in match.periods)
    is_set_up = has_boxes or given.pitch_points is not None
    stated = _stated(match, given)
    as_given = partial(film, match, given.paths, given.offsets, given.pitch_points, given.options)
    if reads_boxes and is_set_up:
        with nullcontext() if stated else suppress(Refusal):  # the offsets can still be found
            return as_given()
    searched = _searched(match, given, stated, tracker, progress)
    shown = [each for part in searched for each in part.shown]
    if not shown and is_set_up and not any(each.is_clear for each in searched):
        match, footage = as_given()
        return _noted(match, [] if reads_boxes else notes_on(match, [], (), footage)), footage
    refuse_another_match(match, searched, stated)

    progress("Matching the players and the ball")
    footage = Footage(recordings_of(shown, stated))
    match, seen = with_additions(with_boxes_to_scale(match, footage), shown)
    notes = notes_on(match, searched, stated, footage)
    return _noted(match, notes), Footage(footage.recordings, sightings_by_period(seen))


def own_footage(match: Match, tracked: Tracked) -> Footage:
    """For a match that was tracked from these very videos, with the ball followed."""
    motions, seen = {motion.period: motion for motion in find_motion(match)}, []
    for period, recording in zip(tracked.periods, tracked.recordings, strict=True):
        snapshots = snapshots_in(period.every_frame, match.pitch)
        if snapshots is not None and period.number in motions:
            alignment = Alignment(recording, FLIPS[0])
            shown = Shown.of(
                alignment, period.video, period.every_frame, snapshots, motions[period.number]
            )
            seen += [(shown, FollowedBall(shown).seen())] if len(shown.snapshots) else []
    return Footage(tracked.recordings, sightings_by_period(seen))


def find_recordings(
    match: Match, given: GivenVideos, tracker: Model, progress: Progress
) -> tuple[Recording, ...]:
    """Only where each period lies in the videos, whatever offsets were given."""
    searched = _searched(match, given, (), tracker, progress)
    refuse_another_match(match, searched, ())
    shown = [each for part in searched for each in part.shown]
    refuse_a_pause(shown)
    return Footage(recordings_of(shown, ())).recordings


def _stated(match: Match, given: GivenVideos) -> tuple[Recording, ...]:
    is_stated = given.offsets or match.filming
    return place_videos(match, given.paths, given.offsets) if is_stated else ()


def _searched(
    match: Match,
    given: GivenVideos,
    stated: Sequence[Recording],
    tracker: Model,
    progress: Progress,
) -> list[Searched]:
    paths = list(dict.fromkeys(Path(path).expanduser().absolute() for path in given.paths))
    videos = dict(zip(paths, open_videos(paths, _MOST_VIDEOS), strict=True))
    searcher = Searcher(
        find_motion(match), tracker, given.pitch_points, given.options, given.checkpoints, progress
    )
    parts: list[tuple[Path, int, Recording | None]]
    parts = [(each.path, each.period, each) for each in stated]
    searched = []
    for path, number, recording in parts or [(p, n, None) for n, p in enumerate(paths, 1)]:
        try:
            searched.append(searcher.search(videos[path], number, recording))
        except NoPitch:
            searched.append(Searched(path, [], is_clear=False))
    if given.checkpoints:
        remove_checkpoints(given.checkpoints)
    return searched


def _noted(match: Match, notes: Iterable[str]) -> Match:
    notes = [*match.quality.get("notes", []), *notes]
    return replace(match, quality=match.quality | {"notes": notes})
