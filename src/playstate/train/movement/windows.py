"""Draws stretches of a match for training, changed as other grounds and trackers would."""

from dataclasses import dataclass, replace

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, length
from playstate.core.game import Pitch
from playstate.models.pieces import network_inputs
from playstate.motion import RATE_HZ, Motion

PLAYERS = 22
_EDGE_FRAMES = 8
# A few minutes of one team alone may not show which way it attacks.
_WRONG_WAY_SHARE = 0.12


@dataclass(frozen=True)
class Window:
    inputs: dict[str, Floats]
    time: Floats  # on the match's clock
    columns: Ints  # the match's column of each of the window's players; -1 for padding
    seen: Bools


@dataclass(frozen=True)
class Losses:
    """How often a window keeps only one team, or only what a camera would show."""

    one_team: float
    camera: float


def draw_window(
    motion: Motion,
    middle_s: float,
    frames: int,
    stride: int,
    losses: Losses,
    rng: np.random.Generator,
) -> Window:
    tempo = rng.lognormal(-0.02, 0.1)
    time = middle_s + (np.arange(frames) - frames / 2) * stride * tempo / RATE_HZ
    first, stop = np.searchsorted(motion.time, time[[0, -1]]) + np.array([-1, 1]) * _EDGE_FRAMES
    source = slice(max(first, 0), stop)
    columns = np.argsort(-motion.seen[source].sum(axis=0), kind="stable")[:PLAYERS]
    columns = np.pad(columns, (0, PLAYERS - len(columns)), constant_values=-1)

    tracks = np.stack(
        [motion.position[source], motion.velocity[source], motion.acceleration[source]], 1
    )
    tracks = _blurred(tracks[:, :, columns], motion.time[source], time, rng)
    tracks[:, :, columns < 0] = np.nan
    stretch = rng.uniform(0.94, 1.04) * rng.uniform(0.97, 1.03, 2)
    mirror = stretch * np.array([1, rng.choice([-1, 1])])
    tracks *= (tempo ** np.arange(3)[:, None, None] * mirror).astype(np.float32)
    shift = rng.normal(0, 0.3, 2)
    tracks[:, 0] += shift
    tracks += _tracking_noise(frames, stride / RATE_HZ, rng)
    ball = _degraded_ball(motion, time, rng)
    ball[:, :2] = ball[:, :2] * mirror + shift

    attack, keeper = motion.attack[columns], motion.keeper[columns]
    hidden = _hidden(tracks[:, 0], ball, attack, keeper, losses, rng)
    tracks[np.broadcast_to(hidden[:, None], tracks.shape[:3])] = np.nan
    if len(set(attack[~hidden.all(axis=0)])) == 1 and rng.random() < _WRONG_WAY_SHARE:
        attack = -attack
    changed = replace(
        motion,
        time=time,
        position=tracks[:, 0],
        velocity=tracks[:, 1],
        acceleration=tracks[:, 2],
        ball=ball,
        attack=attack,
        keeper=keeper,
        pitch=Pitch(motion.pitch.length * stretch[0], motion.pitch.width * stretch[1]),
    )
    inputs = network_inputs(changed, slice(None), np.arange(PLAYERS))
    return Window(inputs, time, columns, changed.seen)


def warped(window: Window, rng: np.random.Generator) -> Window:
    """Much the same play somewhere else on the pitch, so that it cannot be learnt by heart."""
    angle = rng.normal(0, 0.1)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    turn *= rng.lognormal(0, 0.07, 2)
    shift = rng.normal(0, 3, 2) + rng.normal(0, 0.8, (PLAYERS, 2))
    pace = rng.lognormal(0, 0.12, (PLAYERS, 1))
    inputs = window.inputs
    moved = {
        "position": (inputs["position"] @ turn + shift) * inputs["seen"][..., None],
        "velocity": inputs["velocity"] @ turn * pace,
        "acceleration": inputs["acceleration"] @ turn * pace * rng.lognormal(0, 0.15),
    }
    return replace(window, inputs=inputs | {k: v.astype(np.float32) for k, v in moved.items()})


def _blurred(tracks: Floats, own_time: Floats, time: Floats, rng: np.random.Generator) -> Floats:
    """Resamples at `time`, with the extra smoothing of a lower rate or a cautious provider."""
    width_s = max(0.1, rng.uniform(-0.15, 0.45))
    offset = np.minimum(abs(time[:, None] - own_time) / width_s, 8)
    weights = (np.exp(-0.5 * offset**2) / (width_s * RATE_HZ * np.sqrt(2 * np.pi))).astype(
        np.float32
    )
    is_seen = ~np.isnan(tracks[:, 0, :, 0])
    cover = weights @ is_seen.astype(np.float32)
    sums = weights @ np.where(np.isnan(tracks), 0, tracks).reshape(len(tracks), -1)
    return (
        sums.reshape(len(time), *tracks.shape[1:])
        / np.where(cover > 0.7, cover, np.nan)[:, None, :, None]
    )


def _tracking_noise(frames: int, step_s: float, rng: np.random.Generator) -> Floats:
    """What jitter leaves after smoothing, and the slow wander of a satellite fix."""
    jitter = rng.choice([0.005, 0.025, 0.05, 0.12], p=[0.35, 0.3, 0.2, 0.15]) * rng.uniform(
        0.3, 1.2, 2
    )
    white = rng.standard_normal((frames + 4, PLAYERS, 2), np.float32)
    place = (
        jitter
        * rng.lognormal(0, 0.3, (PLAYERS, 1))
        * (white[2:] + 2 * white[1:-1] + white[:-2])
        / 2.5
    )
    velocity = (place[2:] - place[:-2]) * RATE_HZ / 2
    acceleration = (place[2:] - 2 * place[1:-1] + place[:-2]) * RATE_HZ**2 / 2
    wander = rng.choice([0.05, 0.2, 0.5]) * rng.standard_normal((2, PLAYERS, 2))
    turn = (np.arange(frames) * step_s / 15)[:, None, None]
    place = place[1:-1] + wander[0] * np.cos(turn) + wander[1] * np.sin(turn)
    return np.stack([place, velocity, acceleration], axis=1)


def _degraded_ball(motion: Motion, time: Floats, rng: np.random.Generator) -> Floats:
    if motion.ball is None:
        return np.full((len(time), 3), np.nan)
    step_s = rng.choice([0.04, 0.04, 0.1, 0.2, 0.3])
    coarse = np.arange(time[0] - rng.uniform(0, step_s), time[-1] + step_s, step_s)
    around = slice(
        max(0, np.searchsorted(motion.time, coarse[0]) - 1),
        np.searchsorted(motion.time, coarse[-1]) + 1,
    )
    noise_m = rng.choice([0.02, 0.05, 0.15, 0.4])
    axes = []
    for axis in motion.ball[around].T:
        samples = np.interp(coarse, motion.time[around], axis, left=np.nan, right=np.nan)
        axes.append(np.interp(time, coarse, samples + rng.normal(0, noise_m / 2, len(coarse))))
    ball = np.stack(axes, axis=1) + rng.normal(0, noise_m, 3) * (1, 1, 0.3)
    if rng.random() < 0.5:
        ball[:, 2] = np.nan
    for start in rng.integers(len(time), size=rng.choice([0, 0, 2, 5])):
        ball[start : start + rng.integers(1, 10)] = np.nan
    return ball


def _hidden(
    position: Floats,
    ball: Floats,
    attack: Floats,
    keeper: Bools,
    losses: Losses,
    rng: np.random.Generator,
) -> Bools:
    hidden = np.zeros(position.shape[:2], bool)
    hidden[:, rng.random(PLAYERS) < rng.choice([0, 0, 0, 0.06])] = True
    kind = rng.random()
    if kind < losses.one_team:
        hidden[:, (attack == rng.choice([-1, 1])) | (keeper & (rng.random() < 0.7))] = True
    elif kind < losses.one_team + losses.camera and (known := ~np.isnan(ball[:, 0])).any():
        frames = np.arange(len(ball))
        aim = np.stack([np.interp(frames, frames[known], axis) for axis in ball[known, :2].T], -1)
        hidden |= length((position - aim[:, None] * 0.85) * (1, 0.6)) > rng.uniform(20, 30)
    return hidden
