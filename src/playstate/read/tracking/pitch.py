"""The size of the pitch: as the user gives it, or as the players' positions show it."""

import re
from collections.abc import Sequence

import numpy as np

from playstate.core.arrays import Floats, runs
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.match import Period
from playstate.read.tracking.frames import each_second
from playstate.read.tracking.strays import blank_strays
from playstate.read.tracking.units import NAME_THEM, Units

_STANDARD = np.array([Pitch().length, Pitch().width])
_LARGEST = np.array([120.0, 75.0])
# One position in a thousand lies beyond these distances outside the goal lines and touchlines.
_USUAL_OVERRUN_M = np.array([1.2, 0.5])
_MOST_OVERRUN_M = np.array([4.0, 3.0])
_SHARP_EDGE_M = 2.0
# Someone who is outside the lines for this long is on the bench or warming up.
_BENCH_S = 30
_FEWEST_MINUTES_TO_ESTIMATE = 8
_FEWEST_MINUTES_FOR_THROW_INS = 4.5
_STANDING_M_S = 0.7
_RUNNING_M_S = 1.5
_NARROWEST_HALF_M = 30  # narrower pitches show without throw-ins
# On a pitch of 68 m, any four minutes of a real match, or of either team, reach 64 m across.
_SHOWS_BOTH_TOUCHLINES_S = 240
_LEAST_REACH_M = 61
_GIVE_IT = "Give its size in metres with --pitch, such as --pitch 100x64"


def parse_pitch(pitch: Pitch | str | Sequence[float] | None) -> Pitch | None:
    if pitch is None:
        return None
    sides: Sequence[float | str]
    if isinstance(pitch, str):
        sides = re.split(r"[x×*]|by", pitch.lower().replace(",", ".").replace("m", ""))
    else:
        sides = (pitch.length, pitch.width) if isinstance(pitch, Pitch) else pitch
    try:
        length, width = map(float, sides)
    except (TypeError, ValueError):
        raise Refusal("--pitch", f"{pitch!r} is not a length and a width", _GIVE_IT) from None
    if not is_plausible(length, width):
        cause = f"{length:g} × {width:g} is not a pitch's length (20 to 130 m) and smaller width"
        raise Refusal("--pitch", cause, _GIVE_IT)
    return Pitch(length, width)


def is_plausible(length: float, width: float) -> bool:
    return 20 <= length <= 130 and 10 <= width <= min(length, 100)


def find_pitch(source: str, periods: list[Period], scale: Units) -> tuple[Pitch, list[str]]:
    """From periods that are still in the file's units. Also returns notes for the user."""
    if scale.whole_pitch:
        return Pitch(), [f"Positions are on a {scale.name} scale, taken as 105 × 68 m."]
    pitch = estimate_pitch(source, _in_metres(periods, scale), scale.from_corner)
    if pitch == Pitch():
        return pitch, []
    size = f"{pitch.length:g} × {pitch.width:g} m"
    return pitch, [f"The pitch was estimated as {size}. Give its true size with --pitch."]


def refuse_yards(source: str, periods: list[Period], scale: Units, pitch: Pitch | None) -> None:
    """Yards would pass for metres on a larger pitch, and make every run 9% faster."""
    if scale.per_metre != 1 or scale.whole_pitch:
        return
    seconds = _in_metres(periods, scale)
    reach = np.concatenate(
        [_off_the_bench(frames, scale.from_corner, _LARGEST) for frames in seconds]
    )
    if len(reach) < 500:
        return
    overrun_m = _USUAL_OVERRUN_M / (2 if scale.from_corner else 1)
    size = 2 * (np.quantile(reach, 0.999, axis=0) - overrun_m)
    given = _STANDARD if pitch is None else np.array([pitch.length, pitch.width])
    is_too_long = size[0] > 1.07 * given[0] and size[1] > 1.03 * given[1]
    is_too_wide = pitch is not None and size[1] > 1.07 * given[1] and size[0] > 1.03 * given[0]
    # Too short a recording to show its pitch may still show both touchlines.
    minutes = len(reach) / 22 / 60 / (3 if scale.from_corner else 1)
    if minutes < _FEWEST_MINUTES_TO_ESTIMATE and pitch is None:
        is_too_wide = _width_of_running(seconds) > 1.045 * given[1]
    if (is_too_long or is_too_wide) and (size < 1.25 * given).all():
        yards = "yards-from-corner" if scale.from_corner else "yards"
        raise Refusal(
            source,
            f"the players cover about {size[0]:.0f} × {size[1]:.0f}, which is too much for"
            f" {given[0]:g} × {given[1]:g} m and may be yards",
            f"Name the units with --units {yards}, or give the size in metres with --pitch",
        )


def _width_of_running(seconds: Sequence[Floats]) -> float:
    y = np.concatenate(
        [f[1:, :, 1][np.linalg.norm(np.diff(f, axis=0), axis=2) > _RUNNING_M_S] for f in seconds]
    )
    return float(np.ptp(np.quantile(y, [0.003, 0.997]))) if len(y) else 0.0


def _in_metres(periods: list[Period], scale: Units) -> list[Floats]:
    """For each period, one frame a second."""
    seconds = []
    for period in periods:
        metres = each_second(period)[1] / np.float32(scale.per_metre)
        centred = metres - _STANDARD / 2 * scale.from_corner
        blank_strays(centred)
        seconds.append(np.where(np.isnan(centred), np.nan, metres))
    return seconds


def estimate_pitch(source: str, seconds: Sequence[Floats], from_corner: bool) -> Pitch:
    """105 × 68, unless the players clearly overrun that pitch or stay short of its lines.

    `seconds` holds, for each period, one frame a second in metres.
    """
    reach = np.concatenate([_off_the_bench(frames, from_corner) for frames in seconds])
    if len(reach) < 500:
        return Pitch()
    # Minutes of 22 players. From a corner, only one line of each pair tells anything.
    minutes = len(reach) / 22 / 60 / (3 if from_corner else 1)
    common, usual, furthest = np.quantile(reach, [0.99, 0.999, 0.9999], axis=0)
    overrun_m = (usual - _STANDARD / 2) * (2 if from_corner else 1)
    larger = (overrun_m > _MOST_OVERRUN_M + 3 / minutes).any()
    # The shorter the recording, the less of the pitch the players need have used.
    short_m = _STANDARD / 2 - furthest
    smaller = (short_m > 2 + 45 / minutes).any() or (short_m > 0.5 + 22 / minutes).all()
    # Players crowd up to a touchline and stop there, so a sharp edge shows the width sooner.
    if minutes >= _FEWEST_MINUTES_TO_ESTIMATE and usual[1] - common[1] < _SHARP_EDGE_M:
        smaller |= usual[1] < _STANDARD[1] / 2 - 0.4 - 8 / minutes
    is_whole_play = _is_whole_play(seconds, furthest[0])
    smaller = smaller and is_whole_play
    if not (larger or smaller):
        if from_corner and sum(map(len, seconds)) >= _SHOWS_BOTH_TOUCHLINES_S:
            _refuse_a_narrow_pitch(source, 2 * reach)
        is_sharp = usual[1] - common[1] < _SHARP_EDGE_M and minutes >= _FEWEST_MINUTES_FOR_THROW_INS
        if from_corner or not is_sharp or not _throws_in_from_inside(seconds, usual[1]):
            return Pitch()
    length, width = np.round(2 * (usual - _USUAL_OVERRUN_M)).clip(0)
    if length < 20:
        raise Refusal(source, f"the players cover only {2 * usual[0]:.1f} m", NAME_THEM)
    if width > length:
        raise Refusal(
            source,
            f"the players cover {length:g} m in x but {width:g} m in y",
            "Make x run along the pitch, or give its size with --pitch",
        )
    shows_size = minutes >= _FEWEST_MINUTES_TO_ESTIMATE and (larger or is_whole_play)
    if not shows_size or not 1.2 * width < length < min(2 * width, 126):
        raise Refusal(
            source,
            f"the players cover about {length:g} × {width:g} m, so the pitch does not seem to be"
            " 105 × 68, and they do not show its size",
            _GIVE_IT,
        )
    return Pitch(float(length), float(width))


def _refuse_a_narrow_pitch(source: str, places: Floats) -> None:
    """From a corner, a wrong size misplaces the centre spot and the far lines by much more."""
    near, far = np.quantile(places[:, 1], [0.005, 0.999])
    if (
        len(places) >= 7 * _SHOWS_BOTH_TOUCHLINES_S
        and near < _SHARP_EDGE_M
        and far < _LEAST_REACH_M
    ):
        cause = f"the players reach one touchline, but go no further than {far:.0f} m from it"
        raise Refusal(source, f"{cause}, so the pitch does not seem to be 105 × 68", _GIVE_IT)


def _throws_in_from_inside(seconds: Sequence[Floats], edge_m: float) -> bool:
    """Throwers stand just outside the touchline, so the widest pauses gather there.

    True if they gather at the players' edge, and none is within a metre of the standard line.
    """
    pauses = []
    for frames in seconds:
        wide_m = np.abs(frames[1:, :, 1])
        speed = np.linalg.norm(np.diff(frames, axis=0), axis=2)
        is_still = (speed < _STANDING_M_S) & (wide_m > _NARROWEST_HALF_M)
        for still, wide in zip(is_still.T, wide_m.T, strict=True):
            pauses += [np.median(wide[a:b]) for a, b in runs(still) if 2 <= b - a < _BENCH_S]
    line_m = _STANDARD[1] / 2
    at_the_edge = sum(pause > edge_m - 1.2 for pause in pauses)
    return bool(at_the_edge >= 3 and max(pauses) < line_m - 1 and edge_m < line_m - 0.5)


def _is_whole_play(seconds: Sequence[Floats], half_length: float) -> bool:
    """Play ebbs and flows, and a goalkeeper is tracked. Without both, nobody need near a line."""
    frames = max(seconds, key=len)[..., 0]
    seen = ~np.isnan(frames)
    x = np.where(seen, frames, 0)
    centre = x.sum(axis=1) / seen.sum(axis=1).clip(1)
    average = x.sum(axis=0) / seen.sum(axis=0).clip(1)
    deepest = np.abs(average - centre.mean())[seen.sum(axis=0) >= 30].max(initial=0)
    return bool(centre.std() > 0.12 * half_length and deepest > 0.6 * half_length)


def _off_the_bench(frames: Floats, from_corner: bool, size: Floats = _STANDARD) -> Floats:
    """Each position's distances from the pitch's two axes, as rows."""
    reach = np.abs(frames) / (2 if from_corner else 1)
    centred = np.abs(frames - size / 2) if from_corner else reach
    outside = np.logical_or.reduce(centred > size / 2, axis=2)
    kept = ~np.isnan(reach[..., 0])
    for column in np.flatnonzero(outside.sum(axis=0) > _BENCH_S):
        spans = runs(outside[:, column])
        for first, stop in spans[spans[:, 1] - spans[:, 0] > _BENCH_S]:
            kept[first:stop, column] = False
    return reach[kept]
