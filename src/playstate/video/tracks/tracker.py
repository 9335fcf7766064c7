"""The whole way from videos to the tracking table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.limits import MOST_PERIODS
from playstate.core.progress import Progress
from playstate.core.recording import Recording
from playstate.models.file import Model
from playstate.read.options import ReadOptions
from playstate.read.tracking.pitch import parse_pitch
from playstate.read.tracking.samples import UNNAMED_KEEPER, UNNAMED_MARK
from playstate.read.videos.recordings import video_periods
from playstate.video.camera import geometry
from playstate.video.file import Video
from playstate.video.tracks.kits import Kits, learn_kits, outfield_colours
from playstate.video.tracks.names import Teams, colour_names, parse_teams, team_names
from playstate.video.tracks.people import place_people
from playstate.video.tracks.periods import find_periods
from playstate.video.tracks.plan import open_videos, stretches_of, wanted_spans
from playstate.video.tracks.rows import BALL, KEEPER, period_rows
from playstate.video.tracks.sightings import Sightings
from playstate.video.tracks.teams import team_on_the_left
from playstate.video.tracks.watch import ALONE, WITH_TOUCHES, Rates, Span, watch

_PLAINLY_SMALLER_M = 1.8
_FEWEST_PEOPLE = 2
_SAMPLE_FRAMES = 1500


@dataclass(frozen=True, eq=False)
class FilmedPeriod:
    number: int
    video: Video
    span: Span  # in the video's time
    every_frame: Sightings
    rates: Rates = ALONE

    @cached_property
    def sightings(self) -> Sightings:
        whole_s, ball_s = self.rates.steps_s(self.video)
        return self.every_frame.whole_snapshots(whole_s) if whole_s > ball_s else self.every_frame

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
    follows_ball: bool = False,
    progress: Progress,
) -> Tracked:
    """One file for the match, or one for each period. `follows_ball` is for a video model."""
    given_teams, given_pitch = parse_teams(teams), parse_pitch(options.pitch)
    given_periods = None if options.periods is None else video_periods(options.periods, options)
    progress("Looking for the pitch")
    wanted = wanted_spans(open_videos(paths), given_periods)
    stretches = stretches_of(wanted, model, given_pitch, pitch_points, options)

    total_s = sum(np.ptp(each.span) for each in stretches)
    rates = WITH_TOUCHES if follows_ball else ALONE
    report = partial(progress, "Tracking the video")
    seen = watch(stretches, model, checkpoints, lambda done: report(done, total_s), rates)
    periods = [
        FilmedPeriod(number, video, span, each, rates)
        for (number, (video, span)), each in zip(wanted.items(), seen, strict=True)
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
                else FilmedPeriod(
                    number, file.video, span, file.every_frame.between(*span), file.rates
                )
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
