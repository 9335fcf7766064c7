"""The one way from a RawTracking, whatever its format was, to a Match."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from playstate.core.arrays import Floats, nearest
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.limits import MOST_PERIODS
from playstate.core.match import Match, Period, Player
from playstate.read import clock
from playstate.read.blocks import count_each, look_up
from playstate.read.names import refuse_a_third_team
from playstate.read.options import ReadOptions
from playstate.read.tracking import quality, strays
from playstate.read.tracking.axes import are_swapped
from playstate.read.tracking.ball import with_ball
from playstate.read.tracking.bench import refuse_play_outside
from playstate.read.tracking.corrections import (
    keep_match_time,
    keep_those_playing,
    move_to_centre,
    sides_of,
)
from playstate.read.tracking.direction import refuse_a_change_of_ends
from playstate.read.tracking.find_units import find_units
from playstate.read.tracking.own_speed import with_checked_speed
from playstate.read.tracking.periods import lay_out_periods
from playstate.read.tracking.pitch import find_pitch, parse_pitch, refuse_yards
from playstate.read.tracking.repeats import mend_period, with_mended_ball
from playstate.read.tracking.roster import Roster, give_teams, read_roster
from playstate.read.tracking.samples import NO_TEAM, BallStatus, RawTracking, Samples
from playstate.read.tracking.units import NAME_THEM, Units, named_units

_MOST_IN_A_TEAM = 14
_MOSTLY_REPEATS = 0.3
_OWN_NUMBER = "Give each half its own number in the column period"
_OWN_TIMES = "Give each half as a period, without half-time"


def assemble(raw: RawTracking, options: ReadOptions) -> Match:
    """Units, pitch and clock come from the players alone. The ball is added last."""
    source, dropped = raw.source, Counter(raw.dropped)
    lacks_teams = any(track.team == NO_TEAM for track in raw.tracks)
    if lacks_teams:
        raw = replace(raw, tracks=give_teams(raw.tracks, options))
    people, ball = _people_and_ball(raw, dropped)
    notes = list(raw.notes)
    if raw.units is None and are_swapped(source, people, knows_units=bool(options.units)):
        people, ball = (replace(each, x=each.y, y=each.x) for each in (people, ball))
        notes.append("x ran across the pitch, so x and y were exchanged.")
    raw = replace(raw, samples=people)  # lets go of the first copy
    tracked = _tracked(raw, people)
    sheet = None if options.roster is None else read_roster(options.roster, tracked, options)
    notes += sheet.notes if sheet else []
    players, periods, scale, pitch = _on_the_pitch(raw, options, sheet, dropped, notes)

    starts = {
        period.number: 0
        if raw.own_file
        else clock.nominal_start(period.number, period.time[0], period.time[-1])
        for period in periods
    }
    periods = [replace(p, time=(p.time - starts[p.number]).round(6)) for p in periods]
    # What playstate wrote has been through these steps, or comes from its own tracker.
    stale = {p.number: p.time[mend_period(p, dropped)] for p in periods if not raw.own_file}
    shift = move_to_centre(raw, players, periods, pitch, notes)
    keep_those_playing(raw, sheet, players, periods, pitch, dropped)
    spans = {} if raw.own_file else keep_match_time(raw, sheet, players, periods, dropped, notes)
    players, periods = _without_the_unseen(source, players, periods)
    if raw.has_bench:
        refuse_play_outside(source, periods, pitch)
        notes += quality.never_playing(raw.tracks, players)
    if lacks_teams:
        _refuse_crowds(source, players, periods)
    identified = np.array([player.identified for player in players])
    for period in () if raw.own_file else periods:
        remedy = _OWN_TIMES if raw.has_bench else _OWN_NUMBER
        refuse_a_change_of_ends(source, period, sides_of(players), identified, remedy)

    if not raw.own_file:
        periods = [with_checked_speed(period) for period in periods]
    live_frames_only = raw.live_frames_only
    if options.use_ball:
        for at, period in enumerate(periods):
            start, span = starts[period.number], spans.get(period.number, (-np.inf, np.inf))
            own = ball.keep((ball.time - start >= span[0]) & (ball.time - start < span[1]))
            period = with_ball(period, own, start, scale, pitch, dropped)
            if period.ball is not None:
                period.ball[:, :2] -= shift
            periods[at] = with_mended_ball(period, stale.get(period.number, period.time[:0]))
    if live_frames_only is None:
        live_frames_only = quality.is_live_frames_only(periods, players, raw.status, stale)
    found = quality.describe(dropped, live_frames_only, notes) | raw.facts
    if "from_video" in found:
        found["from_video"] |= quality.how_much_was_filmed(periods)
    if dropped["repeated_positions"] > _MOSTLY_REPEATS * len(people):
        found["slow_updates"] = True
    if raw.status and not live_frames_only:
        periods = [_with_status(p, raw.status, starts[p.number]) for p in periods]
    teams = tuple(dict.fromkeys(player.team for player in players))
    spells = sheet.stays(players, periods) if sheet and sheet.has_time_columns else raw.spells
    return Match(source, teams, players, tuple(periods), pitch, found, raw.direction, spells=spells)


def _on_the_pitch(
    raw: RawTracking,
    options: ReadOptions,
    sheet: Roster | None,
    dropped: Counter[str],
    notes: list[str],
) -> tuple[tuple[Player, ...], list[Period], Units, Pitch]:
    """The columns, and the periods in metres from the centre spot."""
    source, people, units = raw.source, raw.samples, options.units
    pitch = parse_pitch(options.pitch) or raw.pitch
    scale = raw.units or (
        named_units(source, units) if units else find_units(source, people, pitch)
    )
    unit_m = scale.metres_per_unit(pitch or Pitch())[0]
    players, periods = lay_out_periods(raw, people, sheet, unit_m, dropped)
    notes += quality.too_slow(periods)
    if not raw.units and not units:
        refuse_yards(source, periods, scale, pitch)
    if pitch is None:
        pitch, estimated = find_pitch(source, periods, scale)
        notes += estimated
    for period in periods:
        scale.convert(period.positions, pitch)
        dropped["stray_positions"] += strays.blank_strays(period.positions)
    if not raw.in_seconds and not raw.has_bench:
        quality.refuse_frames_as_seconds(source, periods)
    if dropped["stray_positions"] > 0.5 * len(people):
        raise Refusal(source, f"as {scale.name}, most positions are far off the pitch", NAME_THEM)
    return players, periods, scale, pitch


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
        period.select(np.logical_or.reduce(mask, axis=1), columns)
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
