"""Corrects the evidence of positions by what the crops showed."""

import numpy as np

from playstate.actions.evidence import LAST, NEXT
from playstate.arrays import Floats, Ints, log_softmax
from playstate.models.network import Network
from playstate.models.pieces import network_inputs, side_by_side
from playstate.motion import Motion
from playstate.vision.candidates import nearby_most
from playstate.vision.sightings import Sightings

_PIECE_FRAMES = 100
_MARGIN_FRAMES = 14
_REACH_FRAMES = 3


def corrected(prior: Floats, motion: Motion, sightings: Sightings, network: Network) -> Floats:
    """Where nobody was looked at, the evidence stays that of positions."""
    evidence = prior.copy()

    def correct(first: int) -> None:
        lead, kept = min(first, _MARGIN_FRAMES), slice(first, first + _PIECE_FRAMES)
        frames = slice(first - lead, kept.stop + _MARGIN_FRAMES)
        part = sightings.part(frames)
        columns = np.flatnonzero(part.looked.any(axis=0))
        if len(columns):
            inputs = correction_inputs(prior[frames], motion, frames, part, columns)
            change = network(**inputs)["change"][0, lead : lead + _PIECE_FRAMES]
            evidence[kept, [*columns, -1]] += change

    side_by_side(correct, range(0, len(prior), _PIECE_FRAMES))
    return evidence


def correction_inputs(
    prior: Floats, motion: Motion, frames: slice, sightings: Sightings, columns: Ints
) -> dict[str, Floats]:
    """As a batch of one. `prior` and `sightings` hold only those frames."""
    inputs = network_inputs(motion, frames, columns)
    inputs["seen"] = inputs["seen"] * nearby_most(sightings.looked[:, columns], _REACH_FRAMES)
    belief = prior.copy()
    for role in (LAST, NEXT):
        belief[..., role] = log_softmax(prior[..., role])
    by_player = {"prior": belief, **sightings.arrays()}
    return inputs | {name: values[None, :, columns] for name, values in by_player.items()}
