"""Which videos belong to a match, and where its periods begin in them."""

import json
import math
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from playstate.errors import Refusal
from playstate.match import Match
from playstate.read.cells import to_numbers
from playstate.read.files import read_utf8
from playstate.read.table import read_table
from playstate.recording import Recording

_CLIP_RATE_HZ = 25
_CLOCK = re.compile(r"(-?)(?:(?:(\d+):)?(\d+):(?=[0-5]\d(?!\d)))?(\d+(?:\.\d*)?|\.\d+)")


def clock_seconds(time: str | float) -> float:
    """Seconds, or a video player's `m:ss` or `h:mm:ss`."""
    if not isinstance(time, str) and math.isfinite(time):
        return float(time)
    if not (clock := _CLOCK.fullmatch(str(time).strip().replace(",", "."))):
        remedy = "Give seconds, such as 83.5, or a time such as 1:23.5 or 1:02:40"
        raise Refusal(f"--video-offset {time}", "this is not a time", remedy)
    sign, hours, minutes, seconds = clock.groups("0")
    return (3600 * int(hours) + 60 * int(minutes) + float(seconds)) * (-1 if sign else 1)


def place_videos(
    match: Match, paths: Sequence[str | PathLike[str]], offsets: Sequence[str | float] = ()
) -> tuple[Recording, ...]:
    """One file for the match or one for each period, and no offset or one for each period.

    Without offsets a file begins with its period, and periods that share one have no break.
    """
    files = [Path(path).expanduser().absolute() for path in paths]
    periods = [period.number for period in match.periods]
    counted = f"the tracking has {len(periods)} period{'s' * (len(periods) > 1)}"
    if len(files) not in (1, len(periods)):
        remedy = "Give one video for the whole match, or one for each period in order"
        raise Refusal(files[-1], f"there are {len(files)} videos, but {counted}", remedy)
    if len(offsets) not in (0, len(periods)):
        remedy = "Give --video-offset once for each period, in order"
        raise Refusal(files[0], f"{counted}, but the offsets number {len(offsets)}", remedy)
    files *= len(periods) // len(files)
    starts = [clock_seconds(offset) for offset in offsets]
    if not starts:
        starts = list(_starts(match).values()) if len(set(files)) == 1 else [0.0] * len(files)
    return tuple(map(Recording, files, periods, starts))


def recordings_in(
    folder: Path, match: Match, listed: list[dict[str, Any]], encoding: str = "utf-8"
) -> tuple[Recording, ...]:
    """Those of `videos.csv`, or `listed` in the summary, or `video.mp4`, or `clips/<frame>.mp4`.

    `video.mp4` stands in for the summary's single file, so that a folder can be moved with it.
    """
    whole = folder / "video.mp4"
    table = folder / "videos.csv"
    if table.exists():
        return _tabled(table, match, encoding)
    recordings = [_recording(folder / "summary.json", each) for each in listed]
    if whole.exists() and len({each.path for each in recordings}) == 1:
        return tuple(Recording(whole, each.period, each.offset_s) for each in recordings)
    if recordings:
        return tuple(recordings)
    if whole.exists():
        return place_videos(match, [whole])

    starts = _starts(match)
    for clip in sorted(clip for clip in folder.glob("clips/*.mp4") if clip.stem.isdecimal()):
        first_s = int(clip.stem) / _CLIP_RATE_HZ
        period = max(number for number, start in starts.items() if start <= first_s + 1e-6)
        recordings.append(Recording(clip, period, starts[period] - first_s))
    return tuple(recordings)


def listed_videos(summary: Path) -> list[dict[str, Any]]:
    """For a summary that is known to be sound, or absent."""
    return json.loads(read_utf8(summary)).get("videos") or [] if summary.exists() else []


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


def _starts(match: Match) -> dict[int, float]:
    """Each period's time 0 in a video of the whole match."""
    if match.filming:
        return {period.number: match.filming.offsets_s[period.number] for period in match.periods}
    starts, elapsed_s = {}, 0.0
    for period in match.periods:
        starts[period.number] = round(elapsed_s, 3)
        elapsed_s += float(period.time[-1]) + period.frame_s
    return starts
