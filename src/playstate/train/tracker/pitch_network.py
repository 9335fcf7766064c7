"""The network that finds the lines, says which each is, and guesses every cell's place."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from playstate.core.arrays import Floats, Picture
from playstate.core.game import Pitch
from playstate.train.tracker.layers import Merge, Residual, convolution, from_bytes
from playstate.train.tracker.views import Views
from playstate.video.camera import geometry
from playstate.video.camera.maps import (
    GROUND_CELL,
    GROUND_SCALE_M,
    MARKING_CELL,
    PAINT_CELL,
    VIEW_SIZE,
)
from playstate.video.camera.markings import MARKINGS, marking_points

BATCH = 6
_WIDE = 128
_NO_MARKING = 255
_RUN_OFF_M = 2.0


class _Attention(nn.Module):
    """Lets each part of the picture use all the others: a line alone does not say which it is."""

    def __init__(self) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(_WIDE), nn.Linear(_WIDE, 3 * _WIDE))
        self.answer = nn.Linear(_WIDE, _WIDE)
        self.think = nn.Sequential(
            nn.LayerNorm(_WIDE), nn.Linear(_WIDE, 2 * _WIDE), nn.ReLU(), nn.Linear(2 * _WIDE, _WIDE)
        )

    def forward(self, cells: Tensor) -> Tensor:
        query, key, value = self.ask(cells).unflatten(-1, (3, 4, -1)).permute(2, 0, 3, 1, 4)
        # Written out, as PyTorch's fused attention trains slowly on a CPU.
        heard = (query * query.shape[-1] ** -0.5 @ key.transpose(2, 3)).softmax(dim=-1) @ value
        cells = cells + self.answer(heard.transpose(1, 2).flatten(2))
        return cells + self.think(cells)


class PitchNetwork(nn.Module):
    OUTPUTS = ("paint", "markings", "ground")

    def __init__(self) -> None:
        super().__init__()
        self.by_4 = nn.Sequential(convolution(3, 16, 2), convolution(16, 32, 2))
        self.by_8 = nn.Sequential(convolution(32, 48, 2), convolution(48, 48))
        self.by_16 = nn.Sequential(convolution(48, 96, 2), Residual(96))
        self.by_32 = convolution(96, _WIDE, 2)
        across, down = (torch.linspace(-1, 1, side // 32) for side in VIEW_SIZE)
        places = torch.cartesian_prod(down, across)
        self.places = nn.Parameter(
            0.5 * torch.sin(places @ (2 * torch.randn(2, _WIDE)) + 6 * torch.rand(_WIDE))
        )
        self.whole = nn.Sequential(*(_Attention() for _ in range(4)))
        self.to_16, self.to_8, self.to_4 = Merge(_WIDE, 96), Merge(96, 48), Merge(48, 32)
        self.paint = nn.Conv2d(32, (4 // PAINT_CELL) ** 2, 1)
        self.markings = nn.Conv2d(32, len(MARKINGS), 1)
        self.ground = nn.Conv2d(48, 5, 1)
        nn.init.constant_(self.paint.get_parameter("bias"), -3)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        by_4 = self.by_4(from_bytes(pictures))
        by_8 = self.by_8(by_4)
        by_16 = self.by_16(by_8)
        by_32 = self.by_32(by_16)
        cells = self.whole(by_32.flatten(2).transpose(1, 2) + self.places)
        whole = cells.unflatten(1, by_32.shape[2:]).permute(0, 3, 1, 2)
        by_8 = self.to_8(self.to_16(whole, by_16), by_8)
        by_4 = self.to_4(by_8, by_4)
        paint = functional.pixel_shuffle(self.paint(by_4), 4 // PAINT_CELL)[:, 0]
        return paint, self.markings(by_4), self.ground(by_8)


def draw_batch(views: Views, rng: Generator) -> dict[str, Tensor]:
    drawn = [views.draw(rng) for _ in range(BATCH)]
    rows = [{"pictures": picture, **_targets(camera, shown)} for picture, camera, shown in drawn]
    return {name: torch.from_numpy(np.stack([row[name] for row in rows])) for name in rows[0]}


def pitch_loss(network: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    paint, markings, ground = network(batch["pictures"])
    loss = 25 * functional.binary_cross_entropy_with_logits(paint.float(), batch["paint"] / 255)
    cells = (batch["markings"] != _NO_MARKING).nonzero(as_tuple=True)
    named = markings.permute(0, 2, 3, 1)[cells].float()
    wrong = functional.cross_entropy(named, batch["markings"][cells].long(), reduction="sum")
    loss = loss + 1.5 * wrong / (len(named) + 100)
    ground, is_pitch = ground.permute(0, 2, 3, 1).float(), batch["is_pitch"]
    loss = loss + 2 * functional.binary_cross_entropy_with_logits(ground[..., 4], is_pitch)
    # A Laplace likelihood, so that the network says how sure it is of each place.
    spread = ground[..., 2:4].clamp(-4.5, 2)
    misses = (ground[..., :2] - batch["ground"]).abs()
    surprise = (0.25 * (misses / spread.exp() + spread) + misses).sum(dim=-1)
    return loss + (surprise * is_pitch).sum() / (is_pitch.sum() + 100)


def _targets(camera: Floats | None, shown: Picture | None) -> dict[str, np.ndarray]:
    paint, markings, is_pitch = (
        np.full((VIEW_SIZE[1] // cell, VIEW_SIZE[0] // cell), fill, np.uint8)
        for cell, fill in ((PAINT_CELL, 0), (MARKING_CELL, _NO_MARKING), (GROUND_CELL, 0))
    )
    ground = np.zeros((*is_pitch.shape, 2))
    if camera is not None:
        _draw_markings(camera, paint, markings)
        places = geometry.on_ground(camera, geometry.picture_grid(VIEW_SIZE, GROUND_CELL))
        is_pitch.flat[:] = geometry.beyond_lines(camera, places) < _RUN_OFF_M
        standard = np.divide(
            [Pitch().length, Pitch().width], camera[geometry.LENGTH : geometry.WIDTH + 1]
        )
        ground.reshape(-1, 2)[:] = np.nan_to_num(places).clip(-99, 99) * standard / GROUND_SCALE_M
    if shown is not None:
        for target, cell, fill in (
            (paint, PAINT_CELL, 0),
            (markings, MARKING_CELL, _NO_MARKING),
            (is_pitch, GROUND_CELL, 0),
        ):
            target[shown[cell // 2 :: cell, cell // 2 :: cell] == 0] = fill
    return {
        "paint": paint,
        "markings": markings,
        "is_pitch": is_pitch.astype(np.float32),
        "ground": ground.astype(np.float32),
    }


def _draw_markings(camera: Floats, paint: Picture, markings: Picture) -> None:
    places, numbers = marking_points(camera, 1.5)
    pixels = geometry.to_pixels(geometry.project(camera, places), VIEW_SIZE)
    is_near = abs(pixels - np.divide(VIEW_SIZE, 2)).max(axis=1) < VIEW_SIZE[0]
    starts = np.flatnonzero(is_near[:-1] & is_near[1:] & (np.diff(numbers) == 0))
    ends = np.stack([pixels[starts], pixels[starts + 1]], axis=1)
    fine, coarse = (
        np.rint(16 * (ends / cell - 0.5)).astype(np.int32) for cell in (PAINT_CELL, MARKING_CELL)
    )
    cv2.polylines(paint, fine, False, (255,), 1, cv2.LINE_AA, 4)
    # Wide and then narrow, so that where two lines are close each keeps its own middle.
    for thickness in (2, 1):
        for number in np.unique(numbers[starts]).tolist():
            cv2.polylines(
                markings,
                coarse[numbers[starts] == number],
                False,
                (number,),
                thickness,
                cv2.LINE_8,
                4,
            )
