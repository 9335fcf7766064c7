"""A unit's own speed, which comes from the Doppler shift and so lacks the positions' noise."""

from dataclasses import replace

import numpy as np

from playstate.core.arrays import Floats, length
from playstate.core.match import Period

# How many make a metre a second: m/s, knots, mph, km/h and cm/s.
_UNITS = np.array([1, 1.944, 2.237, 3.6, 100])
_MOST_OFF = 0.12
_LEAST_AGREEMENT = 0.8
_SPAN_S = 2.0
_MOVING_M_S = 1.5
_FASTEST_M_S = 12.0


def with_checked_speed(period: Period) -> Period:
    """In m/s, whatever its header said. Where the positions contradict it, there is none."""
    if period.speed is None:
        return period
    speed = np.where(np.isnan(period.positions[..., 0]) | (period.speed < 0), np.nan, period.speed)
    for column in range(speed.shape[1]):
        _check(period.time, period.positions[:, column], speed[:, column])
    return replace(period, speed=None if np.isnan(speed).all() else speed)


def _check(time: Floats, xy: Floats, speed: Floats) -> None:
    """In place. It compares the two over spans of two seconds."""
    edges = np.flatnonzero(np.diff(time // _SPAN_S, prepend=-np.inf))
    with np.errstate(invalid="ignore", divide="ignore"):
        moved = length(np.diff(xy[edges], axis=0)) / np.diff(time[edges])
        stated = np.add.reduceat(speed, edges)[:-1] / np.diff(edges)
        ratios = (stated / moved)[(moved > _MOVING_M_S) & (stated > 0)]
    if not len(ratios):
        speed[:] = np.nan
        return
    off = np.abs(np.log(np.median(ratios) / _UNITS))
    unit = _UNITS[off.argmin()]
    agrees = np.mean(np.abs(np.log(ratios / unit)) < np.log(1.4)) >= _LEAST_AGREEMENT
    speed /= unit if off.min() < _MOST_OFF and agrees else np.nan
    speed[speed > _FASTEST_M_S] = np.nan
    # A unit that has lost its speed writes 0, or its last value.
    for span in np.flatnonzero(np.abs(stated / unit - moved) > np.maximum(1.5, 0.6 * moved)):
        if stated[span] / unit < moved[span] or np.ptp(speed[edges[span] : edges[span + 1]]) == 0:
            speed[edges[span] : edges[span + 1]] = np.nan
