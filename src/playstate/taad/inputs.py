"""What the network is given for a clip, in training and in analysis alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor

from playstate.actions.ochin import NO_EDGE, GameGraph, with_ends_changed
from playstate.arrays import Bools, Floats, Ints

_GREY = 115


@dataclass(frozen=True, eq=False)
class ClipInput:
    """Its players are the graph's columns."""

    graph: GameGraph
    # (views, frames, height, width, 3): the whole picture, or a tile for each player on screen.
    pictures: Ints
    view: Ints  # (players,) the one that shows each player
    boxes: Floats  # (frames, players, 4) left, top, right, bottom in that view; NaN off screen

    @property
    def on_screen(self) -> Bools:
        return ~np.isnan(self.boxes[..., 0])

    def mirrored(self) -> "ClipInput":
        boxes = self.boxes.copy()
        boxes[..., [0, 2]] = self.pictures.shape[3] - boxes[..., [2, 0]]
        graph = replace(self.graph, state=with_ends_changed(self.graph.state))
        pictures = torch.from_numpy(self.pictures).flip(3).numpy()  # quicker than NumPy's
        return ClipInput(graph, pictures, self.view, boxes)


def clip_input(graph: GameGraph, pictures: Ints, boxes: Floats, tile: int | None) -> ClipInput:
    """`pictures` is (frames, height, width, 3). `boxes` has x, y, w, h for every column."""
    frames, height, width, _ = pictures.shape
    place, sides = np.split(boxes[:, graph.columns], 2, axis=2)
    corners = np.concatenate([place, place + sides], axis=2).clip(0, [width, height] * 2)
    on_screen = (corners[..., 2:] > corners[..., :2]).all(axis=2)
    corners = np.where(on_screen[..., None], corners, np.nan).astype(np.float32)
    if tile is None:
        return ClipInput(graph, pictures[None], np.zeros(len(graph.columns), int), corners)

    centre = np.nan_to_num(corners[..., :2] + corners[..., 2:]) / 2
    origin = np.rint(centre - tile / 2).astype(int).clip(0, [width - tile, height - tile])
    shown = on_screen.any(axis=0)
    left, top = origin[:, shown].T
    rows = pictures.reshape(frames, height, -1)
    squares = sliding_window_view(rows, (tile, 3 * tile), axis=(1, 2))  # type: ignore[call-overload]
    tiles = squares[np.arange(frames), top, 3 * left].reshape(-1, frames, tile, tile, 3)
    tiles[~on_screen[:, shown].T] = _GREY
    corners -= np.tile(origin, 2)
    return ClipInput(graph, np.ascontiguousarray(tiles), shown.cumsum() - 1, corners.clip(0, tile))


def as_batch(clips: Sequence[ClipInput]) -> dict[str, Tensor]:
    """Clips of one length. Those with fewer players are filled up with unseen ones."""
    players = max(len(clip.view) for clip in clips)
    first_views = np.cumsum([0, *(len(clip.pictures) for clip in clips)])
    views = [(clip.view + first)[None] for clip, first in zip(clips, first_views, strict=False)]
    return {
        "pictures": torch.from_numpy(np.concatenate([clip.pictures for clip in clips])),
        "view": stacked(views, 0)[:, 0],
        "boxes": stacked([clip.boxes for clip in clips], np.nan),
        "state": stacked([clip.graph.state for clip in clips], 0),
        "neighbours": stacked([_renumbered(clip.graph, players) for clip in clips], NO_EDGE),
    }


def stacked(arrays: Sequence[Any], filler: float) -> Tensor:
    """Arrays of (frames, players, ...) as one of (clips, frames, the most players, ...)."""
    frames, _, *rest = arrays[0].shape
    players = max(array.shape[1] for array in arrays)
    whole = np.full((len(arrays), frames, players, *rest), filler, arrays[0].dtype)
    for clip, array in enumerate(arrays):
        whole[clip, :, : array.shape[1]] = array
    return torch.from_numpy(whole)


def _renumbered(graph: GameGraph, players: int) -> Ints:
    frame, player = np.divmod(graph.neighbours, len(graph.columns))
    return np.where(graph.neighbours == NO_EDGE, NO_EDGE, frame * players + player)
