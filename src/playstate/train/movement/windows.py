"""Draws stretches of a match for training, changed as other grounds and trackers would."""

from dataclasses import dataclass, replace

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, length
from playstate.core.game import Pitch
from playstate.models.pieces import network_inputs
from playstate.motion import RATE_HZ, Motion
from playstate.train.movement.trackers import filled_in, random_tracker

PLAYERS = 22
# A few minutes of one team alone may not show which way it attacks.
_WRONG_WAY_SHARE = 0.12
_NO_KEEPER_SHARE = 0.1
FILLED_SHARE = 0.4  # of cameras' views, whose provider guesses where the others are


@dataclass(frozen=True)
class Window:
    inputs: dict[str, Floats]
    time: Floats  # on the match's clock
    columns: Ints  # the match's column of each of the window's players; -1 for padding
    seen: Bools


@dataclass(frozen=True)
class Losses:
    """How often a window keeps only one team, or only what a camera would show.

    `coarse` is how often its tracker smooths heavily, jitters, or gives a fix only now and then.
    """

    one_team: float
    camera: float
    coarse: float = 0.4


def draw_window(
    motion: Motion,
    middle_s: float,
    frames: int,
    stride: int,
    losses: Losses,
    rng: np.random.Generator,
) -> Window:
    tempo = _tempo(np.arange(frames) * stride / RATE_HZ, rng)
    time = np.cumsum(tempo) * stride / RATE_HZ
    time += middle_s - time[frames // 2]
    tracker = random_tracker(losses.coarse, rng)
    first, stop = np.searchsorted(motion.time, time[[0, -1]]) + np.array([-1, 1]) * tracker.reach
    source = slice(max(first, 0), stop)
    columns = np.argsort(-motion.seen[source].sum(axis=0), kind="stable")[:PLAYERS]
    columns = np.pad(columns, (0, PLAYERS - len(columns)), constant_values=-1)

    tracks = np.stack(
        [motion.position[source], motion.velocity[source], motion.acceleration[source]], 1
    )
    tracks = tracker.record(tracks[:, :, columns], motion.time[source], time, rng)
    tracks[:, :, columns < 0] = np.nan
    stretch = rng.uniform(0.94, 1.04) * rng.uniform(0.97, 1.03, 2)
    mirror = stretch * np.array([1, rng.choice([-1, 1])])
    tracks *= ((tempo[:, None] ** np.arange(3))[..., None, None] * mirror).astype(np.float32)
    shift = rng.normal(0, 0.3, 2)
    tracks[:, 0] += shift
    ball = _degraded_ball(motion, time, rng)
    ball[:, :2] = ball[:, :2] * mirror + shift

    attack, keeper = motion.attack[columns], motion.keeper[columns]
    hidden = np.zeros((frames, PLAYERS), bool)
    hidden[:, rng.random(PLAYERS) < rng.choice([0, 0, 0, 0.06, 0.12])] = True
    hidden[:, keeper & (rng.random(PLAYERS) < _NO_KEEPER_SHARE)] = True
    if (kind := rng.random()) < losses.one_team:
        hidden[:, (attack == rng.choice([-1, 1])) | (keeper & (rng.random() < 0.7))] = True
    elif kind < losses.one_team + losses.camera:
        out_of_view = _out_of_view(tracks[:, 0], ball, rng)
        if rng.random() < FILLED_SHARE:
            tracks = filled_in(tracks, out_of_view, stride / RATE_HZ)
        else:
            hidden |= out_of_view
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


def _tempo(seconds: Floats, rng: np.random.Generator) -> Floats:
    """It swells and ebbs, so that pace alone does not tell what is going on."""
    swell = np.sin(seconds * rng.uniform(0.1, 0.35) + rng.uniform(0, 2 * np.pi))
    return rng.lognormal(-0.02, 0.1) * np.exp(rng.uniform(0, 0.2) * swell)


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


def _out_of_view(position: Floats, ball: Floats, rng: np.random.Generator) -> Bools:
    """Of a camera that follows the ball."""
    if not (known := ~np.isnan(ball[:, 0])).any():
        return np.zeros(position.shape[:2], bool)
    frames = np.arange(len(ball))
    aim = np.stack([np.interp(frames, frames[known], axis) for axis in ball[known, :2].T], -1)
    return length((position - aim[:, None] * 0.85) * (1, 0.6)) > rng.uniform(20, 30)
