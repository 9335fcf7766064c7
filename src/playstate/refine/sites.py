"""Where an event may have been, and what the detections say of each such site.

A site is a player at a frame: where they were detected, or shortly before or after, where the
event that the detector missed would be.
"""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Bools, Floats
from playstate.core.game import ACTIONS
from playstate.core.lattice import pairs_in_ranges
from playstate.core.rules import PASS
from playstate.refine.detector import SAME_TOUCH_FRAMES, strength
from playstate.refine.events import Events, Moments, by_player, relation, strongest_within

_IMPLIED_FRAMES = np.array([12, 21, 30, 39, 48, 58, 68, 80, 92])
_CLEAR_FRAMES = 5
# Detections around a site are shared out between the two nearest of these offsets.
_KNOTS = np.array([5, 12, 21, 32, 46, 66, 100, 160])
_KNOTS = np.concatenate([-_KNOTS[::-1], [0], _KNOTS])
_PLACE = np.interp(np.arange(_KNOTS[0], _KNOTS[-1] + 1), _KNOTS, np.arange(len(_KNOTS)) * 0.9999)
_GROUPS = 3  # drives, passes and the rest
_SURE = 0.42  # a strength


@dataclass(frozen=True, eq=False)
class Sites(Moments):
    """In order of time."""

    is_detected: Bools


def find_sites(detections: Events) -> Sites:
    """Halfway to a player's next touch, that one's sites take over."""
    # One player's detections of several classes at once are one touch.
    touches = detections[
        strongest_within(by_player(detections), strength(detections), SAME_TOUCH_FRAMES)
    ]
    clock = by_player(touches)
    gaps = np.diff(clock, prepend=-(2**62), append=2**62)
    frames, players = [touches.frame], [touches.player]
    for side, room in ((-1, gaps[:-1]), (1, gaps[1:])):
        fits = room[:, None] >= 2 * _IMPLIED_FRAMES + side * _CLEAR_FRAMES
        touch, step = np.nonzero(fits & (room[:, None] >= _IMPLIED_FRAMES + 2 * _CLEAR_FRAMES))
        frames.append(touches.frame[touch] + side * _IMPLIED_FRAMES[step])
        players.append(touches.player[touch])
    frame, player = np.concatenate(frames), np.concatenate(players)
    sites = Sites(frame, player, np.arange(len(frame)) < len(touches))
    sites = sites[np.lexsort((player, frame))]
    return sites[(detections.frame[0] <= sites.frame) & (sites.frame <= detections.frame[-1])]


def describe(sites: Sites, detections: Events) -> Floats:
    """(sites, features). `detections` are the whole period's, in order."""
    weight = strength(detections).astype(np.float32)
    reach = [sites.frame + _KNOTS[0], sites.frame + _KNOTS[-1] + 1]
    site, near = pairs_in_ranges(*np.searchsorted(detections.frame, reach))
    offset = detections.frame[near] - sites.frame[site]
    who = relation(sites.player[site], detections.player[near])
    action, value = detections.action[near], weight[near]

    place = _PLACE[offset - _KNOTS[0]]
    knot, share = place.astype(int), place % 1
    cell = ((site * 3 + who) * _GROUPS + np.minimum(action, PASS + 1)) * len(_KNOTS) + knot
    around = np.zeros(len(sites) * 3 * _GROUPS * len(_KNOTS), np.float32)
    np.add.at(around, cell, (value * (1 - share)).astype(np.float32))
    np.add.at(around, cell + 1, (value * share).astype(np.float32))

    is_at_once = np.abs(offset) <= SAME_TOUCH_FRAMES + 2
    at_once = np.zeros((len(sites), 3 * len(ACTIONS)), np.float32)
    cell = (site * 3 + who) * len(ACTIONS) + action
    np.maximum.at(at_once.ravel(), cell[is_at_once], value[is_at_once])
    own = at_once[:, : len(ACTIONS)]
    return np.column_stack(
        [
            2 * around.reshape(len(sites), -1),
            2 * at_once,
            own > 0,
            2 * own**3,
            sites.is_detected,
            *_lulls(sites, detections[weight > _SURE]),
            np.full(len(sites), np.isnan(detections.score).mean(), np.float32),
        ]
    )


def _lulls(sites: Sites, sure: Events) -> list[Floats]:
    """How long it is to the nearest sure detection on either side, and whose that is."""
    frame = np.concatenate([[-(2**40)], sure.frame, [2**40]])
    player = np.pad(sure.player, 1, constant_values=-1)
    columns = []
    for index in (
        np.searchsorted(frame, sites.frame - 10) - 1,
        np.searchsorted(frame, sites.frame + 10, "right"),
    ):
        gap = np.abs(frame[index] - sites.frame)
        who = np.where(gap < 2000, relation(sites.player, player[index]), -1)
        columns += [np.log(gap.clip(low, 4 * low) / low) for low in (10, 40, 160, 640)]
        columns += [who == each for each in range(3)]
    return [column.astype(np.float32) for column in columns]
