"""Cuts the sequences out of a period's video as it is decoded. Only one batch is held at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from playstate.core.arrays import Bools, Floats, Ints, Size
from playstate.core.match import Period
from playstate.motion import Motion
from playstate.video.evidence.boxes import boxes_at
from playstate.video.evidence.footage import Footage
from playstate.video.evidence.framing import (
    BURST,
    BURST_S,
    CROP_SIZE,
    FEET,
    PLAYER_PIXELS,
    frame_players,
)

_BATCH_FRAMES = 25
_USUAL_COLOUR = np.array([92, 111, 65], np.float32)


@dataclass(frozen=True, eq=False)
class CropSequences:
    frame: Ints  # (sequences,) of the motion
    column: Ints
    to_ground: Floats  # (sequences, 2, 2)
    pixels: NDArray[np.uint8]  # (sequences, BURST, height, width, 3)


def on_screen(period: Period, motion: Motion, footage: Footage) -> Bools:
    """(frames, players): tracked, with a box, and on film for the whole burst."""
    is_filmed = [footage.covers(period.number, motion.time + shift) for shift in BURST_S[[0, -1]]]
    has_box = ~np.isnan(boxes_at(period, motion.time)[..., 0])
    return has_box & motion.seen & np.all(is_filmed, axis=0)[:, None]


def cut_sequences(
    period: Period, motion: Motion, footage: Footage, wanted: Bools
) -> Iterator[CropSequences]:
    """`wanted` is (frames, players), and on screen."""
    frames = np.flatnonzero(wanted.any(axis=1))
    if not len(frames):
        return
    size = footage.size(period.number)
    working_size = _working_size(size, boxes_at(period, motion.time[frames])[wanted[frames]])
    shrink = np.divide(working_size, size)
    times = (motion.time[frames, None] + BURST_S).ravel()
    images = footage.frames(period.number, times, working_size)
    for batch in np.split(frames, range(_BATCH_FRAMES, len(frames), _BATCH_FRAMES)):
        framing = frame_players(period, motion, batch, size)
        row, column = np.nonzero(wanted[batch])
        zoom = framing.zoom[row, column, None, None]
        corner = framing.feet[row, column] - zoom * FEET
        windows = np.concatenate([corner * shrink, (corner + zoom * CROP_SIZE) * shrink], axis=-1)
        pixels = np.empty((len(row), BURST, *CROP_SIZE[::-1], 3), np.uint8)
        for index, image in enumerate(islice(images, len(batch) * BURST)):
            frame, part = divmod(index, BURST)
            for sequence in np.flatnonzero(row == frame):
                pixels[sequence, part] = _crop(image, windows[sequence, part])
        yield CropSequences(batch[row], column, framing.to_ground[row, column], evenly_lit(pixels))


def evenly_lit(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Every sequence in one light, whether the grass is in sun, in shade or under lamps."""
    level = pixels[:, :, ::4, ::4].mean(axis=(1, 2, 3), keepdims=True, dtype=np.float32)
    lit = pixels * (_USUAL_COLOUR / level.clip(_USUAL_COLOUR / 5))
    return np.minimum(lit, 255, out=lit).astype(np.uint8)


def _working_size(size: Size, boxes: Floats) -> Size:
    """A large video is shrunk as it is decoded, until the smaller players just fill their crops."""
    share = PLAYER_PIXELS / np.quantile(boxes[:, 3], 0.15)
    return size if share > 0.75 else (round(size[0] * share), round(size[1] * share))


def _crop(image: NDArray[np.uint8], window: Floats) -> NDArray[np.uint8]:
    """To a fraction of a pixel. Past the picture's edge, the edge is repeated."""
    left, top, right, bottom = window.tolist()
    x, y = int(left // 1), int(top // 1)
    rows, columns = np.arange(y, int(bottom) + 2), np.arange(x, int(right) + 2)
    patch = image[y : rows[-1] + 1, x : columns[-1] + 1]
    if min(x, y) < 0 or patch.shape[:2] != (len(rows), len(columns)):
        patch = image.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
    box = (left - x, top - y, right - x, bottom - y)
    return np.asarray(Image.fromarray(patch).resize(CROP_SIZE, Image.Resampling.BILINEAR, box))
