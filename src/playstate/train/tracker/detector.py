"""The network that finds people and balls: a heat map of centres, and a box for each cell."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from playstate.core.arrays import Floats, Ints
from playstate.read.labels.pictures import BALL, PERSON
from playstate.train.tracker.crops import SIDE, Crops
from playstate.train.tracker.layers import Merge, Residual, convolution, from_bytes
from playstate.video.detection.boxes import centres, sides
from playstate.video.detection.maps import (
    BALL_BOX,
    BALL_HEAT,
    CELL,
    CHANNELS,
    PERSON_BOX,
    PERSON_HEAT,
    ROLES,
)

BATCH = 16
_ROLE_WEIGHTS = (1.0, 3.0, 2.5)  # goalkeepers and officials are few
_CELLS = SIDE // CELL
_MIDDLES = np.arange(_CELLS) + 0.5
_LEAST_SHOWN = 0.4  # a box with less of it in the crop is neither right nor wrong to find


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            convolution(3, 16, 2), convolution(16, 32, 2), convolution(32, 32)
        )
        self.middle = nn.Sequential(convolution(32, 64, 2), Residual(64))
        self.coarse = nn.Sequential(convolution(64, 96, 2), Residual(96), Residual(96))
        self.to_middle, self.to_fine = Merge(96, 64), Merge(64, 32)
        self.head = nn.Sequential(convolution(32, 32, kernel=1), nn.Conv2d(32, CHANNELS, 1))
        with torch.no_grad():
            self.head.get_parameter("1.weight").mul_(0.1)
            self.head.get_parameter("1.bias")[[PERSON_HEAT, BALL_HEAT]] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(from_bytes(pictures))
        middle = self.middle(fine)
        features = self.to_fine(self.to_middle(self.coarse(middle), middle), fine)
        return self.head(features)


def draw_batch(crops: Crops, rng: Generator) -> dict[str, Tensor]:
    drawn = [crops.draw(rng) for _ in range(BATCH)]
    targets = [targets_of(boxes, kinds) for _, boxes, kinds in drawn]
    batch = {name: np.stack([each[name] for each in targets]) for name in targets[0]}
    batch["pictures"] = np.stack([picture for picture, _, _ in drawn])
    return {name: torch.from_numpy(values) for name, values in batch.items()}


def detector_loss(network: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    maps = network(batch["pictures"]).permute(0, 2, 3, 1)
    logits, heat = maps[..., [PERSON_HEAT, BALL_HEAT]].float(), batch["heat"]
    # The quality focal loss of Li and others 2020: cells that are nearly right count for little.
    errors = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none")
    errors = errors * (logits.sigmoid() - heat).square() * batch["counts"]
    loss = errors.sum() / (BATCH * 2)
    for layer, channels in enumerate((PERSON_BOX, BALL_BOX)):
        cells = (heat[..., layer] > 0.25).nonzero(as_tuple=True)
        found, weights = maps[cells].float(), heat[..., layer][cells]
        wanted = batch["boxes"][..., layer, :][cells]
        # A centre's miss counts as a share of the box, like that of the sides' logarithms.
        scale = torch.cat(
            [1.5 / wanted[:, 2:].exp().clamp(min=2), torch.ones_like(wanted[:, 2:])], 1
        )
        loss = loss + ((found[:, channels] - wanted).abs() * scale).sum(1) @ weights / (BATCH * 16)
        if channels == PERSON_BOX:
            roles = functional.cross_entropy(
                found[:, ROLES],
                batch["kinds"][cells],
                found.new_tensor(_ROLE_WEIGHTS),
                ignore_index=PERSON,
                reduction="none",
            )
            loss = loss + roles @ weights / (BATCH * 32)
    return loss


def targets_of(boxes: Floats, kinds: Ints) -> dict[str, np.ndarray]:
    heat = np.zeros((_CELLS, _CELLS, 2), np.float32)
    counts = np.ones_like(heat)
    wanted = np.zeros((_CELLS, _CELLS, 2, 4), np.float32)
    cell_kinds = np.full((_CELLS, _CELLS), PERSON)
    clipped = boxes.clip(0, SIDE) / CELL
    shown = sides(clipped).prod(axis=1) * CELL**2 / (sides(boxes).prod(axis=1) + 1e-6)
    for box, share, kind in zip(clipped, shown, kinds, strict=True):
        layer, centre, size = int(kind == BALL), centres(box), np.maximum(sides(box), 0.25)
        if share < _LEAST_SHOWN:
            left, top, right, bottom = (box + [-1, -1, 2, 2]).astype(int).clip(0)
            counts[top:bottom, left:right, layer] = 0
            continue
        spread = np.maximum(size * ([0.3, 0.3] if layer else [0.16, 0.09]), 0.65)
        across, down = np.exp(-0.5 * ((_MIDDLES - centre[:, None]) / spread[:, None]) ** 2)
        bump = np.outer(down / down.max(), across / across.max())
        rows, columns = np.nonzero(bump > np.maximum(heat[..., layer], 0.02))
        heat[rows, columns, layer] = bump[rows, columns]
        wanted[rows, columns, layer, :2] = centre - np.column_stack([columns, rows]) - 0.5
        wanted[rows, columns, layer, 2:] = np.log(size)
        if not layer:
            cell_kinds[rows, columns] = kind
    return {
        "heat": heat,
        "counts": np.maximum(counts, heat > 0),
        "boxes": wanted,
        "kinds": cell_kinds,
    }
