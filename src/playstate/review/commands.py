"""What a person can do to the play-by-play. Each command changes a draft, and says what it did."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from playstate.core.arrays import nearest
from playstate.core.game import ACTIONS, GOAL_OUTCOMES, RESTARTS
from playstate.core.labelled import Labels
from playstate.core.match import Player
from playstate.core.words import clock
from playstate.review.draft import Draft
from playstate.review.goals import settle_goal
from playstate.review.items import Declined, Item
from playstate.review.naming import name_track, track_at
from playstate.review.rules import decide, is_dead

_NEW_STOPPAGE_S = 3.0
_SPLIT_GAP_S = 1.0
_LONGEST_MERGED_GAP_S = 60.0
_Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]


class Command(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    version: str  # of the review, as the page last saw it
    do: Literal[
        "accept", "reject", "change", "nudge", "split", "merge",
        "goal",
        "add", "stop", "name", "sweep", "undo", "redo",
    ]  # fmt: skip
    id: int | None = None
    period: int = 0  # if there is no `id`
    start: float | None = None
    end: float | None = None
    label: str | None = None
    column: Annotated[int, Field(ge=0)] | None = None
    # With no player: 0 or 1, of which one may not be tracked. For a track, None is no team at all.
    side: Literal[0, 1] | None = None
    edge: Literal["start", "end"] = "start"
    frames: Literal[-1, 1] = 1
    # For a track:
    shirt: _Words = ""
    name: _Words = ""
    from_here: bool = False
    # For a sweep: the items that were seen, the spans that played, and what was listed in full.
    ids: list[int] = []
    played: list[tuple[float, float]] = []
    listed: list[Labels] = []


Done = tuple[str, Item]


def carry_out(draft: Draft, command: Command) -> Done:
    if command.do == "sweep":
        return _sweep(draft, command)
    if command.do in _ANYWHERE:
        if command.start is None:
            raise Declined("No time was given")
        return _ANYWHERE[command.do](draft, command, command.start)
    item = draft.items.get(command.id or 0)
    if item is None or not item.is_event or item.state == "replaced":
        raise Declined("Select an action or a stoppage first")
    if command.do in ("split", "merge") and not (item.kind == "stoppage" and item.is_live):
        raise Declined(f"Select a stoppage to {command.do}")
    words, subject = _ON_AN_ITEM[command.do](draft, command, item)
    settle_goal(draft, item, subject)
    return words, subject


def _accept(draft: Draft, command: Command, item: Item) -> Done:
    return f"Accepted {item}", decide(draft, item)


def _reject(draft: Draft, command: Command, item: Item) -> Done:
    return f"Rejected {item}", draft.put(replace(item, state="rejected"))


def _change(draft: Draft, command: Command, item: Item) -> Done:
    return f"Changed {item}", decide(draft, _changed(draft, command, item))


def _nudge(draft: Draft, command: Command, item: Item) -> Done:
    edge = command.edge if item.kind == "stoppage" or item.is_drive else "start"
    time, now = draft.period.time, getattr(item, edge)
    # To the next frame that way, even from between two frames.
    later, earlier = np.searchsorted(time, [now + 2e-3, now - 2e-3])
    frame = later if command.frames > 0 else earlier - 1
    if not 0 <= frame < len(time):
        raise Declined("That is outside the tracking")
    moved = command.model_copy(update={edge: float(time[frame])})
    return f"Nudged {item}", decide(draft, _changed(draft, moved, item))


def _changed(draft: Draft, command: Command, item: Item) -> Item:
    if command.label is not None:
        if command.label not in (ACTIONS if item.kind == "action" else RESTARTS):
            raise Declined(f"That is no kind of {item.kind}")
        item = replace(item, label=command.label)
    if command.column is not None:
        player = _player(draft, command.column)
        item = replace(item, team=player.team, player=player.id)
    if command.side is not None:
        if item.kind != "stoppage":
            raise Declined("Only a restart can be given to a team and no player")
        item = replace(item, team=_team(draft, command.side), player=None)
    if command.start is not None:
        item = replace(item, start=_on_a_frame(draft, command.start))
    if command.end is not None:
        _check_end_is_free(draft, item)
        item = replace(item, end=_on_a_frame(draft, command.end))
    return item if item.kind == "stoppage" or item.is_drive else replace(item, end=item.start)


def _player(draft: Draft, column: int | None) -> Player:
    if column is None or column >= len(draft.sheet.match.players):
        raise Declined("The match has no such player")
    return draft.sheet.match.players[column]


def _team(draft: Draft, side: int) -> str | None:
    return (*draft.sheet.match.teams, None)[side]


def _goal(draft: Draft, command: Command, item: Item) -> Done:
    """Marks an action as scoring, or takes the same mark off."""
    if item.kind != "action" or command.label not in GOAL_OUTCOMES:
        raise Declined("Select the action that scored")
    if item.outcome == command.label:
        return f"Took the mark of a goal off {item}", decide(draft, replace(item, outcome=None))
    words = f"Made {item} {'a goal' if command.label == 'goal' else 'an own goal'}"
    return words, decide(draft, replace(item, outcome=command.label, receiver=None))


def _name(draft: Draft, command: Command, time: float) -> Done:
    player = _player(draft, command.column)
    if player.identified:
        raise Declined("The tracking names this player already")
    track = track_at(draft, (player.team, player.id), time, command.from_here)
    if command.side is not None and (team := _team(draft, command.side)):
        shirt, name = command.shirt or None, command.name or None
        track = replace(track, true_team=team, true_player=shirt, true_name=name)
    track = name_track(draft, track)
    done = "Named" if track.true_player else "Set the team of" if track.true_team else "Left out"
    start, end = (clock(time, tenths=True) for time in (track.start, track.end))
    return f"{done} the track from {start} to {end}", track


def _check_end_is_free(draft: Draft, item: Item) -> None:
    if item.kind == "stoppage":
        return
    if not item.is_drive:
        raise Declined("Only a drive or a stoppage has an end")
    for other in draft.between("action", item.end, item.end):
        if other.is_live and other.who == item.who and not other.is_drive:
            raise Declined(f"A drive lasts until its player's next action, so move {other}")


def _on_a_frame(draft: Draft, time: float) -> float:
    if not draft.start - 1e-3 <= time <= draft.end + 1e-3:
        raise Declined("That is outside the tracking")
    frame = float(draft.period.time[nearest(draft.period.time, time)])
    # In a gap there is no frame to be on.
    return frame if abs(frame - time) <= draft.period.frame_s else time


def _add(draft: Draft, command: Command, time: float) -> Done:
    if command.label is None or command.column is None:
        raise Declined("A new action needs a player and a class")
    blank = Item(0, "action", "accepted", draft.period.number, time, time)
    action = decide(draft, _changed(draft, command, blank))
    return f"Added {action}", action


def _stop(draft: Draft, command: Command, time: float) -> Done:
    start = _on_a_frame(draft, time)
    end = min(start + _NEW_STOPPAGE_S, draft.end)
    for other in draft.between("stoppage", start, end) + draft.between("action", start, end):
        if other.kind == "stoppage" and is_dead(start, other):
            raise Declined(f"The ball is already dead here, in {other}")
        if other.state == "accepted" and other.start > start:
            end = min(end, other.start)
    stoppage = decide(draft, Item(0, "stoppage", "accepted", draft.period.number, start, end))
    settle_goal(draft, None, stoppage)
    return f"Added {stoppage}", stoppage


def _split(draft: Draft, command: Command, item: Item) -> Done:
    """The later part keeps the restart, and goes back into the queue to have its start checked."""
    time = None if command.start is None else _on_a_frame(draft, command.start)
    if time is None or not is_dead(time, item):
        raise Declined("Put the playhead inside the stoppage, where play restarts")
    resumed = round(min(time + _SPLIT_GAP_S, (time + item.end) / 2), 3)
    draft.drop(item)
    draft.add(replace(item, start=resumed, state="suggested"))
    return f"Split {item}", decide(
        draft, Item(0, "stoppage", "accepted", item.period, item.start, time)
    )


def _merge(draft: Draft, command: Command, item: Item) -> Done:
    near = draft.between("stoppage", item.end, item.end + _LONGEST_MERGED_GAP_S)
    later = next((other for other in near if other.is_live and other.id != item.id), None)
    if later is None:
        raise Declined("No other stoppage follows within a minute")
    draft.drop(item)
    return f"Merged {item} with the next", decide(draft, replace(later, start=item.start))


def _sweep(draft: Draft, command: Command) -> Done:
    """Accepts what was seen in a stretch, and that nothing of the kinds listed is missing."""
    spans = [(max(start, draft.start), min(end, draft.end)) for start, end in command.played]
    spans = [(round(start, 3), round(end, 3)) for start, end in spans if start < end]
    seen = [i for id in command.ids if (i := draft.items.get(id)) and i.state == "suggested"]
    done = [decide(draft, item) for item in seen]
    done += [
        draft.add(Item(0, "watched", "accepted", draft.period.number, start, end, labels))
        for start, end in spans
        for labels in command.listed
    ]
    if not done:
        raise Declined("Play on with Space first; this accepts all that has played")
    return f"Accepted all {len(seen)} in {sum(end - start for start, end in spans):.0f} s", done[-1]


_ON_AN_ITEM: dict[str, Callable[[Draft, Command, Item], Done]] = {
    "accept": _accept,
    "reject": _reject,
    "change": _change,
    "nudge": _nudge,
    "split": _split,
    "merge": _merge,
    "goal": _goal,
}
_ANYWHERE: dict[str, Callable[[Draft, Command, float], Done]] = {
    "add": _add,
    "stop": _stop,
    "name": _name,
}
