"""What other tracking systems, and then our own smoothing, would make of the same movement."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Bools, Floats
from playstate.motion import RATE_HZ
from playstate.motion.smoothing import smoothing_width_s

_LEAST_BLUR_S = 0.1
_LEAST_COVER = 0.7
_WANDER_S = 15.0


@dataclass(frozen=True)
class Tracker:
    blur_s: float  # the Gaussian of the provider and of `motion`, together
    jitter_m: float  # of each fix
    wander_m: float  # the slow error of a satellite fix
    frames_per_fix: int = 1  # straight lines join the fixes

    @property
    def reach(self) -> int:
        """How many frames either side of a moment bear on it."""
        return int(3 * self.blur_s * RATE_HZ) + self.frames_per_fix + 2

    def record(
        self, tracks: Floats, own_time: Floats, time: Floats, rng: np.random.Generator
    ) -> Floats:
        """(frames, 3, players, 2), position and its two derivatives, from `own_time` to `time`."""
        players = tracks.shape[2]
        spread = self.jitter_m * rng.lognormal(0, 0.3, (players, 1)) * rng.uniform(0.7, 1.3, 2)
        errors = spread.astype(np.float32) * rng.standard_normal(tracks[:, 0].shape, np.float32)
        if self.frames_per_fix > 1:
            tracks = _with_derivatives(_joined(tracks[:, 0] + errors, self.frames_per_fix, rng))
        else:
            tracks = tracks + _with_derivatives(errors)
        tracks = _blurred(tracks, own_time, time, self.blur_s)
        wander = self.wander_m * rng.standard_normal((2, players, 2))
        turn = ((time - time[0]) / _WANDER_S)[:, None, None]
        tracks[:, 0] += wander[0] * np.cos(turn) + wander[1] * np.sin(turn)
        return tracks


def random_tracker(coarse_share: float, rng: np.random.Generator) -> Tracker:
    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    wander_m = rng.choice([0.05, 0.2, 0.5])
    kind = rng.choice(["smooth", "jittery", "slow"]) if rng.random() < coarse_share else "usual"
    if kind == "smooth":
        return Tracker(rng.uniform(0.45, 1.25), between(0.002, 0.03), wander_m)
    if kind == "jittery":
        jitter_m, frame_s = between(0.08, 0.5), rng.choice([0.04, 0.1, 0.2, 0.28])
        on_the_grid_m = jitter_m * np.sqrt(frame_s * RATE_HZ)
        return Tracker(smoothing_width_s(jitter_m, frame_s), on_the_grid_m, wander_m)
    if kind == "slow":
        # Lines that a provider drew between fixes can pass for a clean track, and stay sharp.
        blur_s = rng.uniform(0.15, 0.8)
        frames_per_fix = rng.choice([2, 3, 5, 10], p=[0.15, 0.15, 0.62, 0.08])
        return Tracker(blur_s, between(0.02, 0.5) * blur_s, 3 * wander_m, frames_per_fix)
    return Tracker(max(_LEAST_BLUR_S, rng.uniform(-0.15, 0.45)), between(0.002, 0.06), wander_m)


def filled_in(tracks: Floats, lost: Bools, step_s: float) -> Floats:
    """(frames, 3, players, 2), with straight lines through the frames in which each was `lost`."""
    frames, players = np.arange(len(tracks))[:, None], np.arange(tracks.shape[2])
    last = len(tracks) - 1
    before = np.maximum.accumulate(np.where(lost, 0, frames))
    after = np.minimum.accumulate(np.where(lost, last, frames)[::-1])[::-1]
    start, end = tracks[before, 0, players], tracks[after, 0, players]
    step = (end - start) / np.maximum(after - before, 1)[..., None]
    line = np.stack([start + step * (frames - before)[..., None], step / step_s, 0 * step], axis=1)
    return np.where(lost[:, None, :, None], line.astype(np.float32), tracks)


def _joined(places: Floats, frames_per_fix: int, rng: np.random.Generator) -> Floats:
    """Each player's unit keeps its own beat, or all keep the same."""
    frames, players = np.arange(len(places))[:, None], np.arange(places.shape[1])
    beat = rng.integers(frames_per_fix, size=rng.choice([1, len(players)]))
    since = (frames + beat) % frames_per_fix
    before, after = (
        places[(frames - since + shift).clip(0, len(places) - 1), players]
        for shift in (0, frames_per_fix)
    )
    return before + (after - before) * (since / frames_per_fix).astype(np.float32)[..., None]


def _with_derivatives(places: Floats) -> Floats:
    padded = np.concatenate([places[:1], places, places[-1:]])
    velocity = (padded[2:] - padded[:-2]) * (RATE_HZ / 2)
    acceleration = (padded[2:] - 2 * places + padded[:-2]) * RATE_HZ**2
    acceleration[[0, -1]] = 0
    return np.stack([places, velocity, acceleration], axis=1)


def _blurred(tracks: Floats, own_time: Floats, time: Floats, width_s: float) -> Floats:
    offset = np.minimum(abs(time[:, None] - own_time).astype(np.float32) / np.float32(width_s), 8)
    weights = np.exp(-0.5 * offset**2) / np.float32(width_s * RATE_HZ * np.sqrt(2 * np.pi))
    is_seen = ~np.isnan(tracks[:, 2, :, 0])
    cover = weights @ is_seen.astype(np.float32)
    sums = weights @ np.where(is_seen[:, None, :, None], tracks, 0).reshape(len(tracks), -1)
    cover = np.where(cover > _LEAST_COVER, cover, np.nan)
    return sums.reshape(len(time), *tracks.shape[1:]) / cover[:, None, :, None]
