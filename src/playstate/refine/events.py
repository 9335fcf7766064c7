"""One period's events as arrays, with nothing left of names, shirt numbers or the clock."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeVar

import numpy as np
import polars as pl

from playstate.core.arrays import Floats, Ints
from playstate.core.game import ACTIONS
from playstate.core.lattice import pairs_in_ranges
from playstate.core.rules import MATE, RIVAL, SELF
from playstate.read.labels.footpass import RATE_HZ


@dataclass(frozen=True, eq=False)
class Rows:
    """Arrays of one length, which are indexed together."""

    def __getitem__(self, index: Any) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[index] for f in fields(self)})

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))


_Rows = TypeVar("_Rows", bound=Rows)


@dataclass(frozen=True, eq=False)
class Moments(Rows):
    frame: Ints
    player: Ints  # odd in one team and even in the other


@dataclass(frozen=True, eq=False)
class Events(Moments):
    action: Ints
    score: Floats  # NaN where there is none

    def in_order(self) -> Self:
        return self[np.lexsort((self.player, self.action, self.frame))]


Pair = tuple[Events, Events]  # one period's truth and detections


@dataclass(frozen=True, eq=False)
class Key:
    """What turns a period's rows into events, and back."""

    origin_s: float
    players: dict[tuple[str, str | None], int]

    @classmethod
    def of(cls, table: pl.DataFrame) -> "Key":
        """Players are numbered by what they did, so that not even a tie depends on a name."""
        deeds: dict[tuple[str, str | None], list[tuple[Any, ...]]] = {}
        rows = table.select("team", "player", "time", "action", pl.col("confidence").fill_null(1))
        for team, player, *deed in rows.iter_rows():
            deeds.setdefault((team, player), []).append(tuple(deed))
        ranked = sorted(deeds, key=lambda name: (sorted(set(deeds[name])), str(name)))
        players = {name: 2 * rank + (name[0] != ranked[0][0]) for rank, name in enumerate(ranked)}
        return cls(float(table["time"].to_numpy().min()), players)

    def events(self, table: pl.DataFrame) -> Events:
        """In the order of the rows."""
        frames = ((table["time"].to_numpy() - self.origin_s) * RATE_HZ).round(3)
        return Events(
            np.floor(frames + 0.5).astype(int),
            np.array([self.players[name] for name in table.select("team", "player").rows()], int),
            np.array([ACTIONS.index(action) for action in table["action"]], int),
            table["confidence"].cast(pl.Float64).to_numpy(),
        )

    def table(self, events: Events) -> pl.DataFrame:
        names = {number: name for name, number in self.players.items()}
        return pl.DataFrame(
            {
                "time": self.origin_s + events.frame / RATE_HZ,
                "team": [names[player][0] for player in events.player.tolist()],
                "player": [names[player][1] for player in events.player.tolist()],
                "action": [ACTIONS[action] for action in events.action],
                "confidence": events.score,
            },
            schema_overrides=dict.fromkeys(("team", "player", "action"), pl.String),
        )


def joined(parts: Sequence[_Rows]) -> _Rows:
    names = [field.name for field in fields(parts[0])]
    return type(parts[0])(*(np.concatenate([getattr(part, n) for part in parts]) for n in names))


def relation(one: Ints, other: Ints) -> Ints:
    return np.where(one == other, SELF, np.where((one ^ other) & 1, RIVAL, MATE))


def by_player(moments: Moments) -> Ints:
    """A clock on which each player's period comes long after the last one's."""
    return (moments.player.astype(np.int64) << 32) + moments.frame


def by_player_and_action(events: Events) -> Ints:
    return (events.action.astype(np.int64) << 48) + by_player(events)


def pairs_within(clock: Ints, other_clock: Ints, reach: int) -> tuple[Ints, Ints]:
    """Every index into each whose times are at most `reach` apart. Neither need be in order."""
    order = np.argsort(other_clock, kind="stable")
    limits = np.searchsorted(other_clock[order], [clock - reach, clock + reach + 1])
    one, other = pairs_in_ranges(*limits)
    return one, order[other]


def strongest_within(clock: Ints, strength: Floats, reach: int) -> Ints:
    """In order of `clock`, those left when the strongest in turn put out all within reach."""
    kept, beaten = [], np.zeros(len(clock), bool)
    order = np.argsort(clock, kind="stable")
    first, stop = np.searchsorted(clock[order], [clock[order] - reach, clock[order] + reach + 1])
    for place in np.argsort(-strength[order], kind="stable").tolist():
        if not beaten[place]:
            kept.append(place)
            beaten[first[place] : stop[place]] = True
    return order[np.sort(np.array(kept, int))]


def match_up(one: Ints, other: Ints, cost: Floats | Ints) -> tuple[Ints, Ints]:
    """Of these possible pairs, the cheapest first, with nothing used twice."""
    partners: dict[int, int] = {}
    taken = set()
    order = np.argsort(cost, kind="stable")
    for this, that in zip(one[order].tolist(), other[order].tolist(), strict=True):
        if this not in partners and that not in taken:
            partners[this] = that
            taken.add(that)
    return np.fromiter(partners, int), np.fromiter(partners.values(), int)
