"""Moves a review's items to new tracking of the same match, such as a better tracker's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from playstate.core.arrays import Floats, Ints, length, nearest
from playstate.core.match import Match, Period
from playstate.core.words import clock
from playstate.motion.glitches import LONGEST_BRIDGE_S
from playstate.review.identities import Identities
from playstate.review.items import Item
from playstate.review.rows import Sheet

_SAME_PLACE_M = 2.0
_SAMPLES = 100
_SHORTEST_TRACK_S = 1.0


class Unlike(Exception):
    """The new tracking has no place for a decision."""


def new_team_names(old: Match, new: Match) -> dict[str, str]:
    """Each old team is the new one that stands where it stood."""
    votes: Counter[tuple[str, str]] = Counter()
    now = {period.number: period for period in new.periods}
    for period in (each for each in old.periods if each.number in now):
        gaps = np.nan_to_num(_gaps(period, now[period.number])[1], nan=np.inf)
        frames, columns = np.nonzero(gaps.min(axis=2) < _SAME_PLACE_M)
        pairs = zip(columns, gaps.argmin(axis=2)[frames, columns], strict=True)
        votes.update((old.players[was].team, new.players[it].team) for was, it in pairs)
    options = (
        dict(zip(old.teams, each, strict=True)) for each in permutations(new.teams, len(old.teams))
    )
    names = max(options, key=lambda each: sum(map(votes.__getitem__, each.items())), default=None)
    if names is None:
        raise Unlike("it has only one team")
    return names


def carried_over(
    items: Sequence[Item], old: Sheet, new: Sheet, teams: dict[str, str]
) -> list[Item]:
    """Tracks with no identity are found again by where they ran."""
    players = tuple(replace(each, team=teams[each.team]) for each in old.match.players)
    old = Sheet(replace(old.match, teams=tuple(teams.values()), players=players))
    items = [
        replace(item, team=teams.get(item.team or ""), true_team=teams.get(item.true_team or ""))
        for item in items
    ]
    _check_alike([item for item in items if item.is_decided], old, new)
    namings = [item for item in items if item.kind == "track"]
    tracks = [found for naming in namings for found in _same_tracks(naming, old, new)]
    for team, id in _players_of(namings) - _players_of(tracks):
        raise Unlike(f"it has no track for number {id} of {team}")
    before, after = Identities(old.match, namings), Identities(new.match, tracks)

    def moved(item: Item) -> Item:
        if item.who not in old.nameless:
            return item
        found = new.on_its_track(replace(item, player=None, **old.place(item, item.moment)))
        team, player = found.who if after.of(found) == before.of(item) else before.of(item)
        return replace(item, team=team, player=player)

    return tracks + [
        moved(item)
        for item in items
        if item.kind != "track" and (item.is_decided or _has_place(item, old, new))
    ]


def _check_alike(decided: Sequence[Item], old: Sheet, new: Sheet) -> None:
    for item in decided:
        if item.is_event and not _has_place(item, old, new):
            raise Unlike(f"it lacks the time or the player of {item}")
    for number in {item.period for item in decided}:
        if number not in new.periods:
            raise Unlike(f"it has no period {number}")
        time, gaps = _gaps(old.periods[number], new.periods[number])
        least = np.fmin.reduce(gaps, axis=2)
        if np.isfinite(least).any() and np.nanmedian(least) > _SAME_PLACE_M:
            worst = clock(time[np.nansum(least, axis=1).argmax()], tenths=True)
            raise Unlike(f"its players are elsewhere at {worst} in period {number}")


def _has_place(item: Item, old: Sheet, new: Sheet) -> bool:
    period = new.periods.get(item.period)
    is_tracked = period and period.time[0] - 1 <= item.start <= item.end <= period.time[-1] + 1
    is_known = item.who in new.columns or item.who in old.nameless or item.who not in old.columns
    return bool(is_tracked) and is_known


def _gaps(old: Period, new: Period) -> tuple[Floats, Floats]:
    """The times of a few frames, and the metres in each from every old player to every new one."""
    frames = np.unique(np.linspace(0, len(old.time) - 1, _SAMPLES).astype(int))
    same = nearest(new.time, old.time[frames])
    gaps = length(old.positions[frames, :, None] - new.positions[same, None])
    gaps[np.abs(new.time[same] - old.time[frames]) > LONGEST_BRIDGE_S] = np.nan
    return old.time[frames], gaps


def _same_tracks(naming: Item, old: Sheet, new: Sheet) -> Iterator[Item]:
    was, now = old.periods[naming.period], new.periods[naming.period]
    frames = slice(*np.searchsorted(now.time, [naming.start - 1e-3, naming.end + 1e-3]))
    time, tracks = now.time[frames], sorted(new.nameless)
    if not (len(time) and tracks):
        return
    everyone, column = was.positions[nearest(was.time, time)], old.columns[naming.who]
    others = now.positions[frames][:, [new.columns[who] for who in tracks]]
    closest = _closest(others, everyone[:, column])
    # If the new tracker has lost the player, the nearest track is a neighbour's.
    closest[_closest(everyone, others[np.arange(len(time)), closest]) != column] = -1
    for index in np.unique(closest[closest >= 0]):
        own, (team, id) = time[closest == index], tracks[index]
        for run in np.split(own, np.flatnonzero(np.diff(own) > LONGEST_BRIDGE_S) + 1):
            if np.ptp(run) >= min(_SHORTEST_TRACK_S, np.ptp(time) / 2):
                start, end = run[[0, -1]].round(3).tolist()
                yield replace(naming, start=start, end=end, team=team, player=id)


def _closest(players: Floats, places: Floats) -> Ints:
    """In each frame, the column that is at the place, or -1."""
    gaps = np.nan_to_num(length(players - places[:, None]), nan=np.inf)
    return np.where(gaps.min(axis=1) < _SAME_PLACE_M, gaps.argmin(axis=1), -1)


def _players_of(namings: Sequence[Item]) -> set[tuple[str | None, str]]:
    return {(each.true_team, each.true_player) for each in namings if each.true_player}
