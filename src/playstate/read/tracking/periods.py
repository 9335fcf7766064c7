"""Splits loose samples into periods, and gives each player a column."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from playstate.core.limits import MOST_PLAYERS, check_size, too_many_players
from playstate.core.match import Period, Player
from playstate.read import clock
from playstate.read.blocks import look_up
from playstate.read.names import natural
from playstate.read.tracking import frames, strays, unnamed
from playstate.read.tracking.roster import Roster
from playstate.read.tracking.samples import BALL, RawTracking, Samples

_STRAY_PERIOD_ROWS = 25


def lay_out_periods(
    raw: RawTracking,
    people: Samples,
    sheet: Roster | None,
    metres_per_unit: float,
    dropped: Counter[str],
) -> tuple[tuple[Player, ...], list[Period]]:
    """The columns and the periods, still in the file's units and on its clock."""
    source, tracks = raw.source, list(raw.tracks)
    framed = []
    for number, samples in _by_period(people):
        if len(samples) <= min(_STRAY_PERIOD_ROWS, len(people) // 1000):
            dropped["stray_timestamps"] += len(samples)
            continue
        in_period = clock.in_the_period(source, number, samples.time)
        dropped["stray_timestamps"] += len(samples) - int(np.count_nonzero(in_period))
        samples = samples.keep(in_period)
        if any(map(unnamed.is_loose, tracks)):
            time, frame = clock.distinct_times(samples.time)
            samples = unnamed.give_columns(source, time, frame, samples, tracks, metres_per_unit)
            samples = samples.keep(samples.track >= 0)
        framed.append(
            (number, *frames.share_frames(raw, number, samples, metres_per_unit, dropped))
        )

    players, column = _columns(raw, tracks, sheet)
    times = [time for _, time, _, _ in framed]
    check_size(source, sum(map(len, times)), sum(map(np.ptp, times)), len(players))
    periods = []
    while framed:
        number, time, frame, samples = framed.pop(0)
        samples = replace(samples, track=look_up(column, samples.track))
        period = frames.lay_out(source, number, time, frame, samples, players, raw.boxes, dropped)
        for at in np.unique(samples.track[samples.x == 0]) if len(players) > 1 else ():
            dropped["missing_markers"] += strays.blank_markers(
                period.positions[:, at], metres_per_unit
            )
        periods.append(period)
    return players, periods


def _by_period(samples: Samples) -> Iterator[tuple[int, Samples]]:
    period = samples.period
    in_order = bool((period[1:] >= period[:-1]).all())
    for number in range(int(period.min()), int(period.max()) + 1):
        if in_order:
            rows = samples.take(
                slice(*np.searchsorted(period, np.array([number, number + 1], period.dtype)))
            )
        else:
            rows = samples.take(np.flatnonzero(period == number))
        if len(rows):
            yield number, rows


def _columns(
    raw: RawTracking, tracks: list[Player], sheet: Roster | None
) -> tuple[tuple[Player, ...], np.ndarray]:
    """The players in match-sheet order, and each track's column."""
    people = [track for track in tracks if track != BALL and not unnamed.is_loose(track)]
    if len(people) > MOST_PLAYERS:
        raise too_many_players(raw.source)
    listed = list(sheet.players) if sheet else []
    if not raw.in_sheet_order:
        people.sort(key=lambda player: (natural(player.team), natural(player.id)))
    by_key: dict[tuple[str, str], Player] = {}
    for player in listed + people:
        by_key.setdefault((player.team, player.id), player)
    teams = list(dict.fromkeys(team for team, _ in by_key))
    teams.sort(key=lambda team: (team != "home", team == "away"))
    players = sorted(by_key.values(), key=lambda p: (teams.index(p.team), not p.identified))
    column = {(player.team, player.id): at for at, player in enumerate(players)}
    return tuple(players), np.array([column.get((t.team, t.id), -1) for t in tracks], np.int16)
