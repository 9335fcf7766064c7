"""The paper's network, and one that two cores can train."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    widths: tuple[int, ...]  # of X3D's four stages; the stem is as wide as the first
    depths: tuple[int, ...]
    expansion: float  # how much wider a block is inside
    clip_frames: int
    frame: tuple[int, int] = (640, 352)  # the width and height that video is scaled to
    # If given, the network sees only a square of this many pixels that follows each player.
    tile: int | None = None


SIZES = {
    "full": Size((24, 48, 96, 192), (3, 5, 11, 7), 2.25, clip_frames=50),
    "small": Size((16, 32, 48, 64), (1, 2, 2, 1), 2, clip_frames=16, tile=40),
}
