"""Keeps the play-by-play lawful as a decision goes in. Suggestions give way; decisions never do.

A stoppage's end and the action that restarts play are one event, so a change to either is a change
to both.
"""

from dataclasses import replace

from playstate.core.game import SHORTEST_DRIVE_S
from playstate.review.draft import Draft
from playstate.review.items import Declined, Item

_SAME_MOMENT_S = 0.05
_SAME_FRAME_S = 0.15
_SAME_TOUCH_S = 0.6
_SAME_ACTION_S = 1.0
_LATE_THROW_S = 2.0
_SHORTEST_STOPPAGE_S = 0.5
_BALL_LEAVES_S = 0.4
_DUELS = ("tackle", "block")


def decide(draft: Draft, item: Item) -> Item:
    """Puts an item in as accepted. It is a new one if the draft lacks its id."""
    before = draft.items.get(item.id)
    item = replace(item, state="accepted", start=round(item.start, 3), end=round(item.end, 3))
    if not all(draft.start - 1e-3 <= time <= draft.end + 1e-3 for time in (item.start, item.end)):
        raise Declined("That is outside the tracking")
    put = _put_action if item.kind == "action" else _put_stoppage
    return put(draft, before, item)


def is_same(one: Item, other: Item) -> bool:
    """Whether two actions are two versions of one touch, or of one drive."""
    reach = _SAME_ACTION_S if one.label == other.label else _SAME_TOUCH_S
    is_alike = one.who == other.who and one.is_drive == other.is_drive
    return is_alike and abs(one.start - other.start) <= reach


def is_ruled_out(suggestion: Item, decision: Item) -> bool:
    if is_same(suggestion, decision):
        return True
    if decision.state != "accepted" or {suggestion.label, decision.label} & set(_DUELS):
        return False
    if suggestion.who == decision.who:
        during = decision.start + _SAME_FRAME_S < suggestion.start < decision.end - _SAME_FRAME_S
        return during and suggestion.is_drive
    last = max(decision.end - _SAME_TOUCH_S, decision.start + _SAME_FRAME_S)
    return decision.start - _SAME_FRAME_S <= suggestion.start <= last


def is_dead(time: float, stoppage: Item) -> bool:
    return stoppage.is_live and stoppage.start < time < stoppage.end - _SAME_MOMENT_S / 2


def _put_action(draft: Draft, before: Item | None, action: Item) -> Item:
    is_as_shown = before is not None and replace(before, state="accepted") == action
    if not is_as_shown:
        end = max(action.end, action.start + SHORTEST_DRIVE_S) if action.is_drive else action.start
        end = min(end, draft.end)
        action = replace(action, end=round(end, 3), **draft.sheet.place(action, action.start))
    is_news = not (is_as_shown and before and before.is_live)
    for other in draft.between(
        "action", action.start - _SAME_ACTION_S, action.end + _SAME_ACTION_S
    ):
        if other.id == action.id:
            continue
        is_repeat = is_same(other, action) and abs(other.start - action.start) < _SAME_MOMENT_S / 2
        if other.state == "accepted" and is_repeat:
            raise Declined(f"This player already has {other}")
        # The best play-by-play agrees with itself, so accepting one part displaces no other.
        may_yield = other.state == "candidate" or (is_news and not other.is_decided)
        if may_yield and is_ruled_out(other, action):
            draft.drop(other)
    if is_news:
        _make_room_for(draft, before, action)
    if before and before.state == "suggested" and not is_same(before, action):
        draft.add(replace(before, state="replaced"))
    return draft.put(action) if before else draft.add(action)


def _make_room_for(draft: Draft, before: Item | None, action: Item) -> None:
    """Nobody plays a dead ball."""
    time = action.start
    times = [time, before.start if before else time]
    for stoppage in draft.between("stoppage", min(times) - _LATE_THROW_S, max(times)):
        if not stoppage.is_live:
            continue
        is_open, is_inside = not stoppage.is_decided, is_dead(time, stoppage)
        is_late = stoppage.end - time < time - stoppage.start
        was_restart = before is not None and _restarts(before, stoppage)
        is_throw = action.label == "throw_in" and stoppage.start < time
        may_restart = is_open and not _accepted_restart(draft, stoppage)
        if not action.is_drive and (
            was_restart
            or _restarts(action, stoppage)
            or (may_restart and (is_throw or (is_inside and is_late)))
        ):
            _restart_with(draft, stoppage, action)
        elif is_inside and not is_open:
            raise Declined(f"The ball is dead here. Move or reject {stoppage} first")
        elif is_inside and is_late and may_restart:
            _shorten(draft, stoppage, stoppage.start, time - _BALL_LEAVES_S)
        elif is_inside:
            _shorten(draft, stoppage, action.end + _BALL_LEAVES_S, stoppage.end)


def _restart_with(draft: Draft, stoppage: Item, action: Item) -> None:
    label = None if stoppage.label == "throw_in" else stoppage.label
    moved = replace(stoppage, end=action.start, team=action.team, player=action.player)
    moved = replace(moved, label="throw_in" if action.label == "throw_in" else label)
    if moved != stoppage:
        _check_span(draft, moved, ignoring=action.id)
        _clear_span(draft, draft.put(replace(moved, x=action.x, y=action.y)), ignoring=action.id)
        draft.also.append("its stoppage with it")


def _put_stoppage(draft: Draft, before: Item | None, stoppage: Item) -> Item:
    restart = before and before.is_live and _accepted_restart(draft, before)
    _check_span(draft, stoppage, ignoring=restart.id if restart else None)
    if before is None or (before.end, before.who) != (stoppage.end, stoppage.who):
        stoppage = replace(stoppage, **draft.sheet.place(stoppage, stoppage.end))
    if before and restart:
        moved = restart
        if before.end != stoppage.end:
            moved = replace(moved, start=stoppage.end, end=stoppage.end)
        if before.who != stoppage.who:
            if stoppage.team is None:
                raise Declined(f"Play restarts with {restart}, which you accepted. Reject it first")
            moved = replace(moved, team=stoppage.team, player=stoppage.player)
        if before.label != stoppage.label:
            kick = "pass" if restart.label == "throw_in" else restart.label
            moved = replace(moved, label="throw_in" if stoppage.label == "throw_in" else kick)
        if moved != restart:
            draft.put(replace(moved, **draft.sheet.place(moved, moved.start)))
            draft.also.append("its restart with it")
    stoppage = draft.put(stoppage) if before else draft.add(stoppage)
    _clear_span(draft, stoppage)
    return stoppage


def _check_span(draft: Draft, stoppage: Item, ignoring: int | None) -> None:
    if stoppage.end <= stoppage.start:
        raise Declined("A stoppage must end after it starts")
    for action in draft.between("action", stoppage.start, stoppage.end):
        if action.state == "accepted" and action.id != ignoring and is_dead(action.start, stoppage):
            raise Declined(f"The ball would be dead for {action}, which you accepted")
    for other in _overlapping(draft, stoppage):
        if other.is_decided:
            raise Declined(f"That would run into {other}, which you accepted. Merge them instead")


def _clear_span(draft: Draft, stoppage: Item, ignoring: int | None = None) -> None:
    for action in draft.between("action", stoppage.start, stoppage.end):
        if not action.is_decided and action.id != ignoring and is_dead(action.start, stoppage):
            draft.drop(action)
    for other in _overlapping(draft, stoppage):
        if other.end > stoppage.end:
            _shorten(draft, other, stoppage.end + _BALL_LEAVES_S, other.end)
        else:
            _shorten(draft, other, other.start, stoppage.start - _BALL_LEAVES_S)


def _shorten(draft: Draft, stoppage: Item, start: float, end: float) -> None:
    if end - start < _SHORTEST_STOPPAGE_S:
        draft.drop(stoppage)
    else:
        draft.put(replace(stoppage, start=round(start, 3), end=round(end, 3)))


def _overlapping(draft: Draft, stoppage: Item) -> list[Item]:
    near = draft.between("stoppage", stoppage.start + 1e-4, stoppage.end - 1e-4)
    return [other for other in near if other.is_live and other.id != stoppage.id]


def _restarts(action: Item, stoppage: Item) -> bool:
    return not action.is_drive and abs(action.start - stoppage.end) <= _SAME_MOMENT_S / 2


def _accepted_restart(draft: Draft, stoppage: Item) -> Item | None:
    near = draft.between("action", stoppage.end - _SAME_MOMENT_S, stoppage.end + _SAME_MOMENT_S)
    return next((a for a in near if a.state == "accepted" and _restarts(a, stoppage)), None)
