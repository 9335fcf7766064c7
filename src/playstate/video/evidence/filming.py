"""Joins videos to a match, and refuses those that cannot be of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match, Period
from playstate.core.words import clock
from playstate.read.options import DEFAULTS, ReadOptions
from playstate.read.videos.recordings import place_videos
from playstate.video.evidence.boxes import check_boxes
from playstate.video.evidence.fixed_camera import with_projected_boxes
from playstate.video.evidence.footage import Footage

_SLACK_S = 2.0
_MOST_MISSING_SHARE = 0.02
# With no offsets, a video this much longer than its tracking cannot be taken to begin with it.
_MOST_SPARE_SHARE = 0.1
_NOTABLE_UNSEEN_SHARE = 0.05
_GIVE_OFFSETS = "give --video-offset for each period: the video's time when that period starts"


def film(
    match: Match,
    paths: Sequence[str | PathLike[str]],
    offsets: Sequence[str | float] = (),
    pitch_points: Any = None,
    options: ReadOptions = DEFAULTS,
) -> tuple[Match, Footage]:
    """The match with its boxes, and its footage."""
    footage = Footage(place_videos(match, paths, offsets))
    if not offsets and not match.filming:
        footage = _with_excerpts_placed(match, footage)
        _check_little_is_spare(match, footage)
    for period in match.periods:
        _check_long_enough(period, footage)
    match, aligned = _aligned(match, footage, pitch_points, options)
    notes = [*match.quality.get("notes", []), *moves(footage, aligned), *_notes(match, aligned)]
    return replace(match, quality=match.quality | {"notes": notes}), aligned


def film_labelled(labelled: LabelledMatch) -> tuple[LabelledMatch, Footage]:
    """The same for training, which may have only some periods on film, or only clips of them."""
    if not labelled.recordings:
        remedy = "Put video.mp4 or clips/<first frame>.mp4 in the folder, or list it in videos.csv"
        raise Refusal(labelled.name, "there is no video to learn from", remedy)
    footage = Footage(labelled.recordings)
    for period in labelled.match.periods:
        if footage.shows(period.number) and footage.path(period.number).parent.name != "clips":
            _check_long_enough(period, footage)
    match, footage = _aligned(labelled.match, footage, labelled.pitch_points, DEFAULTS)
    return replace(labelled, match=match), footage


def _aligned(
    match: Match, footage: Footage, pitch_points: Any, options: ReadOptions
) -> tuple[Match, Footage]:
    """Afterwards every box is in its video's own pixels, and on its player."""
    match = with_boxes_to_scale(match, footage)
    periods, lags_s, notes = [], {}, list(match.quality.get("notes", []))
    for period in match.periods:
        if footage.shows(period.number):
            size = footage.size(period.number)
            if pitch_points is not None:
                period = with_projected_boxes(period, match.pitch, size, pitch_points, options)
            period, lags_s[period.number], anchor = check_boxes(
                match, period, footage, pitch_points is None
            )
            if anchor:
                notes.append(f"The boxes of period {period.number} were given by their {anchor}.")
        periods.append(period)
    if any(lags_s.values()):
        moved = [
            replace(each, offset_s=round(each.offset_s - lags_s.get(each.period, 0), 3))
            for each in footage.recordings
        ]
        footage = Footage(moved)
    quality = match.quality | {"notes": notes}
    return replace(match, periods=tuple(periods), quality=quality), footage


def with_boxes_to_scale(match: Match, footage: Footage) -> Match:
    """Where the tracking states the size of picture that its boxes are measured in."""
    periods = list(match.periods)
    for at, period in enumerate(periods):
        if match.filming and period.boxes is not None and footage.shows(period.number):
            scale = np.divide(footage.size(period.number), match.filming.box_frame)
            periods[at] = replace(period, boxes=period.boxes * np.tile(scale, 2).astype(np.float32))
    return replace(match, periods=tuple(periods), filming=None)


def moves(given: Footage, aligned: Footage) -> Iterator[str]:
    for before, after in zip(given.recordings, aligned.recordings, strict=True):
        if round(before.offset_s, 3) != round(after.offset_s, 3):
            yield (
                f"The video's offset in period {after.period} was moved from {before.offset_s:g} "
                f"to {after.offset_s:g} s, where the tracks fit the players."
            )


def _notes(match: Match, footage: Footage) -> Iterator[str]:
    for period in match.periods:
        assert period.boxes is not None
        has_box = np.isfinite(period.boxes[..., 0]).any(axis=1)
        missing = 1 - (has_box & footage.covers(period.number, period.time)).mean()
        if missing > _NOTABLE_UNSEEN_SHARE:
            yield (
                f"For {missing:.0%} of period {period.number} there is no picture or no box, "
                "so the video says nothing of that time."
            )


def _with_excerpts_placed(match: Match, footage: Footage) -> Footage:
    """Where tracking starts late in a period, a video of just its length starts with it."""
    if len({each.path for each in footage.recordings}) < len(match.periods):
        return footage
    recordings = []
    for period, recording, video in zip(
        match.periods, footage.recordings, footage.videos, strict=True
    ):
        first, end = float(period.time[0]), _end_s(period)
        is_excerpt = abs(video.duration_s - (end - first)) < min(_SLACK_S, abs(first) / 2)
        recordings.append(replace(recording, offset_s=-first) if is_excerpt else recording)
    return footage if tuple(recordings) == footage.recordings else Footage(recordings)


def _check_little_is_spare(match: Match, footage: Footage) -> None:
    needed_s = {
        video: recording.offset_s + _end_s(period)
        for period, recording, video in zip(
            match.periods, footage.recordings, footage.videos, strict=True
        )
    }
    for video, seconds in needed_s.items():
        if video.duration_s > (1 + _MOST_SPARE_SHARE) * seconds + _SLACK_S:
            cause = (
                f"the video is the wrong length: it lasts {clock(video.duration_s)}, "
                f"and its tracking {clock(seconds)}"
            )
            raise Refusal(video.path, cause, f"If it is this match, {_GIVE_OFFSETS}")


def _check_long_enough(period: Period, footage: Footage) -> None:
    start, end = footage.spans(period.number)[-1]
    missing_s = _end_s(period) - end
    if missing_s > max(_SLACK_S, _MOST_MISSING_SHARE * np.ptp(period.time)):
        cause = (
            f"the video is too short for the tracking: it ends at {clock(end - start)}, "
            f"{clock(missing_s)} before period {period.number} does"
        )
        remedy = f"Give the whole of this match's video, and {_GIVE_OFFSETS}"
        raise Refusal(footage.path(period.number), cause, remedy)


def _end_s(period: Period) -> float:
    return float(period.time[-1]) + period.frame_s
