"""Runs a network over a period in overlapping pieces, side by side."""

from itertools import pairwise

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.core.parallel import side_by_side
from playstate.models.network import Network
from playstate.motion import Motion

UNLIKELY = -20.0  # the logit of a player who is not seen


def network_inputs(motion: Motion, frames: slice, columns: Ints) -> dict[str, Floats]:
    """What every default network is given, as a batch of one. Unseen values are zero."""
    ball = (
        np.full((len(motion.time[frames]), 3), np.nan)
        if motion.ball is None
        else motion.ball[frames]
    )
    inputs = {
        "position": motion.position[frames].take(columns, axis=1),
        "velocity": motion.velocity[frames].take(columns, axis=1),
        "acceleration": motion.acceleration[frames].take(columns, axis=1),
        "seen": motion.seen[frames].take(columns, axis=1),
        "attack": motion.attack[columns],
        "keeper": motion.keeper[columns],
        "half_pitch": np.array([motion.pitch.length, motion.pitch.width]) / 2,
        "ball": ball,
        "ball_seen": ~np.isnan(ball),
    }
    return {
        name: np.where(np.isnan(values), 0, values).astype(np.float32, copy=False)[None]
        for name, values in inputs.items()
    }


def run_in_pieces(
    network: Network, motion: Motion, spans: Ints, *, piece: int, margin: int, stride: int = 1
) -> dict[str, Floats]:
    """The outputs for every `stride`th frame of the period; zero outside `spans`.

    `spans`, `piece` and `margin` count those frames. An output with a player axis gets the
    match's columns and then one more, for somebody unseen; absent players are very unlikely.
    """
    frames, players = len(motion.time[::stride]), motion.seen.shape[1]
    outputs = {
        name: np.zeros((frames, *([players + 1] if by_player else []), channels), np.float32)
        for name, (by_player, channels) in network.output_layout().items()
    }

    def run(bounds: tuple[int, int]) -> None:
        first, stop = bounds
        lead = min(first, margin)
        context = slice((first - lead) * stride, (stop + margin) * stride, stride)
        columns = np.flatnonzero(motion.seen[context].any(axis=0))
        columns = columns if len(columns) else np.zeros(1, int)
        for name, values in network(**network_inputs(motion, context, columns)).items():
            kept = values[0, lead : lead + stop - first]
            if kept.ndim == 3:
                outputs[name][first:stop] = UNLIKELY
                outputs[name][first:stop, [*columns, players]] = kept
            else:
                outputs[name][first:stop] = kept

    cuts = [np.linspace(a, b, -((a - b) // piece) + 1).astype(int).tolist() for a, b in spans]
    side_by_side(run, [bounds for cut in cuts for bounds in pairwise(cut)])
    return outputs
