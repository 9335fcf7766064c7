"""Lays the loose samples of one period out as frames by players."""

from collections import Counter
from dataclasses import replace

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.core.errors import Refusal
from playstate.core.limits import check_size
from playstate.core.match import Period, Player
from playstate.read import clock
from playstate.read.blocks import blocks, count_each
from playstate.read.tracking.repeats import mend_track
from playstate.read.tracking.samples import RawTracking, Samples

_MOST_CLASHES = 0.01
_FEWEST_FRAMES_FOR_A_RATE = 10


def share_frames(
    raw: RawTracking, number: int, samples: Samples, metres_per_unit: float, dropped: Counter[str]
) -> tuple[Floats, Ints, Samples]:
    """The frames' times, each sample's frame, and the samples.

    Players on timestamps of their own are interpolated onto one clock at their usual rate.
    """
    time, frame = clock.distinct_times(samples.time)
    own_step = _own_step(time, frame, samples.track)
    if len(time) > _FEWEST_FRAMES_FOR_A_RATE and np.isfinite(own_step):
        clock.check_rate(raw.source, number, own_step, raw.in_seconds)
        if np.mean(np.diff(time) < 0.6 * own_step) > 0.2:
            step = 1 / max(round(1 / own_step, 1), 0.1)
            check_size(raw.source, int(np.ptp(time) / step), 0, len(raw.tracks))
            time = np.arange(np.floor(time[0] / step), np.ceil(time[-1] / step) + 1) * step
            samples = interpolate(_mended(samples, metres_per_unit, dropped), time, own_step)
            time, frame = clock.distinct_times(samples.time)
    return time, frame, samples


def _own_step(time: Floats, frame: Ints, track: Ints) -> float:
    """The usual step of the best-seen track."""
    own = np.zeros(len(time), bool)
    own[frame[track == int(count_each(track, int(track.max()) + 1).argmax())]] = True
    steps = np.diff(time[own])
    if not len(steps):
        return np.inf
    return float(steps[steps <= 1.5 * np.median(steps)].mean())


def _mended(samples: Samples, metres_per_unit: float, dropped: Counter[str]) -> Samples:
    """Stale positions are told on each track's own timestamps, as interpolating blurs them."""
    samples = _track_by_track(samples)
    xy = np.column_stack([samples.x, samples.y]).astype(np.float32, copy=False)
    edges = np.flatnonzero(np.diff(samples.track)) + 1
    for time, own in zip(np.split(samples.time, edges), np.split(xy, edges), strict=True):
        if (np.diff(time) > 0).all():
            mend_track(time, own, dropped, metres_per_unit=metres_per_unit)
    return replace(samples, x=xy[:, 0], y=xy[:, 1]).keep(~np.isnan(xy[:, 0]))


def _track_by_track(samples: Samples) -> Samples:
    next_track = np.diff(samples.track)
    if ((next_track > 0) | ((next_track == 0) & (np.diff(samples.time) > 0))).all():
        return samples
    return samples.take(np.lexsort((samples.y, samples.x, samples.time, samples.track)))


def interpolate(samples: Samples, grid: Floats, step_s: float) -> Samples:
    """Each track at those of the `grid` times that lie between two of its samples, or on one."""
    samples = _track_by_track(samples)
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

    blended = {
        name: (start + share * (getattr(second, name) - start)).astype(np.float32)
        for name in ("x", "y", "z", "speed")
        if (start := getattr(first, name)) is not None
    }
    return replace(first, time=time, **blended)


def lay_out(
    source: str,
    number: int,
    time: Floats,
    frame: Ints,
    samples: Samples,
    players: tuple[Player, ...],
    all_boxes: Floats | None,
    dropped: Counter[str],
) -> Period:
    """`samples.track` is a column of `players`."""
    cell = frame * len(players)
    cell += samples.track
    positions, clashing = scatter(len(time) * len(players), cell, (samples.x, samples.y))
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
    if samples.box is not None and all_boxes is not None:
        on_screen = np.flatnonzero(samples.box >= 0)
        sides = tuple(all_boxes[samples.box[on_screen]].T)
        boxes = scatter(len(positions), cell[on_screen], sides)[0].reshape(len(time), -1, 4)
    speed = None
    if samples.speed is not None:
        speed = scatter(len(positions), cell, (samples.speed,))[0].reshape(len(time), -1)
    return Period(number, time, positions.reshape(len(time), -1, 2), boxes=boxes, speed=speed)


def scatter(size: int, cell: Ints, values: tuple[Floats, ...]) -> tuple[Floats, Ints]:
    """Puts values in their cells. Cells that are given two values are left empty, and listed."""
    laid = np.full((size, len(values)), np.nan, np.float32)
    # A row is written as one item, so that shuffled rows miss the cache once each.
    row = np.dtype((np.void, laid.strides[0]))
    for block in blocks(len(cell)):
        rows = np.stack([value[block] for value in values], axis=1, dtype=np.float32)
        laid.view(row)[:, 0][cell[block]] = rows.view(row)[:, 0]
    if size - np.count_nonzero(np.isnan(laid[:, 0])) == len(cell):
        return laid, cell[:0]
    differs = np.zeros(len(cell), bool)
    for axis, value in enumerate(values[:2]):
        differs |= laid[:, axis][cell] != value
    clashing = np.unique(cell[differs])
    laid[clashing] = np.nan
    return laid, clashing


def each_second(period: Period) -> tuple[Floats, Floats]:
    """The times and positions of the first frame in each second."""
    first = np.diff(np.floor(period.time + 1e-4), prepend=-np.inf) > 0
    return period.time[first], period.positions[first]
