"""What the frames of a video show, before anything is linked from one to the next."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, Size


def snapshot_number(time: Floats | float, step_s: float) -> Floats:
    """The first frame with each number is looked at whole, wherever a scan begins."""
    return np.floor_divide(time + step_s / 8, step_s)


@dataclass(frozen=True, eq=False)
class Seen:
    """People or balls, one row for each in each frame, in the order of the frames."""

    frame: Ints
    boxes: Floats  # left, top, right, bottom in the video's pixels
    scores: Floats
    roles: Floats  # (rows, 3) the chance of a player, a goalkeeper and an official
    colours: Floats  # (rows, 4, 3) as detection.colours gives them; zero for a ball

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(np.concatenate([getattr(p, each.name) for p in parts]) for each in fields(cls))
        )


@dataclass(frozen=True, eq=False)
class Sightings:
    size: Size
    time: Floats  # (frames,) seconds of the video
    cameras: Floats  # (frames, PARAMETERS), NaN where unknown
    people: Seen
    balls: Seen

    @property
    def is_placed(self) -> Bools:
        return ~np.isnan(self.cameras[:, 0])

    @property
    def frame_s(self) -> float:
        return float(np.median(np.diff(self.time))) if len(self.time) > 1 else 1.0

    def between(self, start: float, end: float) -> "Sightings":
        return self.of_frames((self.time >= start) & (self.time < end))

    def thinned(self, step_s: float) -> "Sightings":
        """The first frame of every `step_s`."""
        return self.of_frames(np.diff(self.time // step_s, prepend=-1) > 0)

    def whole_snapshots(self, step_s: float) -> "Sightings":
        """Without the frames in which only the ball was followed."""
        return self.of_frames(np.diff(snapshot_number(self.time, step_s), prepend=-1) > 0)

    def of_frames(self, is_kept: Bools) -> "Sightings":
        number = np.cumsum(is_kept, dtype=np.int32) - 1
        people, balls = (each[is_kept[each.frame]] for each in (self.people, self.balls))
        people, balls = (replace(each, frame=number[each.frame]) for each in (people, balls))
        return Sightings(self.size, self.time[is_kept], self.cameras[is_kept], people, balls)

    @classmethod
    def joined(cls, parts: Sequence["Sightings"]) -> "Sightings":
        firsts = np.cumsum([0, *(len(part.time) for part in parts)]).tolist()
        people, balls = (
            Seen.joined(
                [
                    replace(each, frame=each.frame + first)
                    for each, first in zip(seen, firsts, strict=False)
                ]
            )
            for seen in ([part.people for part in parts], [part.balls for part in parts])
        )
        time = np.concatenate([part.time for part in parts])
        return cls(parts[0].size, time, np.concatenate([p.cameras for p in parts]), people, balls)

    def to_bytes(self) -> bytes:
        arrays = {"size": np.array(self.size), "time": self.time, "cameras": self.cameras}
        for name, seen in (("people", self.people), ("balls", self.balls)):
            arrays |= {f"{name}_{each.name}": getattr(seen, each.name) for each in fields(seen)}
        np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Sightings":
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            people, balls = (
                Seen(*(arrays[f"{name}_{each.name}"] for each in fields(Seen)))
                for name in ("people", "balls")
            )
            width, height = arrays["size"].tolist()
            return cls((width, height), arrays["time"], arrays["cameras"], people, balls)
