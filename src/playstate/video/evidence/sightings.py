"""What the crop network saw in each sequence: the ball, and what the player seems to be doing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields

import numpy as np

from playstate.actions.evidence import CHANNELS
from playstate.core.arrays import Floats
from playstate.core.parallel import in_step
from playstate.models.network import Network
from playstate.video.evidence.crops import CropSequences
from playstate.video.evidence.framing import BURST


@dataclass(frozen=True, eq=False)
class Sightings:
    """Every array begins (frames, players), and is zero where nobody looked."""

    looked: Floats
    ball_in_crop: Floats  # (..., BURST, 3) its pixel, and the chance that it is there
    to_ground: Floats  # (..., 2, 2) as in Framing
    cues: Floats  # (..., CHANNELS) the evidence's channels as chances, from the sequence alone

    @classmethod
    def none(cls, frames: int, players: int) -> "Sightings":
        shapes = ((), (BURST, 3), (2, 2), (CHANNELS,))
        return cls(*(np.zeros((frames, players, *shape), np.float32) for shape in shapes))

    def part(self, frames: slice) -> "Sightings":
        return Sightings(**{name: values[frames].copy() for name, values in self.arrays().items()})

    def arrays(self) -> dict[str, Floats]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def sight(
    batches: Iterable[CropSequences],
    network: Network,
    shape: tuple[int, ...],
    on_frame: Callable[[int], None],
) -> Sightings:
    """`shape` is (frames, players). The network works on one batch while the next is decoded."""
    sightings = Sightings.none(*shape)

    def read(sequences: CropSequences) -> tuple[CropSequences, dict[str, Floats]]:
        return sequences, network(pixels=sequences.pixels)  # type: ignore[arg-type]

    for sequences, seen in in_step(read, batches):
        at = sequences.frame, sequences.column
        sightings.looked[at], sightings.to_ground[at] = 1, sequences.to_ground
        sightings.ball_in_crop[at], sightings.cues[at] = seen["ball"], seen["cues"]
        on_frame(int(sequences.frame[-1]))
    return sightings
