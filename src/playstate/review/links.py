"""What follows from the next event: where a drive ends, and where a pass went."""

from dataclasses import replace
from itertools import pairwise

from playstate.core.game import AFTER_GOING_OUT, GOAL_OUTCOMES
from playstate.core.words import clock
from playstate.review.draft import Draft
from playstate.review.identities import Identities
from playstate.review.items import SAME_MOMENT_S, Item, Who

_CONTEXT_S = 30.0
_LONGEST_FLIGHT_S = 7.0
_LONGEST_STRETCH_S = 10.0
_PLAYED = ("pass", "cross", "throw_in", "header")
_AT_GOAL = ("saved", "missed", "blocked")  # only a provider's events say these


def link(draft: Draft, start: float, end: float, renamed: Who | None = None) -> None:
    """The decoder has linked its own suggestions, but knows no track by a person's name."""
    span, identities = (start - _CONTEXT_S, end + _CONTEXT_S), draft.identities()
    events = draft.between("action", *span) + draft.between("stoppage", *span)
    live = sorted((each for each in events if each.is_live), key=lambda each: each.start)
    for item, after in pairwise([*live, None]):
        assert item is not None
        if item.kind != "action" or item.start > end or (after or item).start < start:
            continue
        pair = [each for each in (item, after) if each]
        is_named = any(identities.is_named(each) or each.who == renamed for each in pair)
        if item.is_drive:
            draft.put(_drive_until(draft, item, after))
        elif (item.is_decided or is_named) and not _went_unseen(draft, item, after):
            draft.put(_played_to(identities, item, after))


def _went_unseen(draft: Draft, touch: Item, after: Item | None) -> bool:
    """With one team tracked, the next action seen need not be the next, unless a person adds it."""
    is_added = any(each and each.is_decided and draft.is_new(each) for each in (touch, after))
    return len(draft.sheet.match.teams) == 1 and touch.outcome is None and not is_added


def _drive_until(draft: Draft, drive: Item, after: Item | None) -> Item:
    is_own = after and after.kind == "action" and after.who == drive.who and not after.is_drive
    if after and after.start < drive.end + (_LONGEST_STRETCH_S if is_own else 0):
        if drive.is_decided and not is_own and after.start < drive.end - SAME_MOMENT_S:
            draft.also.append(
                f"{drive}, which you accepted, now ends at {clock(after.start, tenths=True)}"
            )
        drive = replace(drive, end=after.start)
    place = draft.sheet.place(drive, drive.end)
    outcome = drive.outcome if drive.outcome in GOAL_OUTCOMES else None
    return replace(drive, end_x=place["x"], end_y=place["y"], receiver=None, outcome=outcome)


def _played_to(identities: Identities, touch: Item, after: Item | None) -> Item:
    if touch.outcome in GOAL_OUTCOMES or (
        touch.outcome in _AT_GOAL and touch.label in ("shot", "header")
    ):
        return touch
    touch = replace(touch, end_x=None, end_y=None, receiver=None, outcome=None)
    if after is None or after.start - touch.start > _LONGEST_FLIGHT_S:
        return touch
    is_played = touch.label in _PLAYED
    if after.kind == "stoppage":
        return replace(
            touch, outcome="out" if is_played and after.label in AFTER_GOING_OUT else None
        )
    touch = replace(touch, end_x=after.x, end_y=after.y)
    (team, player), (next_team, receiver) = identities.of(touch), identities.of(after)
    is_same_player = after.who == touch.who or (player and (team, player) == (next_team, receiver))
    if not is_played or is_same_player:
        return touch
    if next_team != team:
        return replace(touch, outcome="lost")
    return replace(touch, receiver=receiver, outcome="complete")
