"""The videos of a match folder."""

from pathlib import Path
from typing import Any

from playstate.errors import Refusal
from playstate.match import Match
from playstate.recording import Recording

_CLIP_RATE_HZ = 25


def recordings_in(
    folder: Path, match: Match, listed: list[dict[str, Any]]
) -> tuple[Recording, ...]:
    """`video.mp4`, or `clips/<first frame>.mp4`, or else the videos `listed` in the summary.

    With no offsets in the summary, the periods follow one another with no break between them.
    """
    whole = folder / "video.mp4"
    recordings = [
        Recording(folder / each["path"], int(each["period"]), float(each["offset_s"]))
        for each in listed
    ]
    if whole.exists() and len({each.path for each in recordings}) == 1:
        return tuple(Recording(whole, each.period, each.offset_s) for each in recordings)
    if recordings:
        return tuple(recordings)

    starts, elapsed_s = {}, 0.0
    for period in match.periods:
        starts[period.number] = elapsed_s
        elapsed_s += period.time[-1] + period.frame_s
    if whole.exists():
        return tuple(Recording(whole, period, float(start)) for period, start in starts.items())
    for clip in sorted(folder.glob("clips/[!.]*.mp4")):
        if not clip.stem.isdecimal():
            raise Refusal(clip, "the name is not a frame number", "Name it as in clips/001250.mp4")
        first_s = int(clip.stem) / _CLIP_RATE_HZ
        period_number = max(number for number, start in starts.items() if start <= first_s + 1e-6)
        recordings.append(Recording(clip, period_number, float(starts[period_number] - first_s)))
    return tuple(recordings)
