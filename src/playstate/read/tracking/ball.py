"""Adds the ball to a period that was laid out from the players alone."""

from collections import Counter
from dataclasses import replace

import numpy as np

from playstate.core.arrays import Bools, Floats, nearest
from playstate.core.game import Pitch
from playstate.core.match import Period
from playstate.read import clock
from playstate.read.tracking import strays
from playstate.read.tracking.frames import interpolate, scatter
from playstate.read.tracking.samples import Samples
from playstate.read.tracking.units import Units

_LONGEST_ALONE_S = 900
_HEIGHTS_M = (-2.0, 60.0)


def with_ball(
    period: Period, ball: Samples, start: float, scale: Units, pitch: Pitch, dropped: Counter[str]
) -> Period:
    """`ball` is in the file's units, and on a clock on which the period begins at `start`."""
    ball = ball.keep(ball.period == period.number)
    ball = replace(ball, time=(ball.time - start).round(6))
    timely = _is_timely(ball.time, period.time)
    dropped["stray_ball_positions"] += int(np.count_nonzero(~timely))
    if not timely.any():
        return period
    time, track = _ball_track(ball.keep(timely))
    track[(track[:, 0] == 0) & (track[:, 1] == 0) & (track[:, 2] < 0)] = np.nan
    strays.blank_markers(track, scale.metres_per_unit(pitch)[0])
    scale.convert(track, pitch)
    dropped["stray_ball_positions"] += strays.blank_strays(track[:, :2])
    track[(track[:, 2] < _HEIGHTS_M[0]) | (track[:, 2] > _HEIGHTS_M[1]), 2] = np.nan
    seen = ~np.isnan(track[:, 0])
    return _on_frames(period, time[seen], track[seen]) if seen.any() else period


def _is_timely(time: Floats, frames: Floats) -> Bools:
    """Before and after the players, the ball counts only as far as its track is unbroken."""
    reach = []
    for beyond in (frames[0] - time, time - frames[-1]):
        steps = np.sort(np.r_[0, beyond[(beyond > 0) & (beyond < _LONGEST_ALONE_S)]])
        reach.append(beyond <= steps[np.argmax(np.diff(steps, append=np.inf) > 5)])
    return reach[0] & reach[1]


def _ball_track(ball: Samples) -> tuple[Floats, Floats]:
    """The ball's own rising times, and its x, y and z at each."""
    time, frame = clock.distinct_times(ball.time)
    height = np.full(len(ball), np.nan, np.float32) if ball.z is None else ball.z
    return time, scatter(len(time), frame, (ball.x, ball.y, height))[0]


def _on_frames(period: Period, ball_time: Floats, track: Floats) -> Period:
    """The ball on the players' frames, with frames added only where no player is tracked."""
    closest = nearest(period.time, ball_time)
    apart = np.abs(period.time[closest] - ball_time)
    step_s = period.frame_s
    alone = apart > 0.75 * step_s
    if clock.usual_step(ball_time) < 0.6 * step_s:
        alone &= np.diff(np.floor(ball_time / step_s + 1e-6), prepend=-np.inf) > 0
    shared = apart <= 1e-3
    on_frames = np.full((len(period.time), 3), np.nan, np.float32)
    if (~shared & ~alone).mean() > 0.2:
        same = np.zeros(len(track), int)
        ball = Samples(same, ball_time, same, track[:, 0], track[:, 1], track[:, 2])
        between = interpolate(ball, period.time, min(clock.usual_step(ball_time), 0.2))
        z = np.full(len(between), np.nan) if between.z is None else between.z
        on_frames[nearest(period.time, between.time)] = np.stack([between.x, between.y, z], 1)
    on_frames[closest[shared]] = track[shared]
    if not alone.any():
        return replace(period, ball=on_frames)
    at = np.searchsorted(period.time, ball_time[alone])
    return Period(
        period.number,
        np.insert(period.time, at, ball_time[alone]),
        np.insert(period.positions, at, np.nan, axis=0),
        np.insert(on_frames, at, track[alone], axis=0),
        boxes=None if period.boxes is None else np.insert(period.boxes, at, np.nan, axis=0),
        speed=None if period.speed is None else np.insert(period.speed, at, np.nan, axis=0),
    )
