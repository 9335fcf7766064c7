"""The faults of camera tracking: standing players seem to move together, or are not shown."""

from dataclasses import replace

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, within
from playstate.train.movement.trackers import filled_in
from playstate.train.movement.windows import FILLED_SHARE, PLAYERS, Window

_WAVES = 5
_LOWEST_HZ, _HIGHEST_HZ = 0.04, 0.7
_MOST_SWAY_MS = 0.9
_MOST_WOBBLE_MS = 0.6
_MOST_LOST_SHARE = 0.3
_SHIFT_M, _INSIDE_M = 7.0, 2.0
_QUANTITIES = ("position", "velocity", "acceleration")


def mistracked(window: Window, rng: np.random.Generator) -> Window:
    """Each fault is there about half the time."""
    inputs, time = window.inputs, window.time
    tracks = np.stack([inputs[name][0] for name in _QUANTITIES]).astype(float)
    has = rng.random(7) < (0.6, 0.5, 0.6, 0.5, 0.5, 0.15, 0.35)
    if has[0]:  # the camera's calibration sways: it shifts, and stretches with distance
        shift, by_x, by_y = np.moveaxis(_waves(time, 3, rng)[:, :, :, None], 2, 0)
        x, y = (tracks[0, ..., axis, None] / 60 for axis in range(2))
        tracks += _now_and_then(time, _MOST_SWAY_MS, rng) * (shift + by_x * x + by_y * y)
    if has[1]:  # each player's own error wanders
        tracks += _now_and_then(time, _MOST_WOBBLE_MS, rng) * _waves(time, PLAYERS, rng)
    if has[2]:  # the lines are not quite where they are said to be
        error = rng.uniform(0.5, 2)
        tracks[0] *= 1 + error * rng.normal(-0.008, 0.02, 2)
        tracks[0] += error * rng.normal(0, 0.7, 2)
    if has[3]:  # another level of play, or another filter
        tracks[1:] *= rng.lognormal(-0.03, 0.14)
    if has[4]:
        tracks[2] *= rng.lognormal(0, 0.35)
    if has[5]:  # nobody is put beyond the lines
        tracks[0] = tracks[0].clip(-inputs["half_pitch"], inputs["half_pitch"])
    if has[6]:  # a track slides off to somebody else, or back
        tracks += _slips(time, rng)
    tracks = (tracks * inputs["seen"][..., None]).astype(np.float32)
    return replace(window, inputs=inputs | dict(zip(_QUANTITIES, tracks[:, None], strict=True)))


def out_of_shape(window: Window, takers: Ints, rng: np.random.Generator) -> Window:
    """Some stand elsewhere, since one team's shape at a restart is another's in open play."""
    inputs = window.inputs
    place, bounds = inputs["position"], inputs["half_pitch"][0] - _INSIDE_M
    is_moved = (rng.random(PLAYERS) < rng.uniform(-0.2, 0.5)) & ~np.isin(window.columns, takers)
    is_moved &= inputs["keeper"][0] == 0
    shift = rng.normal(0, _SHIFT_M, (PLAYERS, 2)) * is_moved[:, None]
    room = np.maximum(bounds - (place[0] * np.sign(shift)).max(axis=0), 0)
    place = (place + shift.clip(-room, room).astype(np.float32)) * inputs["seen"][..., None]
    return replace(window, inputs=inputs | {"position": place})


def without_takers(window: Window, takers: Ints) -> Window:
    """Tracking often loses whoever leaves the pitch, so the others must show the stoppage too."""
    return _only(window, window.seen & ~np.isin(window.columns, takers))


def with_gaps(window: Window, rng: np.random.Generator) -> Window:
    """Each player is lost for a few seconds now and then, even the one on the ball."""
    gap_s = rng.uniform(1, 6, PLAYERS)
    cycle_s = gap_s / rng.uniform(0.02, _MOST_LOST_SHARE)
    into_cycle_s = (window.time[:, None] + rng.uniform(0, cycle_s)) % cycle_s
    return _only(window, window.seen & (into_cycle_s > gap_s))


def _only(window: Window, seen: Bools) -> Window:
    inputs = {name: window.inputs[name] * seen[..., None] for name in _QUANTITIES}
    inputs["seen"] = window.inputs["seen"] * seen
    return replace(window, inputs=window.inputs | inputs, seen=seen)


def cut_away(window: Window, stoppages: Floats, rng: np.random.Generator) -> Window:
    """Television shows replays and faces in most stoppages, and now and then in play."""
    time = window.time
    start, end = stoppages[rng.random(len(stoppages)) < 0.7].T
    leaves = start + rng.uniform(0.5, 6, len(start))
    returns = np.maximum(leaves, end - rng.normal(2, 4, len(end)))
    in_play = rng.uniform(time[0], time[-1], rng.poisson(0.6))[:, None] + [0, rng.uniform(1, 6)]
    shown = ~within(time, np.vstack([np.column_stack([leaves, returns]), in_play]))[:, None]
    tracks = np.stack([window.inputs[name][0] for name in _QUANTITIES], axis=1)
    tracks = np.where(window.seen[:, None, :, None], tracks, np.nan)
    if rng.random() < FILLED_SHARE:
        tracks = filled_in(tracks, ~shown, float(np.diff(time).mean()))
    else:
        tracks[~shown[:, 0]] = np.nan
    seen = ~np.isnan(tracks[:, 0, :, 0])
    inputs = dict(zip(_QUANTITIES, np.nan_to_num(tracks).swapaxes(0, 1)[:, None], strict=True))
    inputs["seen"] = seen[None].astype(np.float32)
    return replace(window, inputs=window.inputs | inputs, seen=seen)


def _now_and_then(time: Floats, most: float, rng: np.random.Generator) -> Floats:
    """(frames, 1, 1): the size of a fault, which is worse while the camera zooms or pans."""
    swell = np.sin(time * rng.uniform(0.1, 0.5) + rng.uniform(0, 2 * np.pi))
    return rng.uniform(0, most) * np.exp(rng.uniform(0, 0.9) * swell)[:, None, None]


def _slips(time: Floats, rng: np.random.Generator) -> Floats:
    """(3, frames, players, 2): brief errors of a metre or three, for some players."""
    width_s = rng.uniform(0.5, 1.5, PLAYERS)
    offset = (time[:, None] - rng.uniform(time[0], time[-1], PLAYERS)) / width_s
    bump = np.exp(-0.5 * np.minimum(offset**2, 50))
    way = rng.normal(0, 1.2, (PLAYERS, 2)) * (width_s * (rng.random(PLAYERS) < 0.5))[:, None]
    shapes = np.stack([bump, -offset * bump / width_s, (offset**2 - 1) * bump / width_s**2])
    return shapes[..., None] * way


def _waves(time: Floats, count: int, rng: np.random.Generator) -> Floats:
    """(3, frames, count, 2): smooth errors of position and its derivatives, at about 1 m/s."""
    middle = rng.uniform(np.log(_LOWEST_HZ), np.log(_HIGHEST_HZ))
    rate = 2 * np.pi * np.exp(middle + rng.normal(0, 0.5, (_WAVES, 1, count, 2)))
    angle = (rate * (time - time[0])[:, None, None] + rng.uniform(0, 7, rate.shape)).astype("f4")
    sine, cosine = np.sin(angle), np.cos(angle)
    return np.stack([sine / rate, cosine, -sine * rate]).sum(axis=1) * np.sqrt(2 / _WAVES)
