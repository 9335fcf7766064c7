"""The ball at its own frames. It is never smoothed, as its sharp turns are the touches."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, Ints, length
from playstate.core.game import FASTEST_BALL_MS
from playstate.core.match import Period

VELOCITY_SPAN_S = 0.16
_LONGEST_BRIDGE_S = 0.45
_REACH_M = 2.0
_LEAST_TURN_MS = 1.0


@dataclass(frozen=True, eq=False)
class BallMovement:
    place: Floats  # (times, 3)
    arriving: Floats  # (times, 2) m/s over the moment before; NaN where unseen
    leaving: Floats


def resample_ball(time: Floats, ball: Floats, at: Floats) -> Floats:
    seen = ~np.isnan(ball[:, 0])
    time, ball = time[seen], ball.compress(seen, axis=0)
    if len(time) < 2:
        return np.full((len(at), 3), np.nan, np.float32)
    resampled = np.stack([np.interp(at, time, axis) for axis in ball.T], -1).astype(np.float32)
    after = np.clip(np.searchsorted(time, at), 1, len(time) - 1)
    to_before, to_after = at - time[after - 1], time[after] - at
    is_between = (to_before >= 0) & (to_after >= 0)
    is_bridged = is_between & (to_before + to_after <= _LONGEST_BRIDGE_S)
    resampled[~is_bridged & (np.minimum(abs(to_before), abs(to_after)) > 0.02)] = np.nan
    return resampled


def ball_movement(time: Floats, ball: Floats, at: Floats) -> BallMovement:
    moments = np.concatenate([at - VELOCITY_SPAN_S, at, at + VELOCITY_SPAN_S])
    before, place, after = resample_ball(time, ball, moments).reshape(3, len(at), 3)
    arriving = (place - before)[:, :2] / VELOCITY_SPAN_S
    leaving = (after - place)[:, :2] / VELOCITY_SPAN_S
    # A tracker moves the dead ball to its restart in one jump.
    arriving[length(arriving) > FASTEST_BALL_MS] = 0
    leaving[length(leaving) > FASTEST_BALL_MS] = np.nan
    return BallMovement(place, arriving, leaving)


def time_touches(
    period: Period, times: Floats, columns: Ints, reach_s: float, *, sends: bool
) -> Floats:
    """Moves each rough time to the frame in which the ball turns most, next to that player.

    With `sends` the ball must also leave the player. A time stays if the ball shows no touch.
    """
    if period.ball is None or not len(times):
        return times
    reach = int(np.ceil(reach_s / period.frame_s))
    middle = np.searchsorted(period.time, times)[:, None]
    frames = np.clip(middle + np.arange(-reach, reach + 1), 0, len(period.time) - 1)
    at = period.time[frames]
    ball = ball_movement(period.time, period.ball, at.ravel())
    gap = length(ball.place[:, :2] - period.positions[frames, columns[:, None]].reshape(-1, 2))
    arriving = np.nan_to_num(ball.arriving)
    turn = length(ball.leaving - arriving)
    gain = length(ball.leaving) - length(arriving)
    strength = (turn + 0.5 * gain if sends else turn) / (1 + (gap / _REACH_M) ** 4)
    strength = np.nan_to_num(strength).reshape(at.shape)
    strength *= np.exp(-0.5 * ((at - times[:, None]) / (0.7 * reach_s)) ** 2)
    sharpest = at[np.arange(len(at)), strength.argmax(axis=1)]
    return np.where(strength.max(axis=1) > _LEAST_TURN_MS, sharpest, times)
