"""SoccerNet's ball action spotting: a `results_spotting.json`.

The task has one video of the whole match, and calls all of it half 1. Its first edition had a
video for each half.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core.game import AFTER_GOING_OUT
from playstate.core.recording import Recording
from playstate.export.job import Job
from playstate.measures.goals import goals_table

_LABELS = {
    "drive": "DRIVE",
    "pass": "PASS",
    "cross": "CROSS",
    "throw_in": "THROW IN",
    "shot": "SHOT",
    "header": "HEADER",
    "tackle": "PLAYER SUCCESSFUL TACKLE",
    "block": "BALL PLAYER BLOCK",
}
# The period, the time, the label, the team and the confidence.
Spot = tuple[int, float, str, str, float | None]
# By period: the half that its video is called, and where it lies in that video.
Clocks = dict[int, tuple[int, Recording]]


def write(job: Job) -> bytes:
    name, plays = job.match_id(), job.plays(with_stand_ins=False)
    spots = sorted([*_actions(plays), *_stoppages(job)], key=lambda spot: spot[:2])
    clocks = _clocks(job)
    filmed = [spot for spot in spots if clocks[spot[0]][1].video_time(spot[1]) >= 0]
    job.note(len(spots) - len(filmed), "prediction", "Left out, before the video begins")
    spots = filmed
    late = sum(clocks[period][0] > 2 for period, *_ in spots)
    job.note(late, "prediction", "After the second half, where SoccerNet's evaluator does not look")
    content = {"UrlLocal": name, "predictions": [_prediction(job, clocks, *spot) for spot in spots]}
    return f"{json.dumps(content, indent=1)}\n".encode()


def _clocks(job: Job) -> Clocks:
    summary = job.results.summary
    periods = [each["period"] for each in summary["periods"]]
    videos = {period: files[0] for period, files in job.recordings().items()}
    is_one_video = len({each.path for each in videos.values()}) == 1
    if job.options.video_offset or (is_one_video and videos.keys() >= set(periods)):
        return {period: (1, clock) for period, clock in job.video_clocks().items()}
    if not videos and len(periods) > 1:
        job.notes.append(
            "No video is known, so each half is timed from its own start. For one video of the "
            "whole match, give the halves' starts in it with --video-offset."
        )
    return {period: (period, videos.get(period, Recording(Path(), period))) for period in periods}


def _actions(plays: pl.DataFrame) -> Iterator[Spot]:
    for play in plays.rows(named=True):
        label = "FREE KICK" if play["restart"] == "free_kick" else _LABELS[play["action"]]
        yield play["period"], play["time"], label, play["team"], play["confidence"]


def _stoppages(job: Job) -> Iterator[Spot]:
    """The team that does not restart has put the ball out."""
    for each in job.results.stoppages.filter(pl.col("restart").is_in(AFTER_GOING_OUT)).rows(
        named=True
    ):
        if team := job.results.rival(each["team"]):
            yield each["period"], each["start"], "OUT", team, each["confidence"]
    for goal in goals_table(job.results).drop_nulls("team").rows(named=True):
        yield goal["period"], goal["time"], "GOAL", goal["team"], goal["confidence"]


def _prediction(
    job: Job,
    clocks: Clocks,
    period: int,
    time: float,
    label: str,
    team: str,
    confidence: float | None,
) -> dict[str, Any]:
    half, clock = clocks[period]
    position = round(clock.video_time(time) * 1000)
    return {
        "gameTime": "{} - {:02}:{:02}".format(half, *divmod(position // 1000, 60)),
        "label": label,
        "position": position,
        "half": half,
        "confidence": 1.0 if confidence is None else confidence,
        "team": "left" if job.results.attack(period, team) > 0 else "right",
    }
