"""One period as the network meets it: game state, boxes and pictures, on one grid of frames."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.match import Match
from playstate.motion import Motion
from playstate.published.ochin.game_graph import game_graph
from playstate.published.ochin.taad.inputs import ClipInput
from playstate.published.ochin.taad.sizes import Size
from playstate.video.evidence.boxes import boxes_at
from playstate.video.evidence.footage import Footage

_GREY = 115


class Scene:
    """A *shot* is what the network sees of one frame: the picture, or its players' tiles."""

    def __init__(self, match: Match, motion: Motion, footage: Footage, size: Size) -> None:
        self.motion, self.footage, self.size = motion, footage, size
        # (frames, players, 4) left, top, right, bottom in the scaled picture; NaN off screen
        self.corners = np.full((*motion.seen.shape, 4), np.nan, np.float32)
        (period,) = (each for each in match.periods if each.number == motion.period)
        is_filmed = footage.covers(period.number, motion.time)
        if is_filmed.any():
            boxes = boxes_at(period, motion.time[is_filmed])
            self.corners[is_filmed] = _corners(boxes, footage.size(period.number), size.frame)
        self.corners[~motion.seen] = np.nan
        self.on_screen: Bools = ~np.isnan(self.corners[..., 0])

    def shots(self, frames: Ints) -> Iterator[Ints]:
        """For each of the rising `frames`: (1, height, width, 3), or (players on screen, ...)."""
        times, tile = self.motion.time[frames], self.size.tile
        pictures = self.footage.frames(self.motion.period, times, self.size.frame)
        for frame, picture in zip(frames, pictures, strict=True):
            if tile is None:
                yield picture[None]
            else:
                left, top = self._origins(self.corners[frame, self.on_screen[frame]], tile).T
                rows = picture.reshape(len(picture), -1)
                squares = sliding_window_view(rows, (tile, 3 * tile))
                yield squares[top, 3 * left].reshape(-1, tile, tile, 3)

    def clip(self, frames: slice, shots: Sequence[Ints], wanted: Bools | None = None) -> ClipInput:
        """Players who are not `wanted` are taken to be off screen."""
        graph, tile = game_graph(self.motion, frames), self.size.tile
        on_screen = self.on_screen[frames]
        used = on_screen if wanted is None else on_screen & wanted
        corners = np.where(used[..., None], self.corners[frames], np.nan)[:, graph.columns]
        if tile is None:
            whole = np.concatenate(shots)[None]
            return ClipInput(graph, whole, np.zeros(len(graph.columns), int), corners)

        has_tile = used.any(axis=0)
        view = has_tile.cumsum() - 1
        tiles = np.full((has_tile.sum(), len(shots), tile, tile, 3), _GREY, np.uint8)
        for frame, shot in enumerate(shots):
            tiles[view[used[frame]], frame] = shot[used[frame, on_screen[frame]]]
        corners -= np.tile(self._origins(corners, tile), 2)
        return ClipInput(graph, tiles, view[graph.columns], corners.clip(0, tile))

    def _origins(self, corners: Floats, tile: int) -> Ints:
        centres = np.nan_to_num(corners[..., :2] + corners[..., 2:]) / 2
        return np.rint(centres - tile / 2).astype(int).clip(0, np.subtract(self.size.frame, tile))


def _corners(boxes: Floats, source: tuple[int, int], scaled: tuple[int, int]) -> Floats:
    corners = np.concatenate([boxes[..., :2], boxes[..., :2] + boxes[..., 2:]], axis=-1)
    corners = (corners * np.tile(np.divide(scaled, source), 2)).clip(0, scaled * 2)
    is_inside = (corners[..., 2:] > corners[..., :2]).all(axis=-1)
    return np.where(is_inside[..., None], corners, np.nan)
