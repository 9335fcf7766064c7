"""A match folder, read for review."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match
from playstate.core.recording import Recording
from playstate.core.results import Results
from playstate.core.tables import STOPPAGES
from playstate.folder.analysed import read_as_analysed
from playstate.folder.layout import NAMED_TRACKS, find_table
from playstate.folder.read import read_summary
from playstate.models.file import SHIPPED, Model, load_model
from playstate.read.labels import read_actions
from playstate.read.sources import read_match
from playstate.read.tracking.named_tracks import read_named_tracks
from playstate.read.videos.recordings import place_videos
from playstate.review.items import Item
from playstate.review.rows import Sheet, track_items

# A summary can come from anyone, so it must not be able to name any file as a video to be served.
_VIDEO_ENDINGS = (".mp4", ".m4v", ".mov", ".webm", ".mkv")


@dataclass(frozen=True, eq=False)
class Folder:
    path: Path
    summary: dict[str, Any]
    labelled: LabelledMatch
    sheet: Sheet
    model: Model | None  # for actions, if it can be run again
    videos: tuple[Recording, ...]
    are_videos_new: bool
    notes: tuple[str, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        """What the analysis looked for."""
        has_actions = _card(self.summary, "actions") or _card(self.summary, "video")
        return ("stoppages", "actions") if has_actions else ("stoppages",)

    @property
    def results(self) -> Results:
        """With only the summary, for what it says of the teams."""
        return Results(self.path.name, self.summary, pl.DataFrame(), STOPPAGES.to_frame())

    def suggestions(self) -> list[Item]:
        """The folder's tables as they stand, for a review to begin with."""
        tracks = list(track_items(read_named_tracks(self.path, self.sheet.match), 1))
        actions = candidates = None
        if "actions" in self.labels:
            file = find_table(self.path, "candidates")
            actions, candidates = self.labelled.actions, read_actions(file) if file else None
        stoppages = self.labelled.stoppages
        return tracks + self.sheet.suggestions(stoppages, actions, candidates, len(tracks) + 1)


def read_folder(
    path: Path,
    *,
    model: str | Path | None = None,
    videos: Sequence[Path] = (),
    video_offsets: Sequence[str] = (),
) -> Folder:
    summary = read_summary(path)
    labelled = read_as_analysed(path, summary)
    notes: list[str] = []
    if video_offsets and not videos:
        raise Refusal("--video-offset", "no video was given", "Add --video FILE")
    recordings = labelled.recordings
    if videos:
        recordings = place_videos(labelled.match, videos, video_offsets)
        summary["videos"] = [each.as_json() for each in recordings]
    for file in dict.fromkeys(each.path for each in recordings):
        if cause := _why_unplayable(file):
            if videos:
                raise Refusal(file, cause, f"Give a video ending in {', '.join(_VIDEO_ENDINGS)}")
            remedy = "Name the video with --video"
            if file.is_file():
                remedy += ", after saving it as H.264 in an MP4 file"
            notes.append(f"{file.name} is not shown, as {cause}. {remedy}.")
    playable = tuple(each for each in recordings if not _why_unplayable(each.path))
    chosen = _action_model(summary, model, notes)
    sheet = Sheet(as_tracked(path, labelled.match))
    return Folder(path, summary, labelled, sheet, chosen, playable, bool(videos), tuple(notes))


def as_tracked(path: Path, match: Match) -> Match:
    """Before any track was named, so that a name can be taken back."""
    if not (path / NAMED_TRACKS).exists():
        return match
    options = {"pitch": match.pitch, "use_ball": match.has_ball}
    tracked = read_match(find_table(path, "tracking"), roster=find_table(path, "roster"), **options)
    names = {(player.team, player.id): player.name for player in match.players}
    players = (replace(each, name=names.get((each.team, each.id))) for each in tracked.players)
    return replace(tracked, players=tuple(players))


def _why_unplayable(file: Path) -> str | None:
    if not file.is_file():
        return "there is no such file"
    if file.resolve().suffix.lower() not in _VIDEO_ENDINGS:
        return "a browser cannot play this kind of file"
    return None


def _action_model(
    summary: dict[str, Any], name: str | Path | None, notes: list[str]
) -> Model | None:
    """Only the analysis's own model may suggest again, or a correction would undo its work."""
    if name is not None:
        model = load_model(name)
        if (model.card.task, model.card.method) != ("actions", "default"):
            cause = "only an action model of the default method can be run during a review"
            raise Refusal(name, cause, "Leave out --model")
        return model
    used = _card(summary, "actions")
    if used is None or used.get("method") != "default" or _card(summary, "video"):
        return None
    shipped = SHIPPED / f"{Path(str(used.get('name'))).name}.model"
    if shipped.is_file():
        model = load_model(shipped)
        if json.loads(json.dumps(model.card.as_json())).items() <= used.items():
            return model
    notes.append(
        f"The action model {used.get('name')} is not at hand, so corrections draw only on its "
        "suggestions. Name its file with --model."
    )
    return None


def _card(summary: dict[str, Any], task: str) -> dict[str, Any] | None:
    return next((card for card in summary["models"] if card.get("task") == task), None)
