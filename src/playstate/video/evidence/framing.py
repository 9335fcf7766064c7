"""Where each player's crop lies in the picture, and what its pixels mean on the pitch."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, Ints, Size, length
from playstate.core.match import Period
from playstate.motion import RATE_HZ, Motion
from playstate.video.evidence.boxes import PLAYER_HEIGHT_M, boxes_at
from playstate.video.evidence.homography import fit_homography, project, scales

# A crop sequence is a burst of crops of one player, round one frame of the motion.
BURST = 5
BURST_S = (np.arange(BURST) - BURST // 2) / (BURST * RATE_HZ)
# In a crop's pixels, whatever the video's size: its own size, the player's, and where they stand.
CROP_SIZE = (64, 48)
PLAYER_PIXELS = 22.0
FEET = (32.0, 35.0)

_FEWEST_FOR_CAMERA = 6
_LEAST_FIRMNESS = 0.01
_MOST_MISS_HEIGHTS = 0.3
_MOST_HEIGHT_RATIO = 1.5
_LEAST_DEPTH_SHARE = 0.05  # from lower than three degrees, the grass shows no depth
# Metres per crop pixel for a camera on the main stand, where too few are in view to place it.
_USUAL_TO_GROUND = np.diag([1.0, -2.0]) * PLAYER_HEIGHT_M / PLAYER_PIXELS


@dataclass(frozen=True, eq=False)
class Framing:
    """Every array begins (frames, players), and is NaN for those off screen."""

    feet: Floats  # (..., BURST, 2) in the video's pixels
    zoom: Floats  # the video's pixels for each of the crop's
    to_ground: Floats  # (..., 2, 2) from a step in the crop to one on the grass, in metres


def frame_players(period: Period, motion: Motion, frames: Ints, size: Size) -> Framing:
    """Boxes jump as limbs swing, so the camera is found from all of them, and places each crop."""
    times = motion.time[frames, None] + BURST_S
    boxes = boxes_at(period, times.ravel()).reshape(len(frames), BURST, -1, 4)
    boxes = np.where(np.isnan(boxes), boxes[:, BURST // 2, None], boxes)
    corner, sides = boxes[..., :2], boxes[..., 2:]
    box_feet = corner + sides * [0.5, 1]
    ground = burst_positions(motion, frames[:, None], np.arange(len(motion.team))).swapaxes(1, 2)
    is_whole = ((corner > 0.5) & (corner + sides < np.array(size) - 0.5)).all(axis=-1)
    weights = (is_whole & ~np.isnan(ground[..., 0])).astype(float)
    for _ in range(2):  # the second fit gives little say to boxes that the first missed
        camera, firmness = fit_homography(ground, box_feet, weights)
        feet, slopes = project(camera, ground)
        miss = length(feet - box_feet) / sides[..., 1] / _MOST_MISS_HEIGHTS
        weights = (weights > 0) * np.nan_to_num(1 / (1 + miss**4))
    is_placed = (weights.sum(axis=-1) > _FEWEST_FOR_CAMERA - 1) & (firmness > _LEAST_FIRMNESS)

    box_height = sides[..., 1].max(axis=1)
    # A box that the picture's edge cuts says nothing of its player's size.
    usual_height = np.fmax.reduce(box_height, axis=1, keepdims=True) / _MOST_HEIGHT_RATIO
    is_cut = ~is_whole.all(axis=1)
    box_height = np.where(is_cut, np.maximum(box_height, usual_height), box_height)
    slopes = slopes.mean(axis=1)
    across, upwards = scales(slopes)
    height = upwards * PLAYER_HEIGHT_M
    fits = is_placed.all(axis=1)[:, None] & (miss.mean(axis=1) < 1 + 3 * is_cut)
    fits &= abs(np.log(height / box_height)) < np.log(_MOST_HEIGHT_RATIO)
    fits &= abs(np.linalg.det(np.nan_to_num(slopes))) > _LEAST_DEPTH_SHARE * across**2

    zoom = np.where(fits, height, box_height) / PLAYER_PIXELS
    to_ground = np.tile(_USUAL_TO_GROUND, (*fits.shape, 1, 1))
    to_ground[fits] = np.linalg.inv(slopes[fits]) * zoom[fits, None, None]
    feet = np.where(fits[:, None, :, None], feet, box_feet)
    return Framing(feet.swapaxes(1, 2), zoom, to_ground.astype(np.float32))


def burst_positions(motion: Motion, frame: Ints, column: Ints) -> Floats:
    """(..., BURST, 2)."""
    position, velocity = motion.position[frame, column], motion.velocity[frame, column]
    return position[..., None, :] + velocity[..., None, :] * BURST_S[:, None]


def place_in_crop(offset: Floats, to_ground: Floats) -> Floats:
    """The pixels of points (..., BURST, 3) metres from the player; an unknown height is 0."""
    pixels = offset[..., :2] @ np.linalg.inv(to_ground).mT + FEET
    pixels[..., 1] -= np.nan_to_num(offset[..., 2]) * PLAYER_PIXELS / PLAYER_HEIGHT_M
    return pixels
