"""Roughly where a period lies in a video, from moments compared with all the tracking."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from playstate.core.arrays import Floats, Ints, nearest
from playstate.core.recording import Recording
from playstate.motion import RATE_HZ, Motion
from playstate.video.alignment.snapshots import Snapshots

# The camera may be on either side, and a provider's y may run either way.
FLIPS = np.array([(1, 1), (-1, -1), (1, -1), (-1, 1)])
_MOMENT_S = np.arange(4) * 0.9  # a moment is a few snapshots, as one may fit a wrong time by chance
_MOMENTS_IN_A_PERIOD, _MOST_MOMENTS = 24, 400
_RUN_OFF_M = 5
_SAME_CLOCK_S = 0.7
_MOST_DRIFT = 0.05  # as when 24 frames a second are played at 25


@dataclass(frozen=True, eq=False)
class Alignment:
    recording: Recording
    flip: Ints  # (2,) times a tracked place gives it as the camera has the pitch, and back

    def moved(self, offset_s: float, rate: float) -> "Alignment":
        return replace(self, recording=replace(self.recording, offset_s=offset_s, rate=rate))


def guess_alignment(path: Path, snapshots: Snapshots, motion: Motion) -> Alignment:
    """The likeliest, though the video may not show the period at all."""
    half = np.ceil([snapshots.pitch.length / 2, snapshots.pitch.width / 2]).astype(int) + _RUN_OFF_M
    grid = np.moveaxis(np.mgrid[-half[0] : half[0] + 1, -half[1] : half[1] + 1], 0, -1)
    cells, shortest_s = _cells(motion, half), min(np.ptp(snapshots.time), np.ptp(motion.time))
    starts, best = _starts(snapshots.time, shortest_s / _MOMENTS_IN_A_PERIOD), []
    for start in starts:
        moment = snapshots[np.unique(nearest(snapshots.time, start + _MOMENT_S))]
        moment = moment[moment.time < start + _MOMENT_S[-1] + 1]
        maps = moment.fit(grid.reshape(1, -1, 2).astype(np.float32)).reshape(-1, *grid.shape[:2])
        scores = _scores(maps, np.rint((moment.time - start) * RATE_HZ).astype(int), cells)
        flip, frame = np.unravel_index(scores.argmax(), scores.shape)
        best.append((scores[flip, frame], flip, motion.time[frame]))
    return _agreed(Recording(path, motion.period), starts, *np.transpose(best))


def _cells(motion: Motion, half: Ints) -> Ints:
    """(players, frames): square metres of the grid, and the one after the last for the unseen."""
    x, y = np.moveaxis(np.nan_to_num(motion.position).round().clip(-half, half) + half, -1, 0)
    return np.where(motion.seen, x * (2 * half[1] + 1) + y, np.prod(2 * half + 1)).T.astype(
        np.int32
    )


def _starts(time: Floats, apart_s: float) -> Floats:
    apart_s = max(apart_s, float(np.ptp(time)) / _MOST_MOMENTS, 1.0)
    return time[np.diff(time // apart_s, prepend=-1) > 0]


def _scores(maps: Floats, later: Ints, cells: Ints) -> Floats:
    """(flips, frames): how well the snapshots fit if the first is at each frame."""
    scores = np.zeros((len(FLIPS), cells.shape[1]), np.float32)
    for fits, frames in zip(maps, later.tolist(), strict=True):
        for own, (across, along) in zip(scores, FLIPS.tolist(), strict=True):
            values = np.append(fits[::across, ::along], 0).astype(np.float32)
            fit = values.take(cells[:, frames:]).sum(axis=0)
            own[: len(fit)] += fit
    return scores


def _agreed(
    recording: Recording, starts: Floats, scores: Floats, flips: Floats, times: Floats
) -> Alignment:
    """The straight line from the period's time to the video's, on which most of the score lies."""
    best, most = Alignment(recording, FLIPS[0]), -np.inf
    for moment in range(len(starts)):
        in_video, in_period = starts - starts[moment], times - times[moment]
        rates = np.append(1, in_video / np.where(in_period, in_period, np.inf))
        rates = rates[abs(rates - 1) < _MOST_DRIFT]
        agrees = abs(in_video - rates[:, None] * in_period) < _SAME_CLOCK_S
        totals = (agrees & (flips == flips[moment])) @ scores.clip(0)
        totals[0] *= 1.05  # drift has to earn its place
        if totals.max() > most:
            most, rate = totals.max(), float(rates[totals.argmax()])
            offset_s = float(starts[moment] - rate * times[moment])
            best = Alignment(recording, FLIPS[int(flips[moment])]).moved(offset_s, rate)
    return best
