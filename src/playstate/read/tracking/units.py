"""The units and origins that positions come in, and their conversion to centred metres."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.read.blocks import blocks


@dataclass(frozen=True)
class Units:
    name: str
    from_corner: bool
    per_metre: float = 1.0
    whole_pitch: float | None = None  # the value at the far lines, where units are shares
    y_down: bool = False

    def metres_per_unit(self, pitch: Pitch) -> tuple[float, float]:
        if self.whole_pitch:
            return pitch.length / self.whole_pitch, pitch.width / self.whole_pitch
        return 1 / self.per_metre, 1 / self.per_metre

    def convert(self, positions: Floats, pitch: Pitch) -> None:
        """In place, on a contiguous array. The last axis is x, y and perhaps z."""
        if self.name == "metres" and not self.y_down:
            return
        rows = positions.reshape(-1, positions.shape[-1])
        sides = (pitch.length, pitch.width)
        for axis, scale in enumerate(self.metres_per_unit(pitch)):
            sign = -1 if axis and self.y_down else 1
            for block in blocks(len(rows)):
                metres = (
                    rows[block, axis].astype(float) * scale - sides[axis] / 2 * self.from_corner
                )
                # Rounding gives the very numbers of a file in metres, rather than ones a hair off.
                rows[block, axis] = sign * metres.round(4)
        # Heights stay in metres in many files whose x and y do not.
        if (np.abs(positions[..., 2:]) > 40).any():
            positions[..., 2:] /= self.per_metre


UNITS = {
    units.name: units
    for units in (
        Units("metres", False),
        Units("metres-from-corner", True),
        Units("centimetres", False, per_metre=100),
        Units("centimetres-from-corner", True, per_metre=100),
        Units("yards", False, per_metre=1 / 0.9144),
        Units("yards-from-corner", True, per_metre=1 / 0.9144),
        Units("0-1", True, whole_pitch=1),
        Units("0-100", True, whole_pitch=100),
    )
}
NAME_THEM = (
    f"Name the units with --units ({', '.join(UNITS)}), or divide them into metres, as in"
    " --columns x=x/1000,y=y/1000"
)


def named_units(source: str, name: str) -> Units:
    spelt = name.lower().replace("meter", "metre").replace("–", "-").replace("_", "-")
    spelt = {"m": "metres", "cm": "centimetres", "yd": "yards"}.get(spelt, spelt)
    if spelt not in UNITS:
        raise Refusal(source, f"{name!r} is not a kind of units", NAME_THEM)
    return UNITS[spelt]
