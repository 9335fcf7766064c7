"""What is reviewed: actions and stoppages, each suggested by a model or decided by a person.

A stretch that was watched whole, and a track that was named, are items too, so that undo and the
store treat all alike.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from playstate.core.words import clock

Kind = Literal["action", "stoppage", "watched", "track"]
Who = tuple[str | None, str | None]  # a team, and a player's id
# "replaced" is what a corrected suggestion had said: hidden, and never suggested again.
State = Literal["suggested", "candidate", "accepted", "rejected", "replaced"]

# An item's clip begins this long before it, and ends this long after.
CLIP_MARGIN_S = 2.0
SAME_MOMENT_S = 0.05
# From a touch until the ball can be dead, or another player's.
BALL_LEAVES_S = 0.4


@dataclass(frozen=True)
class Item:
    id: int
    kind: Kind
    state: State
    period: int
    start: float
    end: float
    label: str | None = None  # the action, the restart, or the labels that were watched
    team: str | None = None
    player: str | None = None  # a track's id, even if the track has no identity
    x: float | None = None
    y: float | None = None
    confidence: float | None = None  # the model's
    end_x: float | None = None
    end_y: float | None = None
    receiver: str | None = None
    outcome: str | None = None
    # Who a track really is. With no team, it is not a player.
    true_team: str | None = None
    true_player: str | None = None
    true_name: str | None = None

    @property
    def is_event(self) -> bool:
        return self.kind in ("action", "stoppage")

    @property
    def moment(self) -> float:
        """When its player plays the ball."""
        return self.end if self.kind == "stoppage" else self.start

    @property
    def is_live(self) -> bool:
        """Whether it is part of the play-by-play of the match."""
        return self.state in ("suggested", "accepted")

    @property
    def is_decided(self) -> bool:
        return self.state not in ("suggested", "candidate")

    @property
    def is_drive(self) -> bool:
        return self.label == "drive"

    @property
    def who(self) -> Who:
        return self.team, self.player

    def __str__(self) -> str:
        name = str(self.label).replace("_", "-") if self.kind == "action" else self.kind
        return f"the {name} at {clock(self.start, tenths=True)}"


def in_order(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=attrgetter("period", "start", "end", "id"))


class Declined(Exception):
    """An edit that cannot be made. The page shows the message, and nothing changes."""
