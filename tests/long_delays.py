"""Lengthens a real stoppage with scripted movement, of kinds that the real training data lacks."""

from dataclasses import replace

import numpy as np

RATE_HZ = 25


def there_and_back(time, start, goal, speed_ms, leave_s=0.0):
    """From `start` to `goal` and, as the time runs out, back at a jog."""
    distance = np.linalg.norm(goal - start)
    gone = np.minimum(speed_ms * (time - leave_s), 2.5 * (time[-1] - 2 - time)).clip(0, distance)
    smooth = np.convolve(np.pad(gone, 25, "edge"), np.hanning(51) / 25, "valid")
    return start + np.outer(smooth / distance, goal - start)


def milling_about(time, places, rng):
    waves = np.sin(time[:, None, None] * rng.uniform(0.05, 0.3, places.shape) + rng.uniform(0, 6))
    fade = np.clip(np.minimum(time, time[-1] - time) / 8, 0, 1)[:, None, None]
    return places + 2.5 * waves * fade


def gather(positions, time, columns, spot, speed_ms, rng):
    for column in columns:
        start, goal = positions[0, column].copy(), spot + rng.normal(0, 1.5, 2)
        path = there_and_back(time, start, goal, speed_ms, rng.uniform(0, 3))
        positions[:, column] = path + 0.3 * (positions[:, column] - start)


def injury(positions, time, rng):
    positions[:, 3] = positions[0, 3]
    gather(positions, time, [1, 2, 14, 15], positions[0, 3], 1.6, rng)
    gather(positions, time, [4, 5, 8, 12, 16, 17], np.array([0, -33]), 1.8, rng)


def substitution(positions, time, rng):
    gather(positions, time, [4, 15], np.array([0, -35]), 3.2, rng)


def video_review(positions, time, rng):
    gather(positions, time, [1, 2, 3, 13, 14, 15], positions[0].mean(axis=0), 1.4, rng)
    positions[:, 8, 0] += 6 * np.sin(time * np.pi * 20 / time[-1])  # keeps warm


def celebration(positions, time, rng):
    gather(positions, time, [11, 12, 13, 14, 15, 16, 17, 18], np.array([-48, 30]), 6, rng)


DELAYS = {injury: 200, substitution: 45, video_review: 180, celebration: 70}


def with_delay(match, at_s, script):
    (period,) = match.periods
    time = np.arange(DELAYS[script] * RATE_HZ) / RATE_HZ
    cut, rng = np.searchsorted(period.time, at_s), np.random.default_rng(0)
    scripted = milling_about(time, period.positions[cut], rng)
    script(scripted, time, rng)
    positions = np.insert(period.positions, cut, scripted, axis=0)
    clock = period.time[0] + np.arange(len(positions)) / RATE_HZ
    return replace(match, periods=(replace(period, time=clock, positions=positions, ball=None),))
