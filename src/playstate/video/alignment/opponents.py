"""Adds the team that a video shows to the one that wore the vests."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from playstate.core.arrays import Floats, Ints, equal_runs
from playstate.core.match import Match, Period, Player
from playstate.read.tracking.samples import UNNAMED_KEEPER, UNNAMED_MARK
from playstate.read.tracking.unnamed import pack
from playstate.video.alignment.shown import Shown, covered_share
from playstate.video.series import interpolated, is_bridged
from playstate.video.tracks.people import place_people
from playstate.video.tracks.rows import KEEPER, period_rows
from playstate.video.tracks.teams import team_on_the_left

_NAMES = {"home": "away", "away": "home", "opponents": "others"}
_LONGEST_STEP_S = 0.6
# Of a period. Seen for less, they would pass for a tracked team that hardly touches the ball.
_LEAST_COVERED = 0.65


def with_opponents(match: Match, shown: Sequence[Shown]) -> Match:
    """As tracks with no names, while they are in view. The tracked players stay as they were."""
    covered = {p.number for p in match.periods if covered_share(shown, p) >= _LEAST_COVERED}
    shown = [each for each in shown if each.motion.period in covered]
    places = [
        _in_columns(period, [_rows(each) for each in shown if each.motion.period == period.number])
        for period in match.periods
    ]
    count = max(each.shape[1] for each in places)
    places = [_widened(each, count) for each in places]
    is_used = np.any([~np.isnan(each[..., 0]).all(axis=0) for each in places], axis=0)
    if not is_used.any():
        return match
    team = _NAMES.get(match.teams[0].casefold(), "opponents")
    keeper = Player(team, UNNAMED_KEEPER, role="goalkeeper", identified=False)
    others = (Player(team, f"{UNNAMED_MARK}{n}", identified=False) for n in range(1, count))
    rivals = [each for each, used in zip([keeper, *others], is_used, strict=True) if used]
    players = (*match.players, *rivals)
    periods = tuple(
        replace(
            period,
            positions=np.hstack([period.positions, own[:, is_used]]),
            boxes=None if period.boxes is None else _widened(period.boxes, len(players)),
            speed=None if period.speed is None else _widened(period.speed, len(players)),
        )
        for period, own in zip(match.periods, places, strict=True)
    )
    return replace(match, teams=(*match.teams, team), players=players, periods=periods)


def _rows(shown: Shown) -> tuple[Floats, Ints, Floats]:
    """Times, tracks and places, of the kit that the tracked players do not wear."""
    sightings, kits = shown.sightings, shown.snapshots.known_kits
    sightings = sightings.of_frames(np.isin(sightings.time, shown.snapshots.time))
    sightings = replace(sightings, balls=sightings.balls[:0])
    left = team_on_the_left(place_people(sightings), kits)
    rows = period_rows(sightings, kits, left, shown.snapshots.pitch)
    rows = rows.filter(pl.col("side") == int(shown.pairs.kits[:, :2].sum(axis=0).argmin()))
    time = shown.period_time(rows["time"].to_numpy())
    places = shown.corrected(time, rows["x", "y"].to_numpy() * shown.alignment.flip)
    return time, rows["track"].to_numpy().astype(int), places


def _in_columns(period: Period, parts: list[tuple[Floats, Ints, Floats]]) -> Floats:
    """(frames, columns, 2), with the goalkeeper first."""
    if not sum(len(time) for time, _, _ in parts):
        return np.full((len(period.time), 1, 2), np.nan, np.float32)
    time, track, places = map(np.concatenate, zip(*parts, strict=True))
    part = np.repeat(np.arange(len(parts)), [len(each[0]) for each in parts])
    column, is_outfield = np.zeros(len(time), int), track != KEEPER
    if is_outfield.any():
        tracks = (track * len(parts) + part)[is_outfield]
        column[is_outfield] = 1 + pack(time[is_outfield], tracks, _LONGEST_STEP_S)
    positions = np.full((len(period.time), column.max() + 1, 2), np.nan, np.float32)
    order = np.lexsort((time, column))
    for first, stop in equal_runs(column[order]):
        rows = order[first:stop]
        is_seen = is_bridged(time[rows], period.time, _LONGEST_STEP_S)
        seen = interpolated(time[rows], places[rows], period.time[is_seen])
        positions[is_seen, column[rows[0]]] = seen.round(2)
    return positions


def _widened(values: Floats, columns: int) -> Floats:
    more = [(0, 0), (0, columns - values.shape[1]), *[(0, 0)] * (values.ndim - 2)]
    return np.pad(values, more, constant_values=np.nan)
