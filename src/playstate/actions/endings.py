"""What the next restart says of a spell's last touch: whose it was and, for a goal, where.

The shares are those of Wyscout's matches, with room for a restart that was misjudged.
"""

from dataclasses import replace

import numpy as np

from playstate.actions.evidence import LAST, NEXT, RECEIVES, RELEASES, keep_up
from playstate.actions.geometry import distance_to_goal
from playstate.actions.spells import Spell
from playstate.core.arrays import Bools, Floats, Ints, length
from playstate.models.pieces import UNLIKELY
from playstate.motion import RATE_HZ, Motion

# A goal's stoppage may be found this much before the shot, or this much after it.
EARLY_FRAMES = 1 * RATE_HZ
LATE_FRAMES = 11 * RATE_HZ
SHOT_FRAMES = 2 * RATE_HZ  # after this the ball is in the net, and what follows is celebration

# The log-odds that the last touch was by the team that restarts play.
_BY_RESTARTERS = {
    "kick_off": -4.0,
    "goal_kick": -2.2,
    "throw_in": -1.6,
    "corner": -1.6,
    "free_kick": 1.0,
    "penalty": 2.0,
}
# Half of all goals are scored within 12 m, and nine in ten within 24 m. Few come from the side.
_CLOSE_RANGE_M, _FALL_M, _SIDEWAYS = 10.0, 5.0, 1.4
_ANGLE_M, _NARROW_FALL_M = 4.0, 2.5  # fewer still come from under 45° to the nearer post
_WORST_PLACE, _UNSEEN_SCORER = -9.0, -4.0
_FREE_KICK_RANGE_M = 33.0
_REACH_M, _LEAST_TURN_MS = 2.5, 3.0
_SHOT_MS, _LATE_PER_S = 25.0, 3.0
_BESIDE_BALL_LOGIT, _GLANCING_LOGIT, _NEAR_GOAL_LOGIT = -1.5, -2.5, -3.5


def ends_in_goal(spell: Spell) -> bool:
    return spell.closed_by is not None and spell.closed_by.restart == "kick_off"


def with_room_for_goals(spells: list[Spell], frames: int) -> list[Spell]:
    """Each spell that ends in a goal runs on a little, in case that hides the shot."""
    limits = [spell.first for spell in spells[1:]] + [frames]
    return [
        replace(spell, stop=min(spell.stop + EARLY_FRAMES, limit)) if ends_in_goal(spell) else spell
        for spell, limit in zip(spells, limits, strict=True)
    ]


def with_finishes(evidence: Floats, motion: Motion, spells: list[Spell]) -> Floats:
    """A first-time finish hardly shows, so before a goal any attacker in place may have had one."""
    if not (goals := [spell for spell in spells if ends_in_goal(spell)]):
        return evidence
    evidence = evidence.copy()
    for spell in goals:
        frames = slice(max(spell.stop - EARLY_FRAMES - 2 * SHOT_FRAMES, spell.first), spell.stop)
        place = motion.position[frames]
        may_score = _place_fit(place * motion.attack[:, None], motion) > -2
        least = np.full(place.shape[:2], _NEAR_GOAL_LOGIT)
        if motion.ball is not None:
            gap = length(place - motion.ball[frames, None, :2])
            is_beside = may_score & (gap < _REACH_M)
            least[is_beside] = _BESIDE_BALL_LOGIT
            least[is_beside & _flies_on(motion.ball, frames)[:, None]] = _GLANCING_LOGIT
            may_score &= ~(gap > 2 * _REACH_M)
            for column in np.flatnonzero(is_beside.any(axis=0)).tolist():
                touch = frames.start + np.flatnonzero(is_beside[:, column])[-1]
                keep_up(evidence[max(touch - SHOT_FRAMES, 0) : touch, :, NEXT], column, -1)
                keep_up(evidence[touch : spell.stop, :, LAST], column, -1)
        for channel in (RECEIVES, RELEASES):
            logits = evidence[frames, :-1, channel]
            # What a person has ruled out stays so.
            np.maximum(logits, least, out=logits, where=may_score & (logits > UNLIKELY))
    return evidence


def _flies_on(ball: Floats, frames: slice) -> Bools:
    """Where the ball is seen to keep its course."""
    at = np.arange(frames.start, frames.stop)
    before, now, after = (ball[(at + shift).clip(0, len(ball) - 1)] for shift in (-1, 0, 1))
    return length(before - 2 * now + after) * RATE_HZ < _LEAST_TURN_MS


def ending_fit(motion: Motion, spell: Spell, frame: Ints, column: Ints) -> Floats:
    """The logarithm of how well each release suits the restart after it: 0 at best."""
    fit, stoppage = np.zeros(len(frame)), spell.closed_by
    if stoppage is None:
        return fit
    is_seen = column < len(motion.team)
    if stoppage.restart in _BY_RESTARTERS:
        way = _sides(motion, stoppage.team)[column]
        fit = np.minimum(way * _BY_RESTARTERS[stoppage.restart], 0.0)
    frame, column = frame[is_seen], column[is_seen]
    if ends_in_goal(spell):
        place = motion.position[frame, column] * motion.attack[column, None]
        is_direct = (frame == spell.first) & (spell.opened_by is not None)
        metres = np.nan_to_num(distance_to_goal(place, motion.pitch))
        is_direct &= metres < _FREE_KICK_RANGE_M
        late_s = motion.time[frame] + np.minimum(metres / _SHOT_MS, 1) - stoppage.start
        fit[is_seen] -= _LATE_PER_S * late_s.clip(0)
        fit[is_seen] += np.where(is_direct, 0, _place_fit(place, motion))
        fit[~is_seen] = _UNSEEN_SCORER
    return fit


def _sides(motion: Motion, restarters: int | None) -> Floats:
    """For each player, and then an unseen one: 1 if their side restarts, -1 if not, 0 if unknown.

    If one team is tracked alone, an unseen player and a restart with no team are its rival's.
    """
    is_alone = len(set(motion.team)) == 1
    if restarters is None and not is_alone:
        return np.zeros(len(motion.team) + 1)
    tracked = np.where(motion.team == restarters, 1.0, -1.0)
    return np.append(tracked, -tracked[0] * is_alone)


def _place_fit(place: Floats, motion: Motion) -> Floats:
    metres = length((place - (motion.pitch.length / 2, 0)) * (1, _SIDEWAYS))
    narrow = (abs(place[..., 1]) - (motion.pitch.length / 2 - place[..., 0]) - _ANGLE_M).clip(0)
    fit = np.minimum((_CLOSE_RANGE_M - metres) / _FALL_M, 0) - narrow / _NARROW_FALL_M
    return np.fmax(fit, _WORST_PLACE)
