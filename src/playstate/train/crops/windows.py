"""Stretches of sightings for the correction network: real ones, and ones made from a ball track.

Tracking with a ball is far more plentiful than labelled film, and where the ball would appear in
a crop is geometry. So every labelled minute teaches what the ball's comings and goings mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from playstate.actions.evidence import KINDS
from playstate.arrays import Floats, Ints, sigmoid
from playstate.train.action_targets import action_loss
from playstate.train.crops.correction_network import INPUTS
from playstate.train.crops.periods import FilmedPeriod
from playstate.train.fit import Arrays
from playstate.train.labels import UNKNOWN
from playstate.vision.correction import correction_inputs
from playstate.vision.framing import BURST, CROP_SIZE, FEET, PLAYER_PIXELS, place_in_crop
from playstate.vision.sightings import Sightings

WINDOW_FRAMES = 40
_PLAYERS = 10  # those most looked at
_WITHOUT_CUES = 0.3
_BLIND_LOOKS = 0.03


@dataclass(frozen=True, eq=False)
class _Source:
    period: FilmedPeriod
    middles: Ints
    sightings: Sightings | None  # None where they are made from the ball track


class Windows:
    def __init__(self, periods: Sequence[FilmedPeriod], sightings: Sequence[Sightings]) -> None:
        real = [
            _Source(period, np.flatnonzero(period.watched.any(axis=1)), own)
            for period, own in zip(periods, sightings, strict=True)
        ]
        finds_ball = any(own.ball_in_crop.any() for own in sightings)
        made = [
            _Source(period, np.flatnonzero(period.is_labelled), None)
            for period in periods
            if finds_ball and period.period.ball is not None
        ]
        self._sources = real + made
        # A clip fills only part of a window, so film is drawn twice as often as its length.
        sizes = np.array([len(each.middles) * (1 + (each in real)) for each in self._sources])
        self._shares = sizes / sizes.sum()
        self._cameras = np.concatenate([own.to_ground[own.looked > 0] for own in sightings])

    def batch(self, size: int, rng: np.random.Generator) -> tuple[list[Tensor], dict[str, Tensor]]:
        picks = rng.choice(len(self._sources), size, p=self._shares)
        inputs, targets = zip(
            *(self._draw(self._sources[pick], rng) for pick in picks), strict=True
        )
        return (
            [torch.from_numpy(np.concatenate([each[name] for each in inputs])) for name in INPUTS],
            {
                name: torch.from_numpy(np.stack([each[name] for each in targets]))
                for name in targets[0]
            },
        )

    def _draw(self, source: _Source, rng: np.random.Generator) -> tuple[Arrays, Arrays]:
        period = source.period
        middle = rng.choice(source.middles) + rng.integers(
            -WINDOW_FRAMES // 4, WINDOW_FRAMES // 4 + 1
        )
        first = int(np.clip(middle - WINDOW_FRAMES // 2, 0, len(period.prior) - WINDOW_FRAMES))
        frames = slice(first, first + WINDOW_FRAMES)
        if source.sightings is None:
            sightings = _made_up(period, frames, rng.choice(self._cameras), rng)
        else:
            sightings = source.sightings.part(frames)
            sightings.cues[:] *= rng.random() > _WITHOUT_CUES
        is_blind = rng.random(sightings.looked.shape[1]) < _BLIND_LOOKS
        for values in sightings.arrays().values():
            values[:, is_blind] = 0

        columns, targets = period.targets(frames, sightings.looked)
        prior = _less_sure(period.prior[frames], rng)
        inputs = correction_inputs(prior, period.motion, frames, sightings, columns[:_PLAYERS])
        inputs["seen"] = inputs["seen"] * (columns[:_PLAYERS] >= 0)
        if rng.random() < 0.5:
            for name in ("position", "velocity", "acceleration"):
                inputs[name] = inputs[name] * np.array([1, -1], np.float32)
            inputs["to_ground"][..., 1, :] *= -1

        targets["prior"] = prior[:, [*columns, -1]]
        targets["prior"][:, :-1][:, columns < 0] = -20
        if source.sightings is not None:
            # Boxes may exist only round rare actions, so nothing off film may count.
            is_off_film = ~period.watched[frames].any(axis=1)
            targets["counts"][is_off_film], targets["roles"][is_off_film] = 0, UNKNOWN
            targets["prior"][..., KINDS] += period.kind_shift
        return inputs, targets


def correction_loss(outputs: tuple[Tensor, ...], targets: dict[str, Tensor]) -> Tensor:
    (change,), prior = outputs, targets["prior"]
    unchanged = change.new_zeros(
        *change.shape[:2], prior.shape[2] - change.shape[2], prior.shape[3]
    )
    evidence = prior + torch.cat([change[:, :, :-1], unchanged, change[:, :, -1:]], dim=2)
    return action_loss((evidence,), targets)


def _less_sure(prior: Floats, rng: np.random.Generator) -> Floats:
    """The positions network has learnt these very matches, and will do worse on others."""
    drift = rng.standard_normal((2, *prior.shape[1:]), np.float32) * rng.uniform(0, 1)
    turn = np.linspace(0, 2 * np.pi, len(prior), dtype=np.float32)[:, None, None]
    return prior + drift[0] * np.cos(turn) + drift[1] * np.sin(turn)


def _made_up(
    period: FilmedPeriod, frames: slice, to_ground: Floats, rng: np.random.Generator
) -> Sightings:
    """What a crop network would find, with errors like its own; and no cues."""
    sightings = Sightings.none(*period.candidates[frames].shape)
    at = np.nonzero(period.candidates[frames])
    offsets = period.ball_offsets(np.arange(frames.start, frames.stop))[at]
    place = np.nan_to_num(place_in_crop(offsets, to_ground), nan=-100)
    to_edge = np.minimum(place, CROP_SIZE - place - 2).min(axis=-1)
    aside, up = abs(place[..., 0] - FEET[0]), FEET[1] - place[..., 1]
    may_be_hidden = (aside < PLAYER_PIXELS / 5) & (up > 0) & (up < PLAYER_PIXELS)

    doubt = rng.exponential(0.6, (len(place), 1)) + rng.exponential(0.4, (len(place), BURST))
    doubt *= 1 + may_be_hidden
    sure = sigmoid(3.5 - 1.5 * doubt) * sigmoid(1.5 * to_edge)
    error = (0.3 + 0.4 * doubt[..., None]) * rng.standard_normal(place.shape)
    place += error + rng.normal(0, 0.5, (len(place), 1, 2))
    is_false = (sure < 0.05) | (rng.random(sure.shape) < 0.01)
    place[is_false] = FEET + rng.normal(0, 8, (is_false.sum(), 2))
    sure[is_false] = sigmoid(rng.normal(-4.5, 1.8, is_false.sum()))
    sightings.looked[at], sightings.to_ground[at] = 1, to_ground
    sightings.ball_in_crop[at] = np.concatenate([place, sure[..., None]], axis=-1)
    return sightings
