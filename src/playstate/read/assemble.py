"""The one way from a Recording, whatever its format was, to a Match."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from playstate.arrays import Floats, nearest
from playstate.errors import Refusal
from playstate.game import Pitch
from playstate.match import Match, Period, Player
from playstate.read import clock, frames, quality, strays, unnamed
from playstate.read.find_units import find_units
from playstate.read.limits import MOST_PERIODS, MOST_PLAYERS, MOST_POSITIONS
from playstate.read.names import natural
from playstate.read.pitch import estimate_pitch
from playstate.read.roster import Roster, read_roster
from playstate.read.samples import BALL, BallStatus, Recording, Samples
from playstate.read.units import NAME_THEM, Units, named_units


def assemble(
    recording: Recording,
    *,
    pitch: Pitch | None = None,
    units: str | None = None,
    roster: Any = None,
    encoding: str = "utf-8",
    use_ball: bool = True,
) -> Match:
    """Everything is decided from the players. The ball is added last, and changes nothing else."""
    source, dropped = recording.source, Counter(recording.dropped)
    people, ball = _people_and_ball(recording, dropped)
    pitch = pitch or recording.pitch
    scale = recording.units or (
        named_units(source, units) if units else find_units(source, people, pitch)
    )
    tracked = _tracked(recording, people)
    sheet = None if roster is None else read_roster(roster, tracked, encoding)

    unit_m = scale.metres_per_unit(pitch or Pitch())[0]
    players, periods = _lay_out(recording, people, sheet, unit_m, dropped)
    notes = []
    if pitch is None:
        pitch, notes = _find_pitch(source, periods, scale)
    for period in periods:
        scale.convert(period.positions, pitch)
        dropped["stray_positions"] += strays.blank_strays(period.positions)
    if dropped["stray_positions"] > 0.5 * len(people):
        raise Refusal(source, f"as {scale.name}, most positions are far off the pitch", NAME_THEM)

    starts = {
        period.number: 0
        if recording.own_file
        else clock.nominal_start(period.number, period.time[0], period.time[-1])
        for period in periods
    }
    periods = [replace(p, time=(p.time - starts[p.number]).round(6)) for p in periods]
    if sheet:
        dropped["outside_roster_times"] += sum(_blank_off(p, players, sheet) for p in periods)
    players, periods = _without_the_unseen(source, players, periods)

    live_frames_only = recording.live_frames_only
    if live_frames_only is None:
        live_frames_only = quality.is_live_frames_only(periods, players, recording.status)
    found = quality.describe(periods, players, dropped, live_frames_only, notes)
    if use_ball:
        periods = [_with_ball(p, ball, starts[p.number], scale, pitch) for p in periods]
    if recording.status and not live_frames_only:
        periods = [_with_status(p, recording.status, starts[p.number]) for p in periods]
    teams = tuple(dict.fromkeys(player.team for player in players))
    return Match(source, teams, players, tuple(periods), pitch, found)


def _people_and_ball(recording: Recording, dropped: Counter[str]) -> tuple[Samples, Samples]:
    samples = recording.samples
    placed = np.isfinite(samples.x) & np.isfinite(samples.y)
    timed = np.isfinite(samples.time) & (samples.period >= 1) & (samples.period <= MOST_PERIODS)
    is_ball = recording.is_ball()[samples.track]
    untimed = int(np.count_nonzero(placed & ~timed & ~is_ball))
    people = samples.keep(placed & timed & ~is_ball)
    if untimed > len(people):
        raise Refusal(
            recording.source,
            f"most rows have no time, or a period that is not 1 to {MOST_PERIODS}",
            "Number the periods from 1, and give each row its time in seconds",
        )
    if not len(people):
        raise _no_players(recording.source)
    dropped["stray_timestamps"] += untimed
    return people, samples.take(np.flatnonzero(placed & timed & is_ball))


def _no_players(source: str) -> Refusal:
    return Refusal(
        source, "there are no players with a position", "Give the tracking of at least one team"
    )


def _tracked(recording: Recording, people: Samples) -> list[Player]:
    seen = np.zeros(len(recording.tracks), bool)
    seen[people.track] = True
    tracked = [recording.tracks[at] for at in np.flatnonzero(seen)]
    teams = sorted({player.team for player in tracked})
    if len(teams) > 2:
        raise Refusal(
            recording.source,
            f"there are {len(teams)} teams: {', '.join(teams[:6])}",
            "Use two team names, and 'ball' and 'referee' for the rest",
        )
    return tracked


def _lay_out(
    recording: Recording,
    people: Samples,
    sheet: Roster | None,
    metres_per_unit: float,
    dropped: Counter[str],
) -> tuple[tuple[Player, ...], list[Period]]:
    """The columns and the periods, still in the file's units and on its clock."""
    source, tracks = recording.source, list(recording.tracks)
    framed = []
    for number, samples in _by_period(people):
        in_period = clock.in_the_period(source, number, samples.time)
        dropped["stray_timestamps"] += len(samples) - int(np.count_nonzero(in_period))
        samples = samples.keep(in_period)
        if any(map(unnamed.is_loose, tracks)):
            time, frame = clock.distinct_times(samples.time)
            samples = unnamed.give_columns(source, time, frame, samples, tracks, metres_per_unit)
            samples = samples.keep(samples.track >= 0)
        framed.append((number, *frames.share_frames(source, number, samples)))

    players, column = _columns(recording, tracks, sheet)
    if sum(len(time) for _, time, _, _ in framed) * len(players) > MOST_POSITIONS:
        raise Refusal(
            source,
            f"frames times players come to over {MOST_POSITIONS:,}",
            "Give one match at a time, or lower the frame rate",
        )
    periods = []
    while framed:
        number, time, frame, samples = framed.pop(0)
        samples = replace(samples, track=column[samples.track])
        period = frames.lay_out(source, number, time, frame, samples, players, dropped)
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
            rows = samples.take(slice(*np.searchsorted(period, [number, number + 1])))
        else:
            rows = samples.take(np.flatnonzero(period == number))
        if len(rows):
            yield number, rows


def _columns(
    recording: Recording, tracks: list[Player], sheet: Roster | None
) -> tuple[tuple[Player, ...], np.ndarray]:
    """The players in match-sheet order, and each track's column."""
    people = [track for track in tracks if track != BALL and not unnamed.is_loose(track)]
    if len(people) > MOST_PLAYERS:
        raise Refusal(
            recording.source,
            f"there are over {MOST_PLAYERS} players",
            "Give each player one id, and leave player empty for tracks with no identity",
        )
    listed = list(sheet.players) if sheet else []
    if not recording.in_sheet_order:
        people.sort(key=lambda player: (natural(player.team), natural(player.id)))
    by_key: dict[tuple[str, str], Player] = {}
    for player in listed + people:
        by_key.setdefault((player.team, player.id), player)
    teams = list(dict.fromkeys(team for team, _ in by_key))
    teams.sort(key=lambda team: (team != "home", team == "away"))
    players = sorted(by_key.values(), key=lambda p: (teams.index(p.team), not p.identified))
    column = {(player.team, player.id): at for at, player in enumerate(players)}
    return tuple(players), np.array([column.get((t.team, t.id), -1) for t in tracks], np.int32)


def _find_pitch(source: str, periods: list[Period], scale: Units) -> tuple[Pitch, list[str]]:
    if scale.whole_pitch:
        return Pitch(), [f"Positions are on a {scale.name} scale, taken as 105 × 68 m."]
    seconds = []
    for period in periods:
        first_of_second = np.diff(np.floor(period.time + 1e-4), prepend=-np.inf) > 0
        metres = period.positions[first_of_second] / np.float32(scale.per_metre)
        centred = metres - np.array([Pitch().length, Pitch().width]) / 2 * scale.from_corner
        strays.blank_strays(centred)
        seconds.append(np.where(np.isnan(centred), np.nan, metres))
    pitch = estimate_pitch(source, seconds, scale.from_corner)
    if pitch == Pitch():
        return pitch, []
    size = f"{pitch.length:g} × {pitch.width:g} m"
    return pitch, [f"The pitch was estimated as {size}. Give its true size with --pitch."]


def _blank_off(period: Period, players: tuple[Player, ...], sheet: Roster) -> int:
    off = ~np.stack([sheet.is_on(player, period.number, period.time) for player in players], 1)
    off &= ~np.isnan(period.positions[..., 0])
    period.positions[off] = np.nan
    return int(off.sum())


def _without_the_unseen(
    source: str, players: tuple[Player, ...], periods: list[Period]
) -> tuple[tuple[Player, ...], list[Period]]:
    """Leaves out frames with nobody, and players who are never seen."""
    seen = [~np.isnan(period.positions[..., 0]) for period in periods]
    columns = np.any([mask.any(axis=0) for mask in seen], axis=0)
    if not columns.any():
        raise _no_players(source)
    return tuple(player for player, kept in zip(players, columns, strict=True) if kept), [
        frames.select(period, mask.any(axis=1), columns)
        for period, mask in zip(periods, seen, strict=True)
        if mask.any()
    ]


def _with_ball(period: Period, ball: Samples, start: float, scale: Units, pitch: Pitch) -> Period:
    ball = ball.keep(ball.period == period.number)
    ball = replace(ball, time=(ball.time - start).round(6))
    ball = ball.keep(clock.near_the_period(ball.time, period.time))
    if not len(ball):
        return period
    time, track = frames.ball_track(ball)
    track[(track[:, 0] == 0) & (track[:, 1] == 0) & (track[:, 2] <= -1)] = np.nan
    strays.blank_markers(track, scale.metres_per_unit(pitch)[0])
    scale.convert(track, pitch)
    strays.blank_strays(track)
    strays.blank_stray_heights(track)
    seen = ~np.isnan(track[:, 0])
    return frames.add_ball(period, time[seen], track[seen]) if seen.any() else period


def _with_status(period: Period, status: BallStatus, start: float) -> Period:
    rows = np.flatnonzero(status.period == period.number)
    if not len(rows):
        return period
    rows = rows[np.argsort(status.time[rows], kind="stable")]
    time: Floats = status.time[rows] - start
    closest = nearest(time, period.time)
    known = np.abs(time[closest] - period.time) <= period.frame_s
    in_play = np.where(known, status.in_play[rows][closest], np.nan).astype(np.float32)
    return replace(period, provider_in_play=in_play)
