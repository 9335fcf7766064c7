"""What is to be analysed, and the options that say how it becomes a `Match`."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playstate.analysis.clubs import with_clubs
from playstate.core.errors import Refusal
from playstate.core.files import is_video
from playstate.core.match import Match
from playstate.core.progress import Progress
from playstate.models.choice import choose_models
from playstate.models.file import Model
from playstate.read.labels.events import read_events
from playstate.read.options import ReadOptions
from playstate.read.sources import read_source, tracking_in
from playstate.tracking import as_match, tracking

if TYPE_CHECKING:
    from playstate.video.evidence.footage import Footage


@dataclass(frozen=True, eq=False)
class Source:
    """The fields are `analyze`'s arguments. Options that do not suit the source are refused."""

    given: Any
    options: ReadOptions
    videos: list[Any]
    offsets: list[Any]
    pitch_points: Any
    teams: Any
    overlay: Any
    checkpoints: Any

    def __post_init__(self) -> None:
        if self.is_video:
            if self.videos or self.offsets:
                option = "--video" if self.videos else "--video-offset"
                remedy = "Give the videos one after another, and --periods for where the play is"
                raise Refusal(option, "it is for a video beside tracking", f"{remedy} in them")
            return
        if self._files is self.given:
            remedy = "Give one tracking file, with --meta or --video for others; or only videos"
            other = next((each for each in self._files if not is_video(each)), "analyze")
            raise Refusal(other, "only videos can be given as several files", remedy)
        if self.overlay:
            raise Refusal("--overlay", "it is for analysing a video alone", "Leave it out")
        if not self.videos and (self.offsets or self.pitch_points is not None):
            option = "--video-offset" if self.offsets else "--pitch-points"
            raise Refusal(option, "there is no video for it", "Add --video FILE")

    @property
    def _files(self) -> Any:
        return self.given if isinstance(self.given, list | tuple) else [self.given]

    @property
    def is_video(self) -> bool:
        return bool(self._files) and all(map(is_video, self._files))

    @property
    def path(self) -> Path | None:
        """Of the tracking, if it is a file or a folder."""
        if not isinstance(self.given, str | PathLike):
            return None
        path = Path(self.given).expanduser().absolute()
        return tracking_in(path, self.options) or path

    def models(self, chosen: Any, needs_actions: bool) -> dict[str, Model]:
        is_watched = bool(self.videos) or (
            self.is_video and needs_actions and self.options.use_ball
        )
        tasks = {
            "status": True,
            "actions": needs_actions,
            "video": is_watched,
            "tracker": is_watched or self.is_video,
        }
        return choose_models(chosen, [task for task, is_needed in tasks.items() if is_needed])

    def read_events(self, events: Any, meta: Any, progress: Progress) -> Any:
        """Before the tracking, so that a bad file is refused quickly."""
        if events is None:
            if meta:
                raise Refusal("--events-meta", "there are no events for it", "Add --events FILE")
            return None
        progress("Reading the events")
        return read_events(events, meta, self.options)

    def read(self, models: dict[str, Model], progress: Progress) -> "tuple[Match, Footage | None]":
        """Takes any tracker out of `models`, as the match then carries its card."""
        if self.is_video:
            return self._track(models, progress)
        progress("Reading the tracking")
        match = with_clubs(read_source(self.given, self.options), self.teams)
        if not self.videos:
            return match, None
        from playstate.video.evidence.actions import reads_boxes
        from playstate.video.joining import GivenVideos, join_videos

        progress("Checking the video")
        kept = Path(self.checkpoints).expanduser() if self.checkpoints else None
        videos = GivenVideos(self.videos, self.offsets, self.pitch_points, self.options, kept)
        tracker = models.pop("tracker")
        return join_videos(match, videos, tracker, reads_boxes(models["video"]), progress)

    def _track(
        self, models: dict[str, Model], progress: Progress
    ) -> "tuple[Match, Footage | None]":
        from playstate.video.joining import own_footage

        names, is_watched = ("teams", "pitch_points", "overlay", "checkpoints"), "video" in models
        given = {name: getattr(self, name) for name in names}
        given["follows_ball"] = is_watched
        tracker = models.pop("tracker")
        with tracking(self.given, tracker, self.options, progress, **given) as tracked:
            match = as_match(tracked, self.options)
            return match, own_footage(match, tracked) if is_watched else None
