"""What a ball track says of whether the ball is dead."""

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, length, nearest, runs
from playstate.core.game import RESTARTS
from playstate.motion import Motion

_MISSING, _OUTSIDE, _STILL, _SLOW, _FAST = range(5)
# How a ball track tends to look when dead and in play, until the match itself shows otherwise.
# Trackers lose the ball in play too, so a missing ball starts by saying nothing.
_USUAL_STATES = np.array([[0.2, 0.2, 0.35, 0.2, 0.05], [0.2, 0.01, 0.02, 0.27, 0.5]])
_USUAL_STATES_WORTH_S = 30.0
_MOST_BALL_LOGIT = 3.0
_OVER_THE_LINE_M = 0.5
# A camera puts a high ball beyond the far lines, so it must also be slow or low.
_PLAINLY_OUT_M, _PLAINLY_OUT_S, _ROLLING_MS, _LOW_M = 2.0, 0.8, 3.0, 0.6
_LOST_S = 4.0  # behind the boards, say
# A tracker may take a spare ball for the match's. Then it is somewhere else a moment earlier.
_LEAVING_MS = 35.0
_SAME_MOMENT_S = 1.0
_WHISTLED_FIRST = 0.01
# A track may stop or vanish a little short of the line.
_LONGEST_ROLL_S, _LEAST_ROLL_MS, _AT_LINE_M = 5.0, 1.0, 1.5


def ball_logits(motion: Motion, stride: int, dead: Floats, known: Bools) -> Floats:
    """Providers drop, freeze or follow a dead ball, so each match shows what each state means.

    `dead` is the probability from the players alone, in every `stride`th frame.
    """
    states = _states(motion)[::stride]
    sure = (dead > 0.9, dead < 0.1)
    frames = np.array([np.bincount(states[each & known], minlength=5) for each in sure])
    seconds = frames * stride / motion.rate_hz + _USUAL_STATES_WORTH_S * _USUAL_STATES
    when_dead, in_play = np.log(seconds / seconds.sum(axis=1, keepdims=True))
    return np.clip(when_dead - in_play, -_MOST_BALL_LOGIT, _MOST_BALL_LOGIT)[states]


def plainly_out(motion: Motion) -> Floats:
    """Rows of (start, end): the ball is seen to cross a line, and then lies well beyond it."""
    speed, beyond = _speed_and_beyond(motion)
    assert motion.ball is not None
    lies = (beyond > _PLAINLY_OUT_M) & ((speed < _ROLLING_MS) | (motion.ball[:, 2] < _LOW_M))
    is_out = beyond > 0
    for first, stop in runs(np.isnan(beyond)):
        if first > 0 and stop < len(is_out) and stop - first <= _LOST_S * motion.rate_hz:
            is_out[first:stop] = is_out[first - 1] & is_out[stop]
    spans = [
        (first, stop - 1)
        for first, stop in runs(is_out)
        if lies[first:stop].sum() >= _PLAINLY_OUT_S * motion.rate_hz
        and (first == 0 or speed[first - 1] < _LEAVING_MS)
    ]
    return motion.time[np.array(spans, int).reshape(-1, 2)]


def reaches_line(motion: Motion, stopped: float, latest: float) -> float:
    """When a ball that is still rolling as the players stop gets to a line; otherwise `stopped`."""
    first, stop = np.searchsorted(motion.time, [stopped, min(stopped + _LONGEST_ROLL_S, latest)])
    speed, beyond = _speed_and_beyond(motion, slice(first, stop))
    ended = np.flatnonzero(~((speed > _LEAST_ROLL_MS) & (beyond < 0)))
    is_at_line = len(ended) and ended[0] > 0 and beyond[ended[0]] > -_AT_LINE_M
    return float(motion.time[first + ended[0]]) if is_at_line else stopped


def line_odds(motion: Motion, out: Floats, stopped: float) -> Floats:
    """(restarts,): the line that the ball crossed as play stopped decides what can follow."""
    crossed = out[abs(out[:, 0] - stopped) < _SAME_MOMENT_S, 0]
    if not len(crossed):
        return np.ones(len(RESTARTS))
    assert motion.ball is not None
    is_wide = abs(motion.ball[nearest(motion.time, crossed[0]), 1]) > motion.pitch.width / 2
    follows = ("throw_in",) if is_wide else ("goal_kick", "corner", "kick_off")
    return np.where(np.isin(RESTARTS, follows), 1, _WHISTLED_FIRST)


def _speed_and_beyond(motion: Motion, frames: slice = slice(None)) -> tuple[Floats, Floats]:
    """The speed up to the next frame, and the metres beyond the nearest line."""
    assert motion.ball is not None
    place = motion.ball[frames, :2]
    speed = length(np.diff(place, axis=0, append=place[-1:])) * motion.rate_hz
    beyond = abs(place) - np.array([motion.pitch.length, motion.pitch.width]) / 2
    return speed, beyond.max(axis=1)


def _states(motion: Motion) -> Ints:
    speed, beyond = _speed_and_beyond(motion)
    states = {
        _MISSING: np.isnan(beyond),
        _OUTSIDE: beyond > _OVER_THE_LINE_M,
        _STILL: speed < 0.3,
        _FAST: speed > 4,
    }
    return np.select(list(states.values()), list(states), _SLOW)
