"""The one way from a RawTracking, whatever its format was, to a Match."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from playstate.core.arrays import Bools, Floats, nearest
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.limits import MOST_PERIODS
from playstate.core.match import Match, Period, Player
from playstate.read import clock
from playstate.read.blocks import count_each, look_up
from playstate.read.names import refuse_a_third_team
from playstate.read.options import ReadOptions
from playstate.read.tracking import frames, quality, strays
from playstate.read.tracking.ball import with_ball
from playstate.read.tracking.bench import find_playing, refuse_play_outside
from playstate.read.tracking.direction import refuse_a_change_of_ends
from playstate.read.tracking.find_units import find_units
from playstate.read.tracking.periods import lay_out_periods
from playstate.read.tracking.pitch import find_pitch, parse_pitch
from playstate.read.tracking.roster import give_teams, read_roster
from playstate.read.tracking.samples import NO_TEAM, BallStatus, RawTracking, Samples
from playstate.read.tracking.units import NAME_THEM, named_units

_MOST_IN_A_TEAM = 14


def assemble(raw: RawTracking, options: ReadOptions) -> Match:
    """Units, pitch and clock come from the players alone. The ball is added last."""
    roster, encoding, units = options.roster, options.encoding, options.units
    source, dropped = raw.source, Counter(raw.dropped)
    lacks_teams = any(track.team == NO_TEAM for track in raw.tracks)
    if lacks_teams:
        raw = replace(raw, tracks=give_teams(raw.tracks, roster, encoding))
    people, ball = _people_and_ball(raw, dropped)
    raw = replace(raw, samples=people)  # lets go of the first copy
    pitch = parse_pitch(options.pitch) or raw.pitch
    scale = raw.units or (
        named_units(source, units) if units else find_units(source, people, pitch)
    )
    tracked = _tracked(raw, people)
    sheet = None if roster is None else read_roster(roster, tracked, encoding)

    unit_m = scale.metres_per_unit(pitch or Pitch())[0]
    players, periods = lay_out_periods(raw, people, sheet, unit_m, dropped)
    notes = raw.notes + (sheet.notes if sheet else []) + quality.too_slow(periods)
    if pitch is None:
        pitch, estimated = find_pitch(source, periods, scale)
        notes += estimated
    for period in periods:
        scale.convert(period.positions, pitch)
        dropped["stray_positions"] += strays.blank_strays(period.positions)
    if dropped["stray_positions"] > 0.5 * len(people):
        raise Refusal(source, f"as {scale.name}, most positions are far off the pitch", NAME_THEM)

    starts = {
        period.number: 0
        if raw.own_file
        else clock.nominal_start(period.number, period.time[0], period.time[-1])
        for period in periods
    }
    periods = [replace(p, time=(p.time - starts[p.number]).round(6)) for p in periods]
    for period in periods:
        if sheet:
            on = [sheet.is_on(player, period.number, period.time) for player in players]
            dropped["outside_roster_times"] += _keep_only(period, np.stack(on, axis=1))
        if raw.has_bench:
            playing = find_playing(period, np.array([p.team for p in players]), pitch)
            is_timed = np.array([bool(sheet and sheet.has_times(p)) for p in players])
            dropped["bench"] += _keep_only(period, playing | is_timed)
    players, periods = _without_the_unseen(source, players, periods)
    if raw.has_bench:
        refuse_play_outside(source, periods, pitch)
        notes += quality.never_playing(raw.tracks, players)
    if lacks_teams:
        _refuse_crowds(source, players, periods)
    for period in periods:
        refuse_a_change_of_ends(source, players, period)

    if options.use_ball:
        periods = [with_ball(p, ball, starts[p.number], scale, pitch, dropped) for p in periods]
    live_frames_only = raw.live_frames_only
    if live_frames_only is None:
        live_frames_only = quality.is_live_frames_only(periods, players, raw.status)
    found = quality.describe(dropped, live_frames_only, notes) | raw.facts
    if raw.status and not live_frames_only:
        periods = [_with_status(p, raw.status, starts[p.number]) for p in periods]
    teams = tuple(dict.fromkeys(player.team for player in players))
    return Match(source, teams, players, tuple(periods), pitch, found, direction=raw.direction)


def _people_and_ball(raw: RawTracking, dropped: Counter[str]) -> tuple[Samples, Samples]:
    samples = raw.samples
    placed = np.isfinite(samples.x) & np.isfinite(samples.y)
    timed = np.isfinite(samples.time) & (samples.period >= 1) & (samples.period <= MOST_PERIODS)
    is_ball = look_up(raw.is_ball(), samples.track)
    untimed = int(np.count_nonzero(placed & ~timed & ~is_ball))
    people = replace(samples, z=None).keep(placed & timed & ~is_ball)
    misnumbered = (
        untimed and np.mean((samples.period == 0) | (samples.period > MOST_PERIODS)) > 0.02
    )
    if untimed > len(people) or misnumbered:
        raise Refusal(
            raw.source,
            f"many rows have no time, or a period that is not 1 to {MOST_PERIODS}",
            "Number the periods from 1, and give each row its time in seconds",
        )
    if not len(people):
        raise _no_players(raw.source)
    dropped["stray_timestamps"] += untimed
    return people, samples.take(np.flatnonzero(placed & timed & is_ball))


def _no_players(source: str) -> Refusal:
    return Refusal(
        source, "there are no players with a position", "Give the tracking of at least one team"
    )


def _tracked(raw: RawTracking, people: Samples) -> list[Player]:
    seen = count_each(people.track, len(raw.tracks))
    tracked = [raw.tracks[at] for at in np.flatnonzero(seen)]
    refuse_a_third_team(raw.source, {player.team for player in tracked})
    return tracked


def _keep_only(period: Period, on: Bools) -> int:
    off = ~on & ~np.isnan(period.positions[..., 0])
    period.positions[off] = np.nan
    return int(off.sum())


def _refuse_crowds(source: str, players: tuple[Player, ...], periods: list[Period]) -> None:
    count = max(quality.fullest_team(period, players) for period in periods)
    if count > _MOST_IN_A_TEAM:
        raise Refusal(
            source,
            f"{count:.0f} players are on the pitch at once, and nothing says which team each is in",
            "List each player with a team in a --roster",
        )


def _without_the_unseen(
    source: str, players: tuple[Player, ...], periods: list[Period]
) -> tuple[tuple[Player, ...], list[Period]]:
    """Leaves out frames with nobody, and players who are never seen."""
    seen = [~np.isnan(period.positions[..., 0]) for period in periods]
    columns = np.logical_or.reduce([mask.any(axis=0) for mask in seen])
    if not columns.any():
        raise _no_players(source)
    kept = [
        frames.select(period, np.logical_or.reduce(mask, axis=1), columns)
        for period, mask in zip(periods, seen, strict=True)
        if mask.any()
    ]
    return tuple(compress(players, columns)), kept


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
