"""What is to be tracked: the videos, the span of each period, and the camera for each span."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.limits import LONGEST_VIDEO_S, MOST_PERIODS
from playstate.core.words import clock
from playstate.models.file import Model
from playstate.read.options import ReadOptions
from playstate.read.tabular.table import source_name
from playstate.read.videos.pitch_points import read_pitch_points
from playstate.video.file import Video, open_video
from playstate.video.tracks.watch import Span, Stretch, fitted_to_marks, surveyed

_SLACK_S = 2.0


def open_videos(paths: Sequence[Path], most: int = MOST_PERIODS) -> list[Video]:
    if not 0 < len(paths) <= most:
        raise Refusal(
            "track",
            f"there are {len(paths)} videos",
            "Give one for the match, or one for each period",
        )
    videos = [open_video(path) for path in paths]
    for number, video in enumerate(videos):
        if video.duration_s > LONGEST_VIDEO_S:
            raise Refusal(
                video.path,
                f"it lasts over {LONGEST_VIDEO_S // 3600} hours",
                "Give one match at a time",
            )
        if any(video.path.samefile(other.path) for other in videos[:number]):
            raise Refusal(
                video.path, "it is given twice", "Give it once, with --periods if it holds several"
            )
    return videos


def wanted_spans(
    videos: list[Video], periods: dict[int, Span] | None
) -> dict[int, tuple[Video, Span]]:
    if periods is None:
        return {number: (video, (0.0, video.duration_s)) for number, video in enumerate(videos, 1)}
    if len(videos) not in (1, len(periods)):
        cause = f"it has {len(periods)} for {len(videos)} videos"
        raise Refusal(
            "--periods", cause, "Give one period for each video, in that video's own time"
        )
    wanted, reached = {}, 0.0
    for (number, (start, end)), video in zip(periods.items(), videos * len(periods), strict=False):
        if start >= video.duration_s or end > 1.02 * video.duration_s + _SLACK_S:
            cause = f"period {number} runs past the video's end, at {clock(video.duration_s)}"
            raise Refusal(
                video.path, cause, "Give --periods in the video's own time, as m:ss or h:mm:ss"
            )
        if len(videos) == 1 and start < reached:
            raise Refusal(
                "--periods", f"period {number} overlaps the one before", "Give them in order"
            )
        wanted[number], reached = (video, (start, min(end, video.duration_s))), end
    return wanted


def stretches_of(
    wanted: dict[int, tuple[Video, Span]],
    model: Model,
    pitch: Pitch | None,
    pitch_points: Any,
    options: ReadOptions,
) -> list[Stretch]:
    """Each has its own camera, which may have been moved at half-time."""
    if pitch_points is None:
        return [
            Stretch(video, span, surveyed(video, span, model)) for video, span in wanted.values()
        ]
    marks = {number: read_pitch_points(pitch_points, number, options) for number in wanted}
    pitch = pitch or _pitch_of_marks(np.vstack(list(marks.values())))
    return [
        Stretch(
            video,
            span,
            fitted_to_marks(video, span, source_name(pitch_points), marks[number], model, pitch),
        )
        for number, (video, span) in wanted.items()
    ]


def _pitch_of_marks(marks: Floats) -> Pitch:
    """Marks on the goal lines or the touchlines show the pitch's size."""
    length, width = 2 * abs(marks[:, :2]).max(axis=0)
    is_on_a_goal_line = length > 95 or (
        length > 85 and (abs(marks[:, :2]) > [length / 2 - 0.01, 22]).all(axis=1).any()
    )
    return Pitch(
        float(length) if is_on_a_goal_line and length < 121 else 105.0,
        float(width) if 45 <= width <= 90 else 68.0,
    )
