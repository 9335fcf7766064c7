"""What the pitch network gives for a picture, as points that a camera can be fitted to."""

from dataclasses import dataclass

import cv2
import numpy as np

from playstate.core.arrays import Floats, Ints, Picture, Size, sigmoid, softmax
from playstate.models.network import Network
from playstate.video.camera.geometry import from_pixels, picture_grid
from playstate.video.resize import resized

VIEW_SIZE = (512, 288)  # every picture is fitted into this, and padded with black
# The network's three outputs, by the pixels in a cell's side.
PAINT_CELL = 2  # the logit of a line
MARKING_CELL = 4  # the logits of which marking that is
GROUND_CELL = 8  # x and y on a pitch of 105 × 68, the logarithms of their spreads, and "is pitch"
GROUND_SCALE_M = 20.0

_MOST_LINE_POINTS = 260
_MOST_GROUND_POINTS = 60


@dataclass(frozen=True, eq=False)
class PitchMaps:
    size: Size  # of the picture
    cell: float  # a pixel of the network's view, in picture widths
    paint: Floats  # the chance of a line, over the network's view
    line_points: Floats
    markings: Ints
    sureness: Floats  # that the marking is the right one
    ground_points: Floats
    ground: Floats  # metres
    ground_spreads: Floats
    pitch_share: float  # of the view

    def paint_near(self, points: Floats) -> Floats:
        """The best chance of a line within a cell of each picture point."""
        cells = (points / self.cell + np.divide(VIEW_SIZE, 2)) // PAINT_CELL
        columns, rows = cells.astype(int).clip(0, np.array(self.paint.shape[::-1]) - 1).T
        return cv2.dilate(self.paint, np.ones((3, 3)))[rows, columns]


def pitch_maps(network: Network, picture: Picture) -> PitchMaps:
    size = picture.shape[1], picture.shape[0]
    scale = np.divide(VIEW_SIZE, size).min()
    fitted = np.maximum(np.rint(np.multiply(size, scale) / 2), 1).astype(int) * 2
    across, down = (np.subtract(VIEW_SIZE, fitted) // 2).tolist()
    view = cv2.copyMakeBorder(resized(picture, fitted.tolist()), down, down, across, across, 0)
    maps = {name: values[0] for name, values in network(pictures=view[None]).items()}
    to_picture = VIEW_SIZE[0] / fitted * [1, size[1] / size[0]]

    paint = sigmoid(maps["paint"])
    pixels = _ridges(paint) * PAINT_CELL
    # Boards and benches have lines too.
    is_pitch = cv2.resize(maps["ground"][4], VIEW_SIZE)[tuple(pixels[:, ::-1].astype(int).T)] > -0.5
    pixels = _evenly(pixels[is_pitch], _MOST_LINE_POINTS)
    columns, rows = (pixels // MARKING_CELL).astype(int).T
    chances = softmax(maps["markings"][:, rows, columns].T)

    cells = maps["ground"].reshape(5, -1).T
    on_pitch = np.flatnonzero(cells[:, 4] > 1)
    chosen = _evenly(on_pitch, _MOST_GROUND_POINTS)
    return PitchMaps(
        size=size,
        cell=float(to_picture[0] / VIEW_SIZE[0]),
        paint=paint,
        line_points=from_pixels(pixels, VIEW_SIZE) * to_picture,
        markings=chances.argmax(axis=1),
        sureness=chances.max(axis=1),
        ground_points=picture_grid(VIEW_SIZE, GROUND_CELL)[chosen] * to_picture,
        ground=GROUND_SCALE_M * cells[chosen, :2].astype(float),
        ground_spreads=GROUND_SCALE_M * np.exp(cells[chosen, 2:4]).astype(float),
        pitch_share=len(on_pitch) * GROUND_CELL**2 / fitted.prod(),
    )


def _ridges(paint: Floats) -> Floats:
    """The middles of the lines, in cells from the top left."""
    rows, columns = np.nonzero(paint[1:-1, 1:-1] > 0.3)
    here = paint[rows + 1, columns + 1]
    before = np.stack([paint[rows + 1, columns], paint[rows, columns + 1]], axis=1)
    after = np.stack([paint[rows + 1, columns + 2], paint[rows + 2, columns + 1]], axis=1)
    is_across = np.eye(2, dtype=bool)[(before + after).argmin(axis=1)]
    before, after = before[is_across], after[is_across]
    shift = (after - before) / (before + here + after)
    middles = np.column_stack([columns, rows]) + 1.5 + is_across * shift[:, None]
    return middles[(here >= before) & (here > after)]


def _evenly(rows: np.ndarray, most: int) -> np.ndarray:
    """A fixed shuffle, as every nth cell of a grid would fall in a pattern."""
    return rows[np.random.default_rng(0).permutation(len(rows))[:most]]
