"""What the sightings say of who is on the ball, joined with what positions say."""

import numpy as np

from playstate.actions.evidence import LAST, NEXT
from playstate.core.arrays import Bools, Floats, Ints, log_softmax, running_total
from playstate.core.parallel import side_by_side
from playstate.models.network import Network
from playstate.models.pieces import UNLIKELY, network_inputs
from playstate.motion import Motion
from playstate.video.evidence.candidates import nearby_most
from playstate.video.evidence.sightings import Sightings

_PIECE_FRAMES = 100
_MARGIN_FRAMES = 14
_REACH_FRAMES = 2
_JUDGED_FRAMES = 75
_TRUST_RANGE = (0.45, 0.9)  # of how well the ball is usually found


def in_view(motion: Motion, frames: slice, sightings: Sightings) -> Bools:
    """Who has just been looked at, or is about to be. `sightings` holds only those frames."""
    return motion.seen[frames] & (nearby_most(sightings.looked, _REACH_FRAMES) > 0)


def touch_inputs(
    motion: Motion, frames: slice, sightings: Sightings, columns: Ints
) -> dict[str, Floats]:
    """As a batch of one. To the network, a player who is not in view is not there."""
    seen = in_view(motion, frames, sightings).astype(np.float32)
    by_player = {"seen": seen, **sightings.arrays()}
    inputs = network_inputs(motion, frames, columns)
    return inputs | {name: values[None, :, columns] for name, values in by_player.items()}


def sighted_evidence(
    positions: Floats, motion: Motion, sightings: Sightings, network: Network
) -> Floats:
    """The network's word on those in view. The others share what is left, as `positions` says."""
    evidence = np.full_like(positions, UNLIKELY)

    def read(first: int) -> None:
        lead, kept = min(first, _MARGIN_FRAMES), slice(first, first + _PIECE_FRAMES)
        frames = slice(first - lead, kept.stop + _MARGIN_FRAMES)
        part = sightings.part(frames)
        columns = np.flatnonzero(part.looked.any(axis=0))
        if len(columns):
            found = network(**touch_inputs(motion, frames, part, columns))["evidence"]
            evidence[kept, [*columns, -1]] = found[0, lead : lead + _PIECE_FRAMES]

    side_by_side(read, range(0, len(positions), _PIECE_FRAMES))
    is_seen = np.pad(in_view(motion, slice(None), sightings), [(0, 0), (0, 1)])
    joined = np.where(is_seen[..., None], evidence, positions)
    for role in (LAST, NEXT):
        own = np.where(is_seen, evidence[..., role], 3 * UNLIKELY)
        own[:, -1] = evidence[:, -1, role]
        seen = log_softmax(own)
        others = log_softmax(np.where(is_seen, 3 * UNLIKELY, positions[..., role]))
        joined[..., role] = np.where(is_seen, seen, seen[:, -1:] + others)
    return joined


def ball_found(sightings: Sightings) -> Floats:
    """For each frame, how surely the ball was seen in the sequences of the half-minute round it."""
    best = sightings.ball_in_crop[..., 2].mean(axis=2).max(axis=1)
    totals = running_total(np.column_stack([best, sightings.looked.any(axis=1)]))
    first, stop = (
        np.clip(np.arange(len(best)) + reach, 0, len(best))
        for reach in (-_JUDGED_FRAMES, _JUDGED_FRAMES)
    )
    found, looked = (totals[stop] - totals[first]).T
    return found / np.maximum(looked, 1)


def trust(sightings: Sightings, usual: float) -> Floats:
    """1 while the ball is found about as well as in training, and 0 in light that hides it.

    A ball that the crop network cannot see would otherwise pass for one that nobody touches.
    """
    if not usual:
        return np.ones(len(sightings.looked), np.float32)
    return np.interp(ball_found(sightings) / usual, _TRUST_RANGE, (0, 1)).astype(np.float32)
