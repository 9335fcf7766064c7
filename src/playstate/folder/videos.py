"""Which videos belong to a match folder, and where its periods begin in them."""

from pathlib import Path
from typing import Any

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.match import Match
from playstate.core.recording import Recording
from playstate.folder.layout import SUMMARY, VIDEO, VIDEOS, listed_videos
from playstate.read.tabular.cells import to_numbers
from playstate.read.tabular.table import read_table
from playstate.read.videos.recordings import clock_seconds, period_starts, place_videos

_CLIP_RATE_HZ = 25


def recordings_in(folder: Path, match: Match, encoding: str) -> tuple[Recording, ...]:
    """Those of `videos.csv`, or listed in the summary, or `video.mp4`, or `clips/<frame>.mp4`.

    `video.mp4` stands in for the summary's single file, so that a folder can be moved with it.
    """
    whole = folder / VIDEO
    table = folder / VIDEOS
    if table.exists():
        return _tabled(table, match, encoding)
    recordings = [_recording(folder / SUMMARY, each) for each in listed_videos(folder)]
    if whole.exists() and len({each.path for each in recordings}) == 1:
        return tuple(Recording(whole, each.period, each.offset_s) for each in recordings)
    if recordings:
        return tuple(recordings)
    if whole.exists():
        return place_videos(match, [whole])

    starts = period_starts(match)
    for clip in sorted(clip for clip in folder.glob("clips/*.mp4") if clip.stem.isdecimal()):
        first_s = int(clip.stem) / _CLIP_RATE_HZ
        period = max(number for number, start in starts.items() if start <= first_s + 1e-6)
        recordings.append(Recording(clip, period, starts[period] - first_s))
    return tuple(recordings)


def _tabled(table: Path, match: Match, encoding: str) -> tuple[Recording, ...]:
    rows = read_table(table, ("path", "period", "offset_s"), encoding=encoding).to_dicts()
    for row in rows:
        if row["offset_s"] and ":" not in row["offset_s"]:
            written = pl.Series("offset_s", [row["offset_s"].removesuffix("s")])
            row["offset_s"] = to_numbers(str(table), written).item()
    recordings = tuple(dict.fromkeys(_recording(table, row) for row in rows))
    if strays := {each.period for each in recordings} - {each.number for each in match.periods}:
        cause = f"it lists a video for period {min(strays)}, which the tracking does not have"
        raise Refusal(table, cause, "Number the periods as the tracking does")
    return recordings


def _recording(source: Path, row: dict[str, Any]) -> Recording:
    try:
        path = Path(row["path"].replace("\\", "/")).expanduser()
        return Recording(source.parent / path, int(row["period"]), clock_seconds(row["offset_s"]))
    except (AttributeError, KeyError, TypeError, ValueError, RuntimeError, Refusal):
        cause = "a video lacks its path, its period or an offset_s such as 83.5 or 1:23.5"
        raise Refusal(source, cause, "Fill those in") from None
