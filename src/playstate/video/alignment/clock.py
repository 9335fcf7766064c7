"""Sets a rough alignment to within a frame, and judges whether the video shows that period."""

import numpy as np

from playstate.core.arrays import Bools, Floats, length
from playstate.motion import Motion
from playstate.video.alignment.pairs import pair_up
from playstate.video.alignment.search import Alignment
from playstate.video.alignment.snapshots import Snapshots, tracked_at
from playstate.video.series import smoothed

_MOST_LOOKS, _RUN_S = 800, 8.0
_ROUNDS = 3
_LEAST_DRIFT_S = 0.15  # from one end of the period to the other
_SHORTEST_FOR_DRIFT_S = 60.0
_JUDGED_OVER_S = 1.5
_LEAST_FIT = 0.35  # the mean log-odds of the players in view
_FEWEST_IN_VIEW = 2
# Between the first and the last that fit, as a broadcast has replays.
# Any two kick-offs look alike for a while.
_LEAST_SHARE_FITTING = 0.4
ENOUGH_S = 10.0


def exact_alignment(rough: Alignment, snapshots: Snapshots, motion: Motion) -> Alignment | None:
    """None unless enough of the snapshots fit."""
    alignment = rough
    for _ in range(_ROUNDS):
        fitting = snapshots[fits(alignment, snapshots, motion)]
        if not len(fitting):
            return None
        # In runs, as each player's wander is learnt from neighbouring snapshots.
        every = -(-len(fitting) // _MOST_LOOKS)
        run = np.unique(fitting.time // _RUN_S, return_inverse=True)[1]
        alignment = _corrected(alignment, fitting[run % every == 0], motion)
    snapshot_s = float(np.median(np.diff(snapshots.time))) if len(snapshots) > 1 else 0
    enough_s = min(
        ENOUGH_S, _LEAST_SHARE_FITTING * min(len(snapshots) * snapshot_s, np.ptp(motion.time))
    )
    rows = np.flatnonzero(fits(alignment, snapshots, motion))
    is_shown = len(rows) * snapshot_s > enough_s and len(rows) > _LEAST_SHARE_FITTING * np.ptp(rows)
    return alignment if is_shown else None


def fits(alignment: Alignment, snapshots: Snapshots, motion: Motion) -> Bools:
    """Which snapshots show the tracked moment, and not a replay or a camera that is misplaced."""
    places = tracked_for(alignment, snapshots, motion)[0]
    fit = np.concatenate(
        [snapshots[part].fit(places[part]) for part in _parts(len(snapshots))], dtype=np.float32
    )
    in_view = np.count_nonzero(fit, axis=1)
    mean = np.where(in_view >= _FEWEST_IN_VIEW, fit.sum(axis=1) / in_view.clip(1), np.nan)
    is_tracked = ~np.isnan(places[..., 0]).all(axis=1)
    return is_tracked & (smoothed(snapshots.time, mean, _JUDGED_OVER_S) > _LEAST_FIT)


def tracked_for(
    alignment: Alignment, snapshots: Snapshots, motion: Motion
) -> tuple[Floats, Floats]:
    """The players' places and velocities in each snapshot, as the camera has the pitch."""
    places, velocities = tracked_at(motion, alignment.recording.period_time(snapshots.time))
    flip = alignment.flip.astype(np.float32)
    return places * flip, velocities * flip


def _parts(count: int, most: int = 2000) -> list[slice]:
    return [slice(first, first + most) for first in range(0, count, most)]


def _corrected(alignment: Alignment, snapshots: Snapshots, motion: Motion) -> Alignment:
    """A video that runs ahead shows each player further along their run than the track does."""
    places, velocities = tracked_for(alignment, snapshots, motion)
    misses = pair_up(snapshots, places).misses
    velocities = np.where(np.isnan(misses), np.nan, velocities)
    # What misses share over time is a vest's wander; within a snapshot, the camera's error.
    misses, velocities = (
        _less_the_mean(each - smoothed(snapshots.time, each, _RUN_S))
        for each in (misses, velocities)
    )
    weights = 1 / (1 + np.square(length(misses)))
    pull, firmness = (
        np.nansum(weights * (velocities * each).sum(axis=-1), axis=1) + 1e-9
        for each in (misses, velocities)
    )
    times = alignment.recording.period_time(snapshots.time)
    exact = times + pull / firmness
    span_s = np.ptp(times)
    if span_s > _SHORTEST_FOR_DRIFT_S:
        slope, first = np.polyfit(snapshots.time, exact, 1, w=np.sqrt(firmness))
        if abs(slope - 1) * span_s > _LEAST_DRIFT_S:
            return alignment.moved(round(float(-first / slope), 3), round(float(1 / slope), 7))
    return alignment.moved(
        round(float(np.average(snapshots.time - exact, weights=firmness)), 3), 1.0
    )


def _less_the_mean(values: Floats) -> Floats:
    counts = (~np.isnan(values)).sum(axis=1, keepdims=True)
    return values - np.nansum(values, axis=1, keepdims=True) / counts.clip(1)
