"""After a correction, the undecided actions round it are suggested afresh."""

from dataclasses import replace
from itertools import pairwise

from playstate.actions.decisions import Belief, decode_again
from playstate.review.draft import Draft
from playstate.review.evidence import Evidence
from playstate.review.items import Item
from playstate.review.rules import is_ruled_out, is_same

_REACH_S = 6.0
_SLACK_S = 1.0
_UNMOVED_S = 0.3
_CONTEXT_S = 30.0
_LONGEST_FLIGHT_S = 7.0
_LONGEST_STRETCH_S = 10.0
_PLAYED = ("pass", "cross", "throw_in", "header")
_OUT_OF_PLAY = ("throw_in", "goal_kick", "corner")


def help_neighbours(draft: Draft, evidence: Evidence, subject: Item) -> None:
    if not draft.disturbed:
        return
    start, end = _reach(draft)
    if evidence.has_suggestions:
        fresh = _suggest(draft, evidence, start, end)
        _swap_in(draft, [_held_back(draft, new, subject) for new in fresh], start, end)
    _link(draft, start, end)


def _reach(draft: Draft) -> tuple[float, float]:
    """Up to the accepted action on either side, as the ball's way beyond it cannot change."""
    first, last = min(draft.disturbed), max(draft.disturbed)
    near = draft.between("action", first - _REACH_S, last + _REACH_S)
    fixed = [action.start for action in near if action.state == "accepted"]
    return (
        max((time for time in fixed if time < first - 1e-3), default=first - _REACH_S),
        min((time for time in fixed if time > last + 1e-3), default=last + _REACH_S),
    )


def _suggest(draft: Draft, evidence: Evidence, start: float, end: float) -> list[Item]:
    sheet, number = draft.sheet, draft.period.number
    decided = [a for a in draft.between("action", start - _REACH_S, end + _REACH_S) if a.is_decided]
    pins = [
        Belief(each.start, each.end, sheet.columns[each.who], each.label, each.is_live)
        for each in decided
        if each.who in sheet.columns and each.label
    ]
    found = decode_again(
        sheet.match,
        draft.period,
        evidence.motion(number),
        evidence.status(number, list(draft.items.values())),
        evidence.logits(number),
        evidence.settings,
        pins,
        (start, end),
    )
    fresh = [
        *sheet.items(found.actions, "action", "suggested", 0),
        *sheet.items(found.candidates, "action", "candidate", 0),
    ]
    return [new for new in fresh if not any(is_ruled_out(new, each) for each in decided)]


def _held_back(draft: Draft, new: Item, subject: Item) -> Item:
    """The decoder always finds some way for the ball, so each rejection would bring up another.

    What it newly finds in play that the person has just watched is offered as a candidate only.
    """
    if not new.is_live or subject.kind != "action":
        return new
    watched_until = subject.start + (0 if subject.is_live else _SLACK_S)
    near = draft.between("action", new.start - _SLACK_S, new.start + _SLACK_S)
    is_known = any(old.is_live and is_same(old, new) for old in near)
    leads_in = subject.is_live and new.is_drive and new.who == subject.who
    if is_known or leads_in or new.start >= watched_until:
        return new
    return replace(new, state="candidate")


def _swap_in(draft: Draft, fresh: list[Item], start: float, end: float) -> None:
    """A suggestion that stands keeps its id, and one near an edge is neither lost nor doubled."""
    near = draft.between("action", start - _SLACK_S, end + _SLACK_S)
    for old in sorted(near, key=lambda action: not action.is_live):
        if old.is_decided:
            continue
        twin = next((new for new in fresh if new.label == old.label and is_same(new, old)), None)
        if twin:
            fresh.remove(twin)
        if not start <= old.start <= end:
            continue
        if twin is None:
            draft.drop(old)
        elif abs(twin.start - old.start) <= _UNMOVED_S and old.is_live and not _opens(draft, twin):
            last = max(twin.end, old.start) if old.is_drive else old.end
            draft.put(replace(twin, id=old.id, start=old.start, end=last))
        else:
            draft.put(replace(twin, id=old.id))
    for new in fresh:
        if start <= new.start <= end:
            draft.add(new)


def _opens(draft: Draft, action: Item) -> bool:
    """Whether it is at a restart, whose time is the stoppage's to give."""
    near = draft.between("stoppage", action.start - _UNMOVED_S, action.start + _UNMOVED_S)
    return any(stoppage.is_live for stoppage in near)


def _link(draft: Draft, start: float, end: float) -> None:
    """What follows from the next event: a drive's end, and where a decided pass went."""
    span = (start - _CONTEXT_S, end + _CONTEXT_S)
    events = draft.between("action", *span) + draft.between("stoppage", *span)
    live = sorted((each for each in events if each.is_live), key=lambda each: each.start)
    for item, after in pairwise([*live, None]):
        assert item is not None
        if item.kind != "action" or item.start > end or (after or item).start < start:
            continue
        if item.is_drive:
            draft.put(_drive_until(draft, item, after))
        elif item.is_decided and not _went_unseen(draft, item, after):
            draft.put(_played_to(draft, item, after))


def _went_unseen(draft: Draft, touch: Item, after: Item | None) -> bool:
    """With one team tracked, the next action seen need not be the next, unless a person adds it."""
    is_added = any(each and each.is_decided and draft.is_new(each) for each in (touch, after))
    return len(draft.sheet.match.teams) == 1 and touch.outcome is None and not is_added


def _drive_until(draft: Draft, drive: Item, after: Item | None) -> Item:
    is_own = after and after.kind == "action" and after.who == drive.who and not after.is_drive
    if after and after.start < drive.end + (_LONGEST_STRETCH_S if is_own else 0):
        drive = replace(drive, end=after.start)
    place = draft.sheet.place(drive, drive.end)
    return replace(drive, end_x=place["x"], end_y=place["y"], receiver=None, outcome=None)


def _played_to(draft: Draft, touch: Item, after: Item | None) -> Item:
    touch = replace(touch, end_x=None, end_y=None, receiver=None, outcome=None)
    if after is None or after.start - touch.start > _LONGEST_FLIGHT_S:
        return touch
    is_played = touch.label in _PLAYED
    if after.kind == "stoppage":
        return replace(touch, outcome="out" if is_played and after.label in _OUT_OF_PLAY else None)
    touch = replace(touch, end_x=after.x, end_y=after.y)
    if not is_played or after.who == touch.who:
        return touch
    if after.team != touch.team:
        return replace(touch, outcome="lost")
    return replace(touch, receiver=draft.sheet.known_id(after), outcome="complete")
