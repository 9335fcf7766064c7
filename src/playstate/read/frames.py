"""Lays the loose samples of one period out as frames by players."""

from collections import Counter
from dataclasses import replace

import numpy as np

from playstate.arrays import Bools, Floats, Ints, nearest
from playstate.errors import Refusal
from playstate.match import Period, Player
from playstate.read import clock
from playstate.read.samples import Samples

_MOST_CLASHES = 0.01
_FEWEST_FRAMES_FOR_A_RATE = 10


def share_frames(source: str, number: int, samples: Samples) -> tuple[Floats, Ints, Samples]:
    """The frames' times, each sample's frame, and the samples.

    Players on timestamps of their own are interpolated onto one clock at their usual rate.
    """
    time, frame = clock.distinct_times(samples.time)
    own_step = _own_step(time, frame, samples.track)
    if len(time) > _FEWEST_FRAMES_FOR_A_RATE and np.isfinite(own_step):
        clock.check_rate(source, number, own_step)
        if np.mean(np.diff(time) < 0.6 * own_step) > 0.2:
            step = 1 / round(1 / own_step, 1)
            time = np.arange(np.floor(time[0] / step), np.ceil(time[-1] / step) + 1) * step
            samples = _interpolate(samples, time, own_step)
            time, frame = clock.distinct_times(samples.time)
    return time, frame, samples


def _own_step(time: Floats, frame: Ints, track: Ints) -> float:
    """The usual step of the best-seen track."""
    own = np.zeros(len(time), bool)
    own[frame[track == np.bincount(track).argmax()]] = True
    steps = np.diff(time[own])
    if not len(steps):
        return np.inf
    return float(steps[steps <= 1.5 * np.median(steps)].mean())


def _interpolate(samples: Samples, grid: Floats, step_s: float) -> Samples:
    """Each track at those of the `grid` times that lie between two of its samples, or on one."""
    samples = samples.take(np.lexsort((samples.y, samples.x, samples.time, samples.track)))
    before, after, times = [], [], []
    for rows in np.split(np.arange(len(samples)), np.flatnonzero(np.diff(samples.track)) + 1):
        own = samples.time[rows]
        reach = max(2.5 * step_s, 1.5 * min(clock.usual_step(own), 0.5))
        at = grid[slice(*np.searchsorted(grid, [own[0] - 5e-4, own[-1] + 5e-4]))]
        left = np.searchsorted(own, at + 5e-4).clip(1) - 1
        right = np.where(at - own[left] <= 5e-4, left, (left + 1).clip(max=len(own) - 1))
        close = own[right] - own[left] <= reach
        before.append(rows[left[close]])
        after.append(rows[right[close]])
        times.append(at[close])
    first, second = samples.take(np.concatenate(before)), samples.take(np.concatenate(after))
    time = np.concatenate(times)
    share = ((time - first.time) / np.maximum(second.time - first.time, 1e-9)).clip(0, 1)

    def blend(start: Floats, end: Floats) -> Floats:
        return (start + share * (end - start)).astype(np.float32)

    z = None if first.z is None or second.z is None else blend(first.z, second.z)
    return replace(first, time=time, x=blend(first.x, second.x), y=blend(first.y, second.y), z=z)


def lay_out(
    source: str,
    number: int,
    time: Floats,
    frame: Ints,
    samples: Samples,
    players: tuple[Player, ...],
    dropped: Counter[str],
) -> Period:
    """`samples.track` is a column of `players`."""
    cell = frame * np.int64(len(players)) + samples.track
    positions, clashing = _scatter(len(time) * len(players), cell, (samples.x, samples.y))
    if len(clashing) > max(_MOST_CLASHES * len(cell), 3):
        player = players[clashing[0] % len(players)]
        raise Refusal(
            source,
            f"player {player.id} of {player.team} is in two places at"
            f" {time[clashing[0] // len(players)]:g} s of period {number}"
            f" ({len(clashing):,} such cases)",
            "Give each player one id within the team, and one row per frame; times may need"
            " more decimals",
        )
    dropped["conflicting_positions"] += len(clashing)
    boxes = None
    if samples.boxes is not None:
        on_screen = np.flatnonzero(~np.isnan(samples.boxes[0]))
        sides = tuple(side[on_screen] for side in samples.boxes)
        boxes = _scatter(len(positions), cell[on_screen], sides)[0].reshape(len(time), -1, 4)
    return Period(number, time, positions.reshape(len(time), -1, 2), boxes=boxes)


def _scatter(size: int, cell: Ints, values: tuple[Floats, ...]) -> tuple[Floats, Ints]:
    """Puts values in their cells. Cells that are given two values are left empty, and listed."""
    laid = np.full((size, len(values)), np.nan, np.float32)
    for axis, value in enumerate(values):
        laid[:, axis][cell] = value
    if size - np.count_nonzero(np.isnan(laid[:, 0])) == len(cell):
        return laid, cell[:0]
    differs = np.zeros(len(cell), bool)
    for axis, value in enumerate(values[:2]):
        differs |= laid[:, axis][cell] != value
    clashing = np.unique(cell[differs])
    laid[clashing] = np.nan
    return laid, clashing


def ball_track(ball: Samples) -> tuple[Floats, Floats]:
    """The ball's own rising times, and its x, y and z at each."""
    time, frame = clock.distinct_times(ball.time)
    height = np.full(len(ball), np.nan, np.float32) if ball.z is None else ball.z
    return time, _scatter(len(time), frame, (ball.x, ball.y, height))[0]


def add_ball(period: Period, ball_time: Floats, track: Floats) -> Period:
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
        between = _interpolate(ball, period.time, min(clock.usual_step(ball_time), 0.2))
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
    )


def select(period: Period, frames: Bools, columns: Bools) -> Period:
    if frames.all() and columns.all():
        return period
    boxes = None if period.boxes is None else period.boxes[frames][:, columns]
    positions = np.ascontiguousarray(period.positions[frames][:, columns])
    return Period(period.number, period.time[frames], positions, boxes=boxes)
