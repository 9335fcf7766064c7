"""What every format is read into, before it is laid out as a Match: loose positions."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.game import Pitch
from playstate.core.match import Player, Spell
from playstate.read.tracking.units import Units

BALL = Player("ball", "ball")
UNNAMED_MARK = "?"
UNNAMED_KEEPER = "?GK"
NO_TEAM = ""  # of a player whose team the roster has to tell
NOT_PLAYING = "\0"  # the team of an object that a table puts in neither


@dataclass(frozen=True, eq=False)
class Samples:
    """Positions in any order, one for each element."""

    period: Ints
    time: Floats
    track: Ints  # an index into RawTracking.tracks
    x: Floats
    y: Floats
    z: Floats | None = None
    box: Ints | None = None  # a row of RawTracking.boxes, or -1
    speed: Floats | None = None  # a vest's own, in any unit

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: Bools | Ints | slice) -> "Samples":
        return Samples(
            self.period[rows],
            self.time[rows],
            self.track[rows],
            self.x[rows],
            self.y[rows],
            None if self.z is None else self.z[rows],
            None if self.box is None else self.box[rows],
            None if self.speed is None else self.speed[rows],
        )

    def keep(self, kept: Bools) -> "Samples":
        """Without copying, where only the last are dropped: providers' balls come last."""
        count = int(np.count_nonzero(kept))
        return self.take(slice(count) if kept[:count].all() else kept)


@dataclass(frozen=True, eq=False)
class BallStatus:
    """A provider's own record of whether the ball was in play, frame by frame."""

    period: Ints
    time: Floats
    in_play: Floats


@dataclass(frozen=True, eq=False)
class RawTracking:
    source: str
    # BALL, players, and tracks with no identity. Of those, one with an empty id stands for
    # all of a team's positions that are not even linked from frame to frame.
    tracks: tuple[Player, ...]
    samples: Samples
    pitch: Pitch | None = None
    units: Units | None = None  # None where the format does not say
    status: BallStatus | None = None
    boxes: Floats | None = None  # rows of x, y, w, h
    in_sheet_order: bool = False  # whether the order of the tracks means something
    own_file: bool = False  # playstate wrote it, so its clock and its columns are settled
    in_seconds: bool = False  # the format fixes the unit of time, so a low rate is no mistake in it
    has_bench: bool = False  # substitutes are tracked too
    direction: dict[int, int] = field(default_factory=dict)
    spells: dict[tuple[str, str], list[Spell]] = field(default_factory=dict)
    live_frames_only: bool | None = None
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # further entries of Match.quality

    def is_ball(self) -> Bools:
        """For each track."""
        return np.array([track == BALL for track in self.tracks], bool)
