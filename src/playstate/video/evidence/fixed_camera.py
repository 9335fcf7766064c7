"""Boxes for a camera that does not move, from a few marks on the pitch."""

from dataclasses import replace
from typing import Any

import numpy as np

from playstate.core.arrays import Floats, Size, length
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.match import Period
from playstate.read.options import ReadOptions
from playstate.read.tabular.table import source_name
from playstate.read.videos.pitch_points import check_spread, read_pitch_points
from playstate.video.evidence.boxes import PLAYER_HEIGHT_M
from playstate.video.evidence.homography import fit_homography, project, scales

_PLAYER_WIDTH_M = 0.8
_MOST_MISS_SHARE = 0.015  # of the picture's width


def with_projected_boxes(
    period: Period, pitch: Pitch, size: Size, source: Any, options: ReadOptions
) -> Period:
    """`source` is a table of pitch points. Its boxes replace any that the tracking had."""
    name = source_name(source)
    ground, pixels = np.hsplit(read_pitch_points(source, period.number, options), 2)
    check_spread(name, ground, pitch)
    return _with_boxes(period, _camera(name, ground, pixels, size), size)


def _camera(name: str, ground: Floats, pixels: Floats, size: Size) -> Floats:
    homography = fit_homography(ground, pixels, np.ones(len(ground)))[0]
    misses = length(project(homography, ground)[0] - pixels)
    if not (misses <= _MOST_MISS_SHARE * size[0]).all():
        remedy = "Check each point's pixel and signs, and undistort the video of a fisheye lens"
        raise Refusal(name, "no camera sees all the points at those pixels", remedy)
    return homography


def _with_boxes(period: Period, homography: Floats, size: Size) -> Period:
    feet, slopes = project(homography.astype(np.float32), period.positions)
    across, upwards = scales(slopes)
    sides = np.stack([_PLAYER_WIDTH_M * across, PLAYER_HEIGHT_M * upwards], axis=-1)
    corner = feet - sides * np.array([0.5, 1], np.float32)
    middle = corner + sides / 2
    is_shown = ((middle >= 0) & (middle < size)).all(axis=-1, keepdims=True)
    boxes = np.concatenate([corner, sides], axis=-1).round(1)
    return replace(period, boxes=np.where(is_shown, boxes, np.nan))
