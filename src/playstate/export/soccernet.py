"""SoccerNet's ball action spotting: a `results_spotting.json`.

The task has one video of the whole match, and calls all of it half 1. Its first edition had a
video for each half.
"""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from playstate.export.job import Job
from playstate.measures.goals import stoppages_with_goals
from playstate.measures.plays import OUT_OF_PLAY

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
# By period: the half that its video is called, and the time at which it starts in that video.
Clocks = dict[int, tuple[int, float]]


def write(job: Job) -> bytes:
    name, plays = job.match_id(), job.plays()
    spots = sorted([*_actions(plays), *_stoppages(job)], key=lambda spot: spot[:2])
    clocks = _clocks(job)
    late = sum(clocks[period][0] > 2 for period, *_ in spots)
    job.note(late, "prediction", "After the second half, where SoccerNet's evaluator does not look")
    content = {"UrlLocal": name, "predictions": [_prediction(job, clocks, *spot) for spot in spots]}
    return f"{json.dumps(content, indent=1)}\n".encode()


def _clocks(job: Job) -> Clocks:
    summary = job.results.summary
    periods = [each["period"] for each in summary["periods"]]
    videos = {each["period"]: each for each in reversed(summary["videos"])}
    is_one_video = len({each["path"] for each in videos.values()}) == 1
    if job.options.video_offset or (is_one_video and videos.keys() >= set(periods)):
        return {period: (1, offset) for period, offset in job.video_offsets().items()}
    if not videos and len(periods) > 1:
        job.notes.append(
            "No video is known, so each half is timed from its own start. For one video of the "
            "whole match, give the halves' starts in it with --video-offset."
        )
    return {period: (period, videos.get(period, {}).get("offset_s", 0.0)) for period in periods}


def _actions(plays: pl.DataFrame) -> Iterator[Spot]:
    for play in plays.rows(named=True):
        label = "FREE KICK" if play["restart"] == "free_kick" else _LABELS[play["action"]]
        yield play["period"], play["time"], label, play["team"], play["confidence"]


def _stoppages(job: Job) -> Iterator[Spot]:
    """The team that does not restart has put the ball out, or has scored."""
    for each in stoppages_with_goals(job.results).rows(named=True):
        team, period, start = job.results.rival(each["team"]), each["period"], each["start"]
        is_goal = each["follows_goal"]
        if team and (is_goal or each["restart"] in OUT_OF_PLAY):
            yield period, start, "GOAL" if is_goal else "OUT", team, each["confidence"]


def _prediction(
    job: Job,
    clocks: Clocks,
    period: int,
    time: float,
    label: str,
    team: str,
    confidence: float | None,
) -> dict[str, Any]:
    half, offset = clocks[period]
    position = max(round((offset + time) * 1000), 0)
    return {
        "gameTime": "{} - {:02}:{:02}".format(half, *divmod(position // 1000, 60)),
        "label": label,
        "position": position,
        "half": half,
        "confidence": 1.0 if confidence is None else confidence,
        "team": "left" if job.results.attack(period, team) > 0 else "right",
    }
