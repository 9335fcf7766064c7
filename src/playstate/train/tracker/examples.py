"""A picture with what is known of it, as both networks learn from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO

import cv2
import numpy as np

from playstate.core.arrays import Floats, Ints, Picture, Size
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Period
from playstate.motion import find_motion
from playstate.read.labels.pictures import BALL, KINDS, LabelledPicture
from playstate.video.camera import geometry
from playstate.video.camera.fit import (
    PIXEL,
    camera_from_points,
    fit_camera,
    point_misses,
    usual_camera,
)
from playstate.video.camera.geometry import from_pixels
from playstate.video.camera.paint import find_paint, whiteness
from playstate.video.detection.boxes import centres, sides
from playstate.video.evidence.filming import film_labelled
from playstate.video.tracks.people import FEET_ABOVE_BOTTOM

_MARK_SPREAD = 4 * PIXEL
_FEWEST_MARKS, _FEWEST_PLAYERS = 5, 7
_LEAST_PAINT_FOUND = 0.7
_FRAMES_APART_S, _MOST_FRAMES = 1.5, 300
_BALL_BOX_M = 0.36  # labelled boxes are loose
_LEAST_BALL_CONTRAST = 35


@dataclass(frozen=True, eq=False)
class Example:
    picture: Picture
    boxes: Floats  # (boxes, 4) left, top, right, bottom in pixels
    kinds: Ints  # into KINDS
    camera: Floats | None = None
    is_frame: bool = False  # one of a video's many, which are all alike

    @property
    def people(self) -> Floats:
        return self.boxes[self.kinds != BALL]

    @property
    def size(self) -> Size:
        return self.picture.shape[1], self.picture.shape[0]


def picture_example(labelled: LabelledPicture) -> Example:
    content = np.fromfile(labelled.path, np.uint8) if labelled.path.is_file() else np.zeros(0)
    picture = cv2.imdecode(content, cv2.IMREAD_COLOR_RGB) if len(content) else None
    if picture is None:
        raise Refusal(
            labelled.path, "this picture is missing or damaged", "Mend it, or remove its labels"
        )
    size = np.tile(picture.shape[1::-1], 2)
    boxes = labelled.boxes * (size if labelled.is_in_shares else 1)
    if (sides(boxes) < 0.5).any() or (boxes[:, :2] >= size[:2]).any():
        cause = "a box is under a pixel wide, or lies outside the picture"
        raise Refusal(
            labelled.path, cause, "Give boxes in this picture's pixels, from its top left"
        )
    camera = None
    if len(labelled.marks) >= _FEWEST_MARKS:
        camera = _camera(picture, labelled.marks[:, :2], labelled.marks[:, 2:], Pitch())
    return Example(picture, boxes, labelled.kinds, camera)


def match_examples(labelled: LabelledMatch) -> Iterator[Example]:
    """Frames of a tracked match. Boxes and positions give the camera, and so the ball's box."""
    labelled, footage = film_labelled(labelled)
    match = labelled.match
    for period, motion in zip(match.periods, find_motion(match), strict=True):
        kinds = np.where(motion.keeper, KINDS.index("goalkeeper"), KINDS.index("player"))
        if period.boxes is None or not footage.shows(period.number):
            continue
        is_boxed = np.isfinite(period.boxes[..., 0]).sum(axis=1) >= _FEWEST_PLAYERS
        frames = np.flatnonzero(is_boxed & footage.covers(period.number, period.time))
        frames = frames[
            :: max(round(_FRAMES_APART_S / period.frame_s), len(frames) // _MOST_FRAMES, 1)
        ]
        for frame, picture in zip(
            frames, footage.frames(period.number, period.time[frames]), strict=True
        ):
            if example := _frame_example(picture, period, int(frame), kinds, match.pitch):
                yield example


def on_disk(examples: Iterable[Example], file: IO[bytes]) -> list[Example]:
    """With their pictures in `file`, so that any number of them fits in memory."""
    kept = []
    for example in examples:
        kept.append(
            (replace(example, picture=np.zeros(0, np.uint8)), file.tell(), example.picture.shape)
        )
        file.write(example.picture.tobytes())
    file.flush()
    stored = np.asarray(np.memmap(file, np.uint8, "r")) if kept else np.zeros(0, np.uint8)
    return [
        replace(each, picture=stored[at : at + np.prod(shape)].reshape(shape))
        for each, at, shape in kept
    ]


def _frame_example(
    picture: Picture, period: Period, frame: int, kinds: Ints, pitch: Pitch
) -> Example | None:
    assert period.boxes is not None
    size = picture.shape[1], picture.shape[0]
    is_boxed = np.isfinite(period.boxes[frame, :, 0])
    corners, extents = np.hsplit(period.boxes[frame, is_boxed].astype(float), 2)
    boxes, kinds = np.hstack([corners, corners + extents]), kinds[is_boxed]
    is_whole = ((corners > 0) & (boxes[:, 2:] < np.subtract(size, 1))).all(axis=1)
    feet = np.column_stack([centres(boxes)[:, 0], boxes[:, 3] - FEET_ABOVE_BOTTOM * extents[:, 1]])
    if is_whole.sum() < _FEWEST_PLAYERS:
        return None
    camera = _camera(
        picture, period.positions[frame, is_boxed][is_whole].astype(float), feet[is_whole], pitch
    )
    if camera is None:
        return None
    if period.ball is not None:
        ball = period.ball[frame] * [*(camera[geometry.PITCH] / [pitch.length, pitch.width]), 1]
        middle, beside = geometry.to_pixels(
            geometry.project(camera, ball + [[0, 0, 0], [_BALL_BOX_M / 2, 0, 0]]), size
        )
        if (abs(middle - np.divide(size, 2)) < np.divide(size, 2) - 3).all():
            around = whiteness(cv2.getRectSubPix(picture, (15, 15), (middle - 0.5).tolist()))
            if around[6:9, 6:9].max() > np.median(around) + _LEAST_BALL_CONTRAST:
                half = np.linalg.norm(beside - middle)
                boxes, kinds = (
                    np.vstack([boxes, [*(middle - half), *(middle + half)]]),
                    np.append(kinds, BALL),
                )
    return Example(picture, boxes, kinds, camera, is_frame=True)


def _camera(picture: Picture, ground: Floats, pixels: Floats, pitch: Pitch) -> Floats | None:
    """From marks that were placed roughly, made exact on the paint. None if the paint disagrees."""
    points, white = from_pixels(pixels, (picture.shape[1], picture.shape[0])), whiteness(picture)
    camera = camera_from_points(ground, points, _MARK_SPREAD, usual_camera(pitch)).camera

    def marks(cameras: Floats) -> Floats:
        # The marks are on a pitch of the stated size, and the true one may differ.
        stretch = cameras[:, None, geometry.PITCH] / np.array([pitch.length, pitch.width])
        return point_misses(ground * stretch, points, _MARK_SPREAD)(cameras)

    for reach in (16, 12, 8, 5, 3):
        paint = find_paint(white, camera, reach * PIXEL)
        camera = fit_camera(camera, usual_camera(), [marks, paint.misses(reach / 3)]).camera
    is_right = camera[geometry.HEIGHT] > 1 and paint.is_found.sum() > _LEAST_PAINT_FOUND * len(
        paint.points
    )
    return camera if is_right else None
