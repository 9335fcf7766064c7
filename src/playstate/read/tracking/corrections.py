"""Applies to the laid-out periods, in place, what the checks of where, who and when find."""

from collections import Counter

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.match import Period, Player
from playstate.read.tracking.bench import find_off_the_bench, find_playing
from playstate.read.tracking.match_time import is_shoot_out, match_time
from playstate.read.tracking.roster import Roster
from playstate.read.tracking.samples import RawTracking
from playstate.read.tracking.shift import find_shift


def move_to_centre(
    raw: RawTracking,
    players: tuple[Player, ...],
    periods: list[Period],
    pitch: Pitch,
    notes: list[str],
) -> Floats:
    """Takes any shift off the positions, and gives it. A provider's origin is beyond doubt."""
    if raw.units and not raw.has_bench:
        return np.zeros(2, np.float32)
    remedy = "Check --corners, and that --periods begin at the kick-offs" if raw.pitch else None
    shift = find_shift(raw.source, periods, sides_of(players), pitch, remedy)
    if shift.any():
        for period in periods:
            period.positions[:] -= shift
        notes.append(
            f"Kick-offs and the lines put the centre spot at ({shift[0]:.1f}, {shift[1]:.1f}) m,"
            " so all positions were moved by that."
        )
    return shift


def keep_those_playing(
    raw: RawTracking,
    sheet: Roster | None,
    players: tuple[Player, ...],
    periods: list[Period],
    pitch: Pitch,
    dropped: Counter[str],
) -> None:
    is_timed = np.array([bool(sheet and sheet.has_times(player)) for player in players])
    for period in periods:
        if sheet:
            on = [sheet.is_on(player, period.number, period.time) for player in players]
            dropped["outside_roster_times"] += _keep_only(period, np.stack(on, axis=1))
        if raw.has_bench:
            playing = find_playing(period, sides_of(players), pitch)
            dropped["bench"] += _keep_only(period, playing | is_timed)
        elif not raw.own_file and not (playing := find_off_the_bench(period, pitch)).all():
            dropped["substitutes"] += _keep_only(period, playing | is_timed)


def keep_match_time(
    raw: RawTracking,
    sheet: Roster | None,
    players: tuple[Player, ...],
    periods: list[Period],
    dropped: Counter[str],
    notes: list[str],
) -> dict[int, tuple[float, float]]:
    """Gives each period's first and last time, for the ball."""
    if len(periods) > 1 and is_shoot_out(periods[-1]):
        notes.append(f"Period {periods[-1].number} is a shoot-out, which is not match time.")
        dropped["not_match_time"] += _keep_only(periods.pop(), np.array(False))
    spans = {}
    for period in periods:
        start, end = spans[period.number] = match_time(period, sides_of(players))
        if start > 0 and sheet and any(map(sheet.has_times, players)):
            cause = f"period {period.number} kicks off at {start:.0f} s, unlike the roster's clock"
            raise Refusal(raw.source, cause, "Count each period's time from its kick-off")
        if start > 0:
            notes.append(f"Period {period.number} kicks off at {start:.0f} s of its clock.")
        if np.isfinite([start, end]).any():
            is_play = (period.time >= start) & (period.time < end)
            dropped["not_match_time"] += _keep_only(period, is_play[:, None])
    return spans


def sides_of(players: tuple[Player, ...]) -> Ints:
    return np.array([player.team != players[0].team for player in players], int)


def _keep_only(period: Period, on: Bools) -> int:
    off = ~on & ~np.isnan(period.positions[..., 0])
    period.positions[off] = np.nan
    return int(off.sum())
