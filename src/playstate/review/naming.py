"""Naming a track that has no identity, and putting right its team."""

from dataclasses import replace

import numpy as np

from playstate.core.arrays import Floats, nearest
from playstate.core.limits import MOST_PLAYERS
from playstate.core.words import clock
from playstate.motion.glitches import LONGEST_BRIDGE_S
from playstate.read.names import same_id
from playstate.read.tracking.samples import UNNAMED_KEEPER, UNNAMED_MARK
from playstate.review.draft import Draft
from playstate.review.items import Declined, Item, Who

# As a tracker passes from one track to the next, it may have both for a moment.
_LONGEST_OVERLAP_S = 0.5


def track_at(draft: Draft, who: Who, time: float, from_here: bool) -> Item:
    """As far as it is unbroken, or has one name. A goalkeeper's lasts the period."""
    identities, number = draft.identities(), draft.period.number
    seen = _times_seen(draft, who, draft.start, draft.end)
    now = float(seen[nearest(seen, time)]) if len(seen) else np.inf
    if abs(now - time) > LONGEST_BRIDGE_S:
        raise Declined("That track is not in view here")
    if named := identities.naming(number, who, now):
        start, end = named.start, named.end
    else:
        breaks = (np.diff(seen, prepend=seen[0]) > LONGEST_BRIDGE_S) & (who[1] != UNNAMED_KEEPER)
        starts = [
            each.start for each in draft.between("track", draft.start, draft.end) if each.who == who
        ]
        runs = np.cumsum(breaks) + np.searchsorted(starts, seen + 1e-3)
        own = seen[runs == runs[nearest(seen, time)]]
        own = [each for each in own.tolist() if not identities.naming(number, who, each)]
        start, end = own[0], own[-1]
    start = round(now if from_here else start, 3)
    return Item(0, "track", "accepted", number, start, round(end, 3), None, *who)


def name_track(draft: Draft, track: Item) -> Item:
    track = _as_spelled_before(draft, track)
    _check_is_free(draft, track)
    for earlier in draft.between("track", track.start, track.end):
        if earlier.who == track.who:
            draft.drop(earlier)
            kept = _times_seen(draft, track.who, earlier.start, track.start - 2e-3)
            if len(kept):
                draft.add(replace(earlier, end=round(float(kept[-1]), 3)))
    if (track.true_team, track.true_player) != (track.team, None):
        track = draft.add(track)
    if track.true_team is None:
        _take_off_the_ball(draft, track)
    return track


def _as_spelled_before(draft: Draft, track: Item) -> Item:
    """So that 9 and 09 are one player, who has one name."""
    if not track.true_player:
        if track.true_name:
            raise Declined("Give the shirt number too")
        return track
    if track.true_player.startswith(UNNAMED_MARK):
        raise Declined(f"A shirt number cannot begin with {UNNAMED_MARK}")
    known = set(draft.sheet.columns)
    known |= {(each.true_team, each.true_player) for each in draft.everywhere("track")}
    ids = [id for team, id in known if id and team == track.true_team]
    id = same_id(track.true_player, ids)
    if id is None and len(known) >= MOST_PLAYERS:
        raise Declined(f"A match can have at most {MOST_PLAYERS} players")
    return replace(track, true_player=id or track.true_player)


def _check_is_free(draft: Draft, track: Item) -> None:
    """Nobody is in two places."""
    who = track.true_team, track.true_player
    others = [
        (each.who, each.start, each.end)
        for each in draft.between("track", track.start, track.end)
        if (each.true_team, each.true_player) == who and each.who != track.who
    ]
    if who in draft.sheet.columns:
        others.append((who, track.start, track.end))
    own = _times_seen(draft, track.who, track.start, track.end)
    for other in others if track.true_player else ():
        both = np.intersect1d(own, _times_seen(draft, *other))
        if len(both) * draft.period.frame_s > _LONGEST_OVERLAP_S:
            raise Declined(
                f"Number {track.true_player} is another track at {clock(both[0], tenths=True)}"
            )


def _take_off_the_ball(draft: Draft, track: Item) -> None:
    for kind in ("action", "stoppage"):
        for item in draft.between(kind, track.start, track.end):
            if item.who != track.who or not track.start <= item.moment <= track.end:
                continue
            if item.state == "accepted":
                raise Declined(f"This track has {item}, which you accepted. Change that first")
            if kind == "stoppage":
                draft.put(replace(item, team=None, player=None))
            elif not item.is_decided:
                draft.drop(item)


def _times_seen(draft: Draft, who: Who, start: float, end: float) -> Floats:
    period = draft.period
    frames = slice(*np.searchsorted(period.time, [start - 1e-3, end + 1e-3]))
    return period.time[frames][~np.isnan(period.positions[frames, draft.sheet.columns[who], 0])]
