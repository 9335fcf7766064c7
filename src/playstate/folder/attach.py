"""Gives a match folder its video, without analysing it again."""

from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.core.disk import refusing_os_errors, replace_file
from playstate.core.errors import Refusal
from playstate.core.match import Match, Period
from playstate.core.progress import as_progress, silent
from playstate.core.recording import Recording
from playstate.core.words import clock
from playstate.folder.analysed import read_as_analysed
from playstate.folder.layout import STATUS, SUMMARY, VIDEO, VIDEOS
from playstate.folder.read import read_summary
from playstate.folder.videos import recordings_in
from playstate.folder.write import summary_json
from playstate.models.file import load_model
from playstate.read.options import DEFAULTS, listed
from playstate.read.videos.recordings import place_videos
from playstate.video.file import open_video

_SAME_LENGTH_S = 1.5


def attach_video(
    folder: str | PathLike[str],
    video: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    video_offset: float | str | Sequence[float | str] = (),
    *,
    progress: Callable[..., object] = silent,
) -> tuple[Recording, ...]:
    """Notes in the summary where the video is, for clips, reviews and exports. No table changes.

    Args:
        folder: A match folder, reviewed or not.
        video: One file for the match, or one for each period. Without it, the folder's own.
        video_offset: For each period, the video's time when it starts: seconds, or "1:02:40".
            Without it, the tracked players are looked for in the video.
        progress: As for `analyze`.
    """
    folder = Path(folder).expanduser()
    summary, outline = read_summary(folder), _outline(folder)
    if (folder / VIDEOS).exists():
        raise Refusal(
            folder / VIDEOS, "this file names the folder's videos", "Edit it, or remove it"
        )
    paths = listed(video) or list(dict.fromkeys(each.path for each in folder_recordings(folder)))
    if not paths:
        raise Refusal(folder, "it has no video yet", "Name the video too")
    if offsets := listed(video_offset):
        recordings = place_videos(outline, paths, offsets)
    else:
        recordings = _cut_to_fit(outline, paths) or _found(folder, summary, paths, progress)
    _check(folder, recordings, outline)
    summary = read_summary(folder)  # again, as a review may have saved during a long search
    summary["videos"] = [each.as_json() for each in recordings]
    with refusing_os_errors(folder):
        replace_file(folder / SUMMARY, summary_json(summary, summary.get("files", {})))
    return recordings


def coverage(folder: Path, recordings: Sequence[Recording]) -> Iterator[str]:
    """A sentence for each, from which a wrong file or a mistyped offset can be seen."""
    periods = {each["period"]: each for each in read_summary(folder)["periods"]}
    for each in recordings:
        start, end = (each.video_time(periods[each.period][edge]) for edge in ("start", "end"))
        shown_s = min(end, open_video(each.path).duration_s) - max(start, 0)
        share = "all" if end - start - shown_s < _SAME_LENGTH_S else clock(shown_s)
        when = f"{'-' * (each.offset_s < 0)}{clock(abs(each.offset_s))} ({each.offset_s:.2f} s)"
        shows = f"shows {share} of its {clock(end - start)}"
        yield f"Period {each.period} starts at {when} in {each.path}, which {shows}."


def folder_recordings(folder: Path) -> tuple[Recording, ...]:
    """Without reading the tracking, which a folder may lack."""
    return recordings_in(folder, _outline(folder))


def _outline(folder: Path) -> Match:
    """The match's periods and their frames, with nobody in them."""
    frames = pl.read_parquet(folder / STATUS, columns=["period", "time"])
    periods = (
        Period(number, own["time"].to_numpy(), np.empty((len(own), 0, 2)))
        for (number,), own in frames.group_by("period", maintain_order=True)
    )
    return Match(folder.name, (), (), tuple(periods))


def _cut_to_fit(match: Match, paths: Sequence[Any]) -> tuple[Recording, ...]:
    """Videos that last just as long as their periods begin with them."""
    if len(paths) not in (1, len(match.periods)):
        return ()
    recordings, ends = place_videos(match, paths), {p.number: p.time[-1] for p in match.periods}
    last = {each.path: each.video_time(ends[each.period]) for each in recordings}
    fits = all(
        abs(open_video(path).duration_s - end) < _SAME_LENGTH_S for path, end in last.items()
    )
    return recordings if fits else ()


def _found(
    folder: Path, summary: dict[str, Any], paths: Sequence[Any], progress: Callable[..., object]
) -> tuple[Recording, ...]:
    from playstate.video.joining import GivenVideos, find_recordings

    try:
        match, given = (
            read_as_analysed(folder, summary).match,
            GivenVideos(paths, (), None, DEFAULTS),
        )
        return find_recordings(match, given, load_model("tracker"), as_progress(progress))
    except Refusal as refusal:
        remedy = "Check the video, or give --video-offset: its time at each period's kick-off"
        raise Refusal(refusal.source, refusal.cause, remedy) from refusal


def _check(folder: Path, recordings: Sequence[Recording], match: Match) -> None:
    paths, own = {each.path for each in recordings}, folder / VIDEO
    videos = {path: open_video(path) for path in paths}
    if len(paths) == 1 and own.exists() and not own.samefile(*paths):
        raise Refusal(own, "this file stands for the folder's video", "Move it away first")
    periods = {period.number: period for period in match.periods}
    for each in recordings:
        first, last = each.video_time(periods[each.period].time[[0, -1]])
        if last <= 0 or first >= videos[each.path].duration_s:
            cause = f"with these offsets it shows nothing of period {each.period}"
            length = clock(videos[each.path].duration_s)
            raise Refusal(each.path, f"{cause}, as it lasts {length}", "Check --video-offset")
