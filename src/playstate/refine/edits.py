"""Says which detection each event came from, and what was done to it."""

import numpy as np

from playstate.core.arrays import Bools, Ints
from playstate.read.labels.footpass import TOLERANCE_FRAMES
from playstate.refine.detector import SAME_TOUCH_FRAMES
from playstate.refine.events import (
    Events,
    by_player_and_action,
    match_up,
    pairs_within,
    strongest_within,
)

EDITS = ("kept", "retimed", "relabelled", "reassigned", "inserted")
KEPT, RETIMED, RELABELLED, REASSIGNED, INSERTED = range(len(EDITS))
NO_SOURCE = -1


def trace(events: Events, is_best: Bools, written: Events, on_time: Events) -> tuple[Ints, Ints]:
    """Each event's edit and detection. The detections are given with and without their delay."""
    event, source = pairs_within(events.frame, on_time.frame, 2 * TOLERANCE_FRAMES)
    # A repeat of a detection is no source of a second event.
    score = np.nan_to_num(written.score)
    is_used = np.isin(
        source, strongest_within(by_player_and_action(written), score, SAME_TOUCH_FRAMES)
    )
    event, source = event[is_used], source[is_used]
    distance = np.abs(events.frame[event] - on_time.frame[source])
    same_player = events.player[event] == written.player[source]
    same_action = events.action[event] == written.action[source]
    is_near = distance <= TOLERANCE_FRAMES
    kind = np.select(
        [same_player & same_action, is_near & same_player, is_near & same_action],
        [KEPT, RELABELLED, REASSIGNED],
        INSERTED,
    )
    # The play-by-play comes first among equals, and then the detection with the higher score.
    cost = 1000 * kind + 100 * ~is_best[event] + distance
    order = np.argsort(-score[source], kind="stable")
    order = order[kind[order] != INSERTED]
    event, source = match_up(event[order], source[order], cost[order])

    edits, sources = np.full(len(events), INSERTED), np.full(len(events), NO_SOURCE)
    sources[event] = source
    edits[event] = np.select(
        [
            events.player[event] != written.player[source],
            events.action[event] != written.action[source],
            np.abs(events.frame[event] - written.frame[source]) > SAME_TOUCH_FRAMES,
        ],
        [REASSIGNED, RELABELLED, RETIMED],
        KEPT,
    )
    return edits, sources
