"""The whole way from videos to the tracking table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.limits import LONGEST_VIDEO_S, MOST_PERIODS
from playstate.core.progress import Progress
from playstate.core.recording import Recording
from playstate.core.words import clock
from playstate.models.file import Model
from playstate.read.options import ReadOptions
from playstate.read.tabular.table import source_name
from playstate.read.tracking.pitch import parse_pitch
from playstate.read.tracking.samples import UNNAMED_KEEPER, UNNAMED_MARK
from playstate.read.videos.pitch_points import read_pitch_points
from playstate.read.videos.recordings import video_periods
from playstate.video.camera import geometry
from playstate.video.file import Video, open_video
from playstate.video.tracks.kits import Kits, learn_kits, outfield_colours
from playstate.video.tracks.names import Teams, colour_names, parse_teams, team_names
from playstate.video.tracks.people import place_people
from playstate.video.tracks.periods import find_periods
from playstate.video.tracks.rows import BALL, KEEPER, period_rows
from playstate.video.tracks.sightings import Sightings
from playstate.video.tracks.teams import team_on_the_left
from playstate.video.tracks.watch import Span, Stretch, fitted_to_marks, surveyed, watch

_SLACK_S = 2.0
_PLAINLY_SMALLER_M = 1.8
_FEWEST_PEOPLE = 2
_SAMPLE_FRAMES = 1500


@dataclass(frozen=True, eq=False)
class FilmedPeriod:
    number: int
    video: Video
    span: Span  # in the video's time
    sightings: Sightings

    @property
    def sample(self) -> Sightings:
        """Enough frames for what holds all through the period."""
        return self.sightings.thinned(np.ptp(self.span) / _SAMPLE_FRAMES)


@dataclass(frozen=True, eq=False)
class Tracked:
    table: pl.DataFrame
    pitch: Pitch
    teams: list[str]
    colours: list[str]  # of their shirts
    periods: list[FilmedPeriod]
    model: Model

    @property
    def recordings(self) -> list[Recording]:
        return [
            Recording(each.video.path.absolute(), each.number, each.span[0])
            for each in self.periods
        ]

    def facts(self) -> dict[str, Any]:
        """What the table's rows cannot say, as JSON values."""
        return {
            "tracker": {"name": self.model.name, **self.model.card.as_json()},
            "colours": dict(zip(self.teams, self.colours, strict=True)),
        }


def track_videos(
    paths: Sequence[Path],
    model: Model,
    options: ReadOptions,
    *,
    teams: Teams = None,
    pitch_points: Any = None,
    checkpoints: Path | None = None,
    progress: Progress,
) -> Tracked:
    """One file for the match, or one for each period."""
    given_teams, given_pitch = parse_teams(teams), parse_pitch(options.pitch)
    given_periods = (
        None if options.periods is None else video_periods(options.periods, options.encoding)
    )
    progress("Looking for the pitch")
    wanted = _wanted(_opened(paths), given_periods)
    stretches = _stretches(wanted, model, given_pitch, pitch_points, options.encoding)

    total_s = sum(np.ptp(each.span) for each in stretches)
    seen = watch(
        stretches, model, checkpoints, lambda done: progress("Tracking the video", done, total_s)
    )
    periods = [
        FilmedPeriod(number, *wanted[number], each)
        for number, each in zip(wanted, seen, strict=True)
    ]
    del seen
    progress("Linking the players and the ball")
    kits = _kits(periods)
    if given_periods is None and (split := _cut_to_play(periods, kits)) != periods:
        periods, kits = split, _kits(split)

    pitch = given_pitch or _measured_pitch(periods)
    on_the_left = [team_on_the_left(place_people(each.sample), kits) for each in periods]
    names = team_names(kits.shirts, kits.grass, given_teams, on_the_left[0])
    rows = (_rows(each, kits, left, pitch) for each, left in zip(periods, on_the_left, strict=True))
    table = _named(pl.concat(rows), names)
    return Tracked(table, pitch, names, colour_names(kits.shirts, kits.grass), periods, model)


def _opened(paths: Sequence[Path]) -> list[Video]:
    if not 0 < len(paths) <= MOST_PERIODS:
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


def _wanted(videos: list[Video], periods: dict[int, Span] | None) -> dict[int, tuple[Video, Span]]:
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


def _stretches(
    wanted: dict[int, tuple[Video, Span]],
    model: Model,
    pitch: Pitch | None,
    pitch_points: Any,
    encoding: str,
) -> list[Stretch]:
    """Each has its own camera, which may have been moved at half-time."""
    if pitch_points is None:
        return [
            Stretch(video, span, surveyed(video, span, model)) for video, span in wanted.values()
        ]
    marks = {number: read_pitch_points(pitch_points, number, encoding) for number in wanted}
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


def _kits(periods: Sequence[FilmedPeriod]) -> Kits:
    samples = np.concatenate([outfield_colours(place_people(each.sample)) for each in periods])
    if len(samples) < _FEWEST_PEOPLE:
        is_placed = any(each.sightings.is_placed.any() for each in periods)
        cause = (
            "no players are seen on the pitch"
            if is_placed
            else "too few lines are in view to place the camera"
        )
        remedy = "Give a wide view of a match, from beside the pitch"
        raise Refusal(periods[0].video.path, cause, remedy)
    return learn_kits(samples)


def _cut_to_play(files: list[FilmedPeriod], kits: Kits) -> list[FilmedPeriod]:
    periods: list[FilmedPeriod] = []
    for file in files:
        for span in find_periods(file.sightings, kits, file.span[1]):
            number = len(periods) + 1
            is_whole = (number, span) == (file.number, file.span)
            periods.append(
                file
                if is_whole
                else FilmedPeriod(number, file.video, span, file.sightings.between(*span))
            )
    return periods[:MOST_PERIODS]


def _measured_pitch(periods: Sequence[FilmedPeriod]) -> Pitch:
    """105 × 68 unless the lines show a smaller one. Few are larger, and those are scaled to it."""
    sizes = np.concatenate([each.sightings.cameras[:, geometry.PITCH] for each in periods])
    measured, usual = np.nanmedian(sizes, axis=0), np.array([Pitch().length, Pitch().width])
    return Pitch(*np.where(measured < usual - _PLAINLY_SMALLER_M, measured.round(), usual).tolist())


def _rows(period: FilmedPeriod, kits: Kits, left_team: int, pitch: Pitch) -> pl.DataFrame:
    stretch = period.video.size[0] / period.sightings.size[0]
    return period_rows(period.sightings, kits, left_team, pitch).with_columns(
        (pl.col("time") - period.span[0]).round(6),
        (pl.col("box_x", "box_w") * stretch).round(1),
        period=pl.lit(period.number, pl.Int64),
    )


def _named(rows: pl.DataFrame, teams: list[str]) -> pl.DataFrame:
    """Tracks are numbered through the match in the order in which they appear."""
    rows = rows.sort("period", "time", "side", "track")
    is_numbered = (pl.col("side") != BALL) & (pl.col("track") != KEEPER)
    tracks = (
        rows.filter(is_numbered)
        .select("period", "side", "track")
        .unique(maintain_order=True)
        .with_row_index("number", 1)
    )
    rows = rows.join(tracks, on=["period", "side", "track"], how="left", maintain_order="left")
    unnumbered = (
        pl.when(pl.col("side") == BALL).then(pl.lit("ball")).otherwise(pl.lit(UNNAMED_KEEPER))
    )
    return rows.select(
        "period",
        "time",
        pl.col("side")
        .replace_strict(dict(enumerate([*teams, "ball"])), return_dtype=pl.String)
        .alias("team"),
        (UNNAMED_MARK + pl.col("number").cast(pl.String)).fill_null(unnumbered).alias("player"),
        pl.exclude("period", "time", "side", "track", "number"),
    )
