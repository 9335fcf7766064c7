"""Picks the possible events worth linking, and describes each link between two of them."""

from typing import Any

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, log_softmax, running_total
from playstate.core.game import ACTIONS
from playstate.core.rules import DRIVE, is_challenge
from playstate.refine.detector import strength
from playstate.refine.events import Events, by_player, relation
from playstate.refine.paths import LONGEST_LINK_FRAMES, Paths
from playstate.refine.sites import Sites

_LEAST_CHANCE = 0.008
_MOST_EVENTS = 25_000
# A challenge is often detected a little before the kick that it stops.
_CHALLENGE_DELAY_FRAMES = 3
_CLEAR_FRAMES = 8


def shortlist(logits: Floats) -> Bools:
    """(sites, ACTIONS), from logits whose last column is for no event."""
    odds = log_softmax(logits)[:, :-1]
    most = min(len(logits), _MOST_EVENTS)
    return odds > max(np.log(_LEAST_CHANCE), np.partition(odds, -most - 1, axis=None)[-most - 1])


def possible_events(sites: Sites, listed: Bools) -> tuple[Events, Ints]:
    """In order, with the site of each."""
    site, action = np.nonzero(listed)
    frame = sites.frame[site] + _CHALLENGE_DELAY_FRAMES * is_challenge(action)
    order = np.argsort(frame, kind="stable")
    return Events(frame, sites.player[site], action, np.ones(len(site)))[order], site[order]


def link_inputs(events: Events, site: Ints, paths: Paths, detections: Events) -> dict[str, Any]:
    """What the link network takes, besides the sites' own state."""
    first, second = paths.first, paths.second
    who = relation(events.player[first], events.player[second])
    gap = events.frame[second] - events.frame[first]
    kind = (events.action[first] * len(ACTIONS) + events.action[second]) * 3 + who
    return {
        "site": site,
        "action": events.action,
        "first": first,
        "second": second,
        # An index into the order of play.
        "step": kind * (LONGEST_LINK_FRAMES + 1) + gap,
        "between": np.column_stack(_between(events, paths, detections)).astype(np.float32),
    }


def _between(events: Events, paths: Paths, detections: Events) -> list[Floats]:
    """The drives and other detections inside each link: of either player, and of anybody."""
    weight = strength(detections)
    is_drive = detections.action == DRIVE
    values = np.column_stack([weight * is_drive, weight * ~is_drive])
    order = np.argsort(by_player(detections), kind="stable")
    start = events.frame[paths.first] + _CLEAR_FRAMES
    stop = np.maximum(events.frame[paths.second] - _CLEAR_FRAMES, start)

    def inside(clock: Ints, total: Floats, base: Ints | int) -> Floats:
        return (
            total[np.searchsorted(clock, base + stop)] - total[np.searchsorted(clock, base + start)]
        )

    clock, total = by_player(detections)[order], running_total(values[order])
    base = by_player(events) - events.frame
    return [
        inside(clock, total, base[paths.first]),
        inside(clock, total, base[paths.second]),
        0.5 * inside(detections.frame, running_total(values), 0),
    ]
