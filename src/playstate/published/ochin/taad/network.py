"""From clips and the players' boxes to each player's action logits in each frame."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import roi_align

from playstate.published.ochin.graph_network import ActionHead, GraphNetwork
from playstate.published.ochin.taad.sizes import Size
from playstate.published.ochin.taad.x3d import X3D

_PIXEL_MEAN, _PIXEL_DEVIATION = 0.45, 0.225
_PYRAMID_STRIDE = 8
_BINS = (4, 2)


class Taad(nn.Module):
    def __init__(self, size: Size, with_graph: bool) -> None:
        super().__init__()
        features = size.widths[-1]
        self.size, self.with_graph = size, with_graph
        self.backbone = X3D(size)
        self.pyramid = _Pyramid(*size.widths[1:])
        self.head = GraphNetwork(features) if with_graph else ActionHead(features)

    def forward(self, batch: Mapping[str, Tensor]) -> Tensor:
        """`batch` is from inputs.as_batch. The logits are (clips, frames, players, classes)."""
        visual = self.player_features(batch["pictures"], batch["boxes"], batch["view"])
        if self.with_graph:
            return self.head(batch["state"], batch["neighbours"], visual)
        return self.head(visual)

    def player_features(self, pictures: Tensor, boxes: Tensor, view: Tensor) -> Tensor:
        """(clips, frames, players, features), which are 0 for a player who is off screen."""
        clips = (pictures.permute(0, 4, 1, 2, 3) / 255 - _PIXEL_MEAN) / _PIXEL_DEVIATION
        maps = self.pyramid(*self.backbone(clips)[1:])
        on_screen = ~boxes[..., 0].isnan()
        clip, frame, player = on_screen.nonzero(as_tuple=True)
        picture = view[clip, player] * boxes.shape[1] + frame
        regions = torch.cat([picture[:, None], boxes[on_screen]], dim=1)
        # Half precision cannot hold pixel coordinates.
        with torch.autocast(maps.device.type, enabled=False):
            bins = roi_align(maps.float(), regions, _BINS, 1 / _PYRAMID_STRIDE)
        features = bins.new_zeros((*on_screen.shape, maps.shape[1]))
        features[on_screen] = bins.mean(dim=(2, 3))
        return features


class _Pyramid(nn.Module):
    """Merges the last three stages, coarsest first, into one map for each frame at stride 8."""

    def __init__(self, fine: int, middle: int, coarse: int) -> None:
        super().__init__()
        self.merges = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(coarse + lateral, coarse, 3, padding=1, bias=False),
                nn.BatchNorm2d(coarse),
                nn.GELU(),
            )
            for lateral in (middle, fine)
        )

    def forward(self, *stages: Tensor) -> Tensor:
        maps, *laterals = (stage.transpose(1, 2).flatten(0, 1) for stage in reversed(stages))
        for merge, lateral in zip(self.merges, laterals, strict=True):
            enlarged = functional.interpolate(maps, lateral.shape[-2:])
            maps = merge(torch.cat([enlarged, lateral], dim=1))
        return maps
