"""Puts right a unit whose clock is out, by how its wearer moves with the other players."""

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats, Ints, within
from playstate.core.errors import Refusal
from playstate.core.match import Player

_FEWEST_UNITS = 5
_MOST_ROUNDS = 4
_FURTHEST_S = 3 * 3600
_MOVING_M_S = 0.7
_FASTEST_M_S = 10.0
# A goalkeeper follows the team by up to a few seconds, so less than this says nothing.
_LEAST_ERROR_S = 3
_LEAST_CORRELATION = 0.5
_LEAST_GAIN = 0.12
_NEARBY_S = (8, 40)
_MOST_RIVALRY = 0.8
# Times the root of the seconds compared. Chance alone stays well below it, at any lag.
_LEAST_EVIDENCE = 8.0


def clock_errors(
    source: str, rows: pl.DataFrame, seconds: pl.Series, spans: Floats
) -> dict[int, int]:
    """By track, the whole seconds by which its clock is ahead.

    `seconds` is each row's time on one clock, and `spans` has each period's start and end on it.
    """
    track, time = rows["track"].to_numpy(), seconds.to_numpy()
    points = rows["x"].to_numpy() + 1j * rows["y"].to_numpy()
    near = (time > spans.min() - _FURTHEST_S) & (time < spans.max() + _FURTHEST_S)
    near &= np.isfinite(points)
    if len(np.unique(track[near][::7])) < _FEWEST_UNITS:
        return {}
    first = np.floor(time[near].min())
    velocity = _each_second(track[near], (time[near] - first).astype(int), points[near])
    moving = (np.abs(velocity) > _MOVING_M_S) & (np.abs(velocity) < _FASTEST_M_S)
    velocity = np.where(moving, velocity, 0)
    playing = within(first + np.arange(velocity.shape[1]), spans)
    errors = np.zeros(len(velocity), int)
    # Several wrong clocks blur the team's movement, so each round may show more.
    for _ in range(_MOST_ROUNDS):
        left = _lags(np.stack(list(map(np.roll, velocity, -errors))), playing)
        if not left.any():
            break
        errors += left
    wrong, worn = np.flatnonzero(errors), moving.any(axis=1).sum()
    if len(wrong) >= worn / 2:
        raise Refusal(
            source,
            f"the units' clocks differ by about {np.median(np.abs(errors[wrong])):.0f} s, by the"
            " players' movement, and too many do to tell which are right",
            "Export all units on one clock, the one that --periods is on",
        )
    return {int(unit): int(errors[unit]) for unit in wrong}


def _lags(velocity: np.ndarray, playing: Bools) -> Ints:
    moving = velocity != 0
    everyone, count = velocity.sum(axis=0), moving.sum(axis=0)
    errors = np.zeros(len(velocity), int)
    for unit in np.flatnonzero(moving.any(axis=1)):
        others = count - moving[unit]
        is_judged = playing & (others >= _FEWEST_UNITS - 2)
        team = (everyone - velocity[unit]) / np.maximum(others, 1) * is_judged
        errors[unit] = _lag(velocity[unit], moving[unit], team, is_judged)
    return errors


def corrected(errors: dict[int, int], column: str) -> pl.Expr:
    return (pl.col(column) - pl.col("track").replace_strict(errors, default=0)).round(3)


def describe(errors: dict[int, int], tracks: tuple[Player, ...]) -> list[str]:
    return [
        f"The clock of {tracks[track].id} was {abs(error)} s {'ahead' if error > 0 else 'behind'},"
        " by the other players' movement, and was put right."
        for track, error in errors.items()
    ]


def _each_second(track: Ints, second: Ints, points: np.ndarray) -> np.ndarray:
    """Velocities as (tracks, seconds), x + iy; NaN where there is no fix."""
    shape = int(track.max()) + 1, int(second.max()) + 3
    cell = track.astype(int) * shape[1] + second
    x, y, count = (
        np.bincount(cell, w, shape[0] * shape[1]) for w in (points.real, points.imag, None)
    )
    places = ((x + 1j * y) * np.where(count > 0, 1 / np.maximum(count, 1), np.nan)).reshape(shape)
    return np.asarray(np.gradient(places, axis=1))


def _lag(own: np.ndarray, moving: Bools, team: np.ndarray, is_judged: Bools) -> int:
    size = 1 << (2 * len(own)).bit_length()

    def at_each_lag(ours: np.ndarray, theirs: np.ndarray) -> Floats:
        return np.fft.ifft(np.fft.fft(ours, size) * np.fft.fft(theirs, size).conj()).real

    seconds = at_each_lag(moving, is_judged).clip(0)
    energy = at_each_lag(np.abs(own) ** 2, is_judged) * at_each_lag(moving, np.abs(team) ** 2)
    correlation = at_each_lag(own, team) / np.sqrt(energy.clip(1))
    best = int((correlation * np.sqrt(seconds)).argmax())
    lag = best if best < size // 2 else best - size
    is_sure = correlation[best] > max(_LEAST_CORRELATION, correlation[0] + _LEAST_GAIN)
    is_sure &= correlation[best] * np.sqrt(seconds[best]) > _LEAST_EVIDENCE
    # A drill that repeats itself fits as well one round later.
    nearby = np.r_[-_NEARBY_S[1] : -_NEARBY_S[0], _NEARBY_S[0] : _NEARBY_S[1]]
    is_sure &= correlation[(best + nearby) % size].max() < _MOST_RIVALRY * correlation[best]
    return lag if is_sure and abs(lag) >= _LEAST_ERROR_S else 0
