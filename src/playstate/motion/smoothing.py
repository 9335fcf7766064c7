"""Puts a track on an even grid of times, with its velocity and acceleration."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playstate.core.arrays import Floats, runs
from playstate.motion.glitches import estimate_jitter, find_breaks, find_glides, find_jumps

# The Gaussian is as narrow as the jitter allows, since sharp turns are what give a touch away.
_WIDTH_RANGE_S = (0.2, 0.8)
_VELOCITY_NOISE_MS = 0.08


@dataclass(frozen=True, eq=False)
class SmoothTrack:
    derivatives: Floats  # (3, frames, 2): position, velocity and acceleration
    glitches: int


def smooth_track(time: Floats, xy: Floats, grid: Floats, rate_hz: int) -> SmoothTrack:
    """Each unbroken run is smoothed alone, so nothing leaks across a gap or a glitch."""
    derivatives = np.full((3, len(grid), 2), np.nan, np.float32)
    seen = ~np.isnan(xy[:, 0] + xy[:, 1])
    if seen.sum() < 3:
        return SmoothTrack(derivatives, 0)
    time, xy = time[seen], xy.compress(seen, axis=0)
    frame_s = float(np.median(np.diff(time[:2000])))
    jitter_m = estimate_jitter(time, xy)
    jumps = find_jumps(time, xy, jitter_m)
    time, xy = time[~jumps], xy.compress(~jumps, axis=0)

    fine_per_frame = int(np.ceil(np.clip(1 / frame_s, 10, 50) / rate_hz - 0.01))
    kernels = _kernels(_width_s(jitter_m, frame_s), rate_hz * fine_per_frame)
    for first, last in runs(~find_breaks(time, xy, jitter_m, frame_s)):
        begin, end = np.searchsorted(grid, [time[first] - 1e-3, time[last] + 1e-3])
        if end - begin > 1:
            fine = np.linspace(grid[begin], grid[end - 1], (end - begin - 1) * fine_per_frame + 1)
            for axis in range(2):
                values = np.interp(fine, time[first : last + 1], xy[first : last + 1, axis])
                derivatives[:, begin:end, axis] = _filter(values, kernels, fine_per_frame)

    glides = find_glides(derivatives[1])
    derivatives[:, glides] = np.nan
    return SmoothTrack(derivatives, len(runs(jumps)) + len(runs(glides)))


def _width_s(jitter_m: float, frame_s: float) -> float:
    """White noise leaves a velocity variance of jitter² · frame / (4 √π · width³)."""
    cubed = jitter_m**2 * frame_s / (4 * np.sqrt(np.pi) * _VELOCITY_NOISE_MS**2)
    return float(np.clip(np.cbrt(cubed), *_WIDTH_RANGE_S))


def _kernels(width_s: float, rate_hz: int) -> Floats:
    """A Gaussian and its two derivatives as columns, each exact for the motion it measures."""
    reach = int(np.ceil(3 * width_s * rate_hz))
    offset = np.arange(-reach, reach + 1) / rate_hz
    weight = np.exp(-0.5 * (offset / width_s) ** 2)
    weight /= weight.sum()
    slope = weight * offset
    bend = weight * (offset**2 - weight @ offset**2)
    columns = [weight, slope / (slope @ offset), 2 * bend / (bend @ offset**2)]
    return np.stack(columns, axis=1).astype(np.float32)


def _filter(values: Floats, kernels: Floats, stride: int) -> Floats:
    # An odd reflection carries the run straight on, so that it does not slow down at its ends.
    padded = np.pad(values.astype(np.float32), len(kernels) // 2, "reflect", reflect_type="odd")
    windows = np.ascontiguousarray(sliding_window_view(padded, len(kernels))[::stride])
    return (windows @ kernels).T
