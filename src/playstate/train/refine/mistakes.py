"""How a detector errs, in a form that can make its mistakes on matches that it never saw.

Each true event is given the detections that came with a similar event in the paired matches: right
or wrong, early or late, or none. Players keep their parts: the actor, the one before, the one
after, a team-mate or a rival.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.lattice import pairs_in_ranges
from playstate.core.rules import PASS, SELF
from playstate.read.labels.footpass import TOLERANCE_FRAMES
from playstate.refine.events import Events, Pair, Rows, joined, relation

_ACTOR, _NEXT, _LAST, _BYSTANDER = range(4)
_BYSTANDERS = 3  # told apart in each team
_TRIED = 48
# A class with this many examples takes half of its mistakes from the other rare classes.
_BORROW = 20
# Without these, the networks learn the paired matches by heart.
_SCORE_NOISE, _FRAME_NOISE, _DROPPED = 0.2, 2.0, 0.08


@dataclass(frozen=True, eq=False)
class _Situations(Rows):
    action: Ints
    next_action: Ints
    last_action: Ints
    next_relation: Ints
    last_relation: Ints
    next_gap: Ints
    last_gap: Ints


@dataclass(frozen=True, eq=False)
class _Echoes(Rows):
    """Detections, each told from the true event that it came with or after."""

    event: Ints
    offset: Ints
    part: Ints
    is_rival: Ints
    action: Ints
    score: Floats


class Mistakes:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        firsts = np.cumsum([0, *(len(truth) for truth, _ in pairs)])
        self._situations = joined([_situations(truth) for truth, _ in pairs])
        self._echoes = joined(
            [_echoes(*pair, first) for pair, first in zip(pairs, firsts[:-1], strict=True)]
        )
        near = self._echoes.event[np.abs(self._echoes.offset) <= TOLERANCE_FRAMES]
        self._is_seen = np.bincount(near, minlength=firsts[-1]) > 0

    def make(self, truth: Events, random: np.random.Generator) -> Events:
        """What the detector might have given for this period."""
        situations = _situations(truth)
        like, also_like = self._similar(situations, random)
        # The actor's detections come from one event and the others' from a second.
        is_mixed = self._is_seen[like] & self._is_seen[also_like]
        events, echoes = [], []
        for source, is_own in ((like, True), (np.where(is_mixed, also_like, like), False)):
            event, index = pairs_in_ranges(
                *np.searchsorted(self._echoes.event, [source, source + 1])
            )
            kept = (self._echoes.part[index] == _ACTOR) == is_own
            kept &= random.random(len(index)) > _DROPPED
            events.append(event[kept])
            echoes.append(index[kept])
        event, echo = np.concatenate(events), self._echoes[np.concatenate(echoes)]

        # What lay between two events is stretched to lie between the new two.
        room, had = (
            np.maximum(gap - 2 * TOLERANCE_FRAMES, 1)
            for gap in (situations.next_gap[event], self._situations.next_gap[echo.event])
        )
        beyond = np.maximum(echo.offset - TOLERANCE_FRAMES, 0)
        offset = echo.offset + beyond * (room / had - 1) + random.normal(0, _FRAME_NOISE, len(echo))
        score = echo.score + random.normal(0, _SCORE_NOISE, len(echo))
        was, now = self._situations.action[echo.event], truth.action[event]
        return Events(
            truth.frame[event] + offset.round().astype(int),
            _cast(truth, event, echo, random),
            np.select([echo.action == was, echo.action == now], [now, was], echo.action),
            1 - np.abs(1 - np.abs(score)),  # reflected back into 0 to 1
        ).in_order()

    def _similar(self, wanted: _Situations, random: np.random.Generator) -> tuple[Ints, Ints]:
        """For each event, two paired events like it: the closest of a few drawn from its class."""
        known = self._situations
        by_action = np.argsort(known.action, kind="stable")
        first, stop = np.searchsorted(known.action[by_action], [wanted.action, wanted.action + 1])
        extra = _BORROW * (wanted.action > PASS)
        borrows = random.random(len(wanted)) * (stop - first + extra) <= extra
        first_rare = np.count_nonzero(known.action <= PASS) % len(known)
        first, stop = np.where(borrows, first_rare, first), np.where(borrows, len(known), stop)
        drawn = by_action[random.integers(first, stop, (2 * _TRIED, len(wanted)))]
        tried = known[drawn]
        cost = (
            3 * np.abs(np.log((tried.next_gap + 10) / (wanted.next_gap + 10)))
            + np.abs(np.log((tried.last_gap + 10) / (wanted.last_gap + 10)))
            + 3 * ((tried.next_relation == SELF) != (wanted.next_relation == SELF))
            + 1.5 * (tried.next_relation != wanted.next_relation)
            + 0.8 * (tried.last_relation != wanted.last_relation)
            + 0.5 * (tried.next_action != wanted.next_action)
            + 0.3 * (tried.last_action != wanted.last_action)
            + 0.5 * random.random(drawn.shape)
        )
        # Replays and close-ups hide several events running, so each choice depends on the last.
        follows_seen = self._is_seen[drawn - 1]
        cost = np.stack([cost + 3 * follows_seen, cost + 3 * ~follows_seen])
        best = cost.reshape(2, 2, _TRIED, -1).argmin(axis=2) + np.array([[0], [_TRIED]])
        event = np.arange(len(wanted))
        options = drawn[best, event]  # after an unseen event or a seen one, two each, by event
        was_seen = [True]
        for is_seen in self._is_seen[options[:, 0, :-1]].T.tolist():
            was_seen.append(is_seen[was_seen[-1]])
        like, also_like = options[np.array(was_seen, int), :, event].T
        return like, also_like


def _situations(truth: Events) -> _Situations:
    gaps = np.pad(np.diff(truth.frame), 1, constant_values=500)
    who = np.pad(relation(truth.player[:-1], truth.player[1:]), 1, constant_values=2)
    action = np.pad(truth.action, 1, "edge")
    return _Situations(
        truth.action, action[2:], action[:-2], who[1:], who[:-1], gaps[1:], gaps[:-1]
    )


def _possessions(truth: Events) -> tuple[Ints, Ints]:
    """Each event's possession, and each possession's player, the one after and the one before."""
    changes: Bools = np.diff(truth.player, prepend=-1) != 0
    holder = truth.player[changes]
    return np.cumsum(changes) - 1, np.column_stack(
        [holder, np.roll(holder, -1), np.roll(holder, 1)]
    )


def _echoes(truth: Events, detections: Events, first_event: int) -> _Echoes:
    last = np.maximum(np.searchsorted(truth.frame, detections.frame, "right") - 1, 0)
    around = np.clip(last + np.arange(-1, 3)[:, None], 0, len(truth) - 1)
    distance = np.abs(truth.frame[around] - detections.frame)
    is_own = truth.player[around] == detections.player
    is_right = is_own & (truth.action[around] == detections.action)
    cost = np.where(distance <= TOLERANCE_FRAMES, distance - 20 * is_own - 20 * is_right, 99)
    event = np.where(cost.min(axis=0) < 99, around[cost.argmin(axis=0), np.arange(len(last))], last)

    possession, parts = _possessions(truth)
    plays = parts[possession[event]] == detections.player[:, None]
    part = np.where(plays.any(axis=1), plays.argmax(axis=1), _BYSTANDER)
    is_rival = (detections.player ^ truth.player[event]) & 1
    met: dict[tuple[int, int], dict[int, int]] = {}
    for index in np.flatnonzero(part == _BYSTANDER):
        others = met.setdefault((possession[event[index]], is_rival[index]), {})
        part[index] += others.setdefault(detections.player[index], len(others)) % _BYSTANDERS
    offset = detections.frame - truth.frame[event]
    echoes = _Echoes(
        event + first_event, offset, part, is_rival, detections.action, detections.score
    )
    return echoes[np.argsort(event, kind="stable")]


def _cast(truth: Events, event: Ints, echo: _Echoes, random: np.random.Generator) -> Ints:
    """A player for each part. Bystanders are mostly those who play near the actor elsewhere."""
    possession, parts = _possessions(truth)
    names, index = np.unique(np.append(parts[:, _ACTOR], [0, 1]), return_inverse=True)
    holder = index[:-2]
    near = np.full((len(names), len(names)), 0.3)
    for step in (1, 2):
        np.add.at(near, (holder[step:], holder[:-step]), 1 / step)
    liking = np.log(near + near.T)[holder] + random.gumbel(size=(len(holder), len(names)))
    liking -= 50 * (parts[..., None] == names).any(axis=1)
    own = possession[event]
    is_wrong_team = (names ^ parts[own, :1]) & 1 != echo.is_rival[:, None]
    ranked = np.argsort(100 * is_wrong_team - liking[own], axis=1)
    bystander = names[
        ranked[np.arange(len(own)), np.clip(echo.part - _BYSTANDER, 0, len(names) - 1)]
    ]
    named = parts[own, np.minimum(echo.part, _LAST)]
    fits = (echo.part < _BYSTANDER) & ((named ^ parts[own, _ACTOR]) & 1 == echo.is_rival)
    return np.where(fits, named, bystander)
