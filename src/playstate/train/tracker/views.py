"""The pitch network's training views: labelled pictures aimed anew, drawn pitches, and no pitch."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from playstate.core.arrays import Floats, Picture
from playstate.train.tracker import sprites
from playstate.train.tracker.crops import Crops, shares_of
from playstate.train.tracker.drawn_pitch import DrawnPitches, any_camera
from playstate.train.tracker.examples import Example
from playstate.train.tracker.variety import varied, write_words
from playstate.video.camera import geometry
from playstate.video.camera.geometry import on_ground, picture_grid, project, to_pixels
from playstate.video.camera.maps import VIEW_SIZE

_LABELLED_SHARE, _NO_PITCH_SHARE = 0.36, 0.04
_FRAMES_SHARE = 0.17


class Views:
    def __init__(self, examples: Sequence[Example], crops: Crops, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self._examples = [each for each in examples if each.camera is not None]
        self._shares = shares_of(self._examples, _FRAMES_SHARE)
        self._drawn = DrawnPitches(_stands(examples, rng), rng)
        self._people = [crops.person(rng) for _ in range(1000)]

    def draw(self, rng: Generator) -> tuple[Picture, Floats | None, Picture | None]:
        """A picture, its camera, and a mask of the part that shows anything, if not all does."""
        choice, shown = rng.random(), None
        if choice < _NO_PITCH_SHARE:
            picture, camera = self._no_pitch(rng), None
        elif choice < _NO_PITCH_SHARE + _LABELLED_SHARE and self._examples:
            example = self._examples[rng.choice(len(self._examples), p=self._shares)]
            picture, camera, shown = _aimed_anew(example, rng)
        else:
            camera = any_camera(rng)
            picture = self._drawn.draw(camera, VIEW_SIZE, rng)
            self._add_people(picture, camera, rng)
        for _ in range(rng.poisson(0.8)):
            write_words(picture, rng, rng.uniform(5, 18), rng.random() < 0.6)
        if camera is not None and rng.random() < 0.12:  # a picture of another shape, padded
            shown = np.ones(VIEW_SIZE[::-1], np.uint8) if shown is None else shown
            part = shown if rng.random() < 0.5 else shown.T
            bar = int(len(part) * rng.uniform(0.03, 0.27))
            part[:bar] = part[-bar:] = 0
        picture = varied(picture, rng)
        return picture if shown is None else cv2.copyTo(picture, shown), camera, shown

    def _add_people(self, picture: Picture, camera: Floats, rng: Generator) -> None:
        middle = np.nan_to_num(on_ground(camera, np.zeros((1, 2)))).clip(-40, 40)
        ground = middle + rng.normal(0, [14, 12], (rng.integers(4, 20), 2))
        points = project(camera, ground)
        heights = geometry.standing_height(camera, ground) * VIEW_SIZE[0]
        is_shown = geometry.is_in_picture(points, VIEW_SIZE) & (heights > 3) & (heights < 150)
        for feet, height in zip(
            to_pixels(points[is_shown], VIEW_SIZE), heights[is_shown], strict=True
        ):
            sprite = sprites.resized(self._people[rng.integers(len(self._people))], height)
            sprites.paste(picture, sprite.layer, sprites.corner_for(sprite, feet))

    def _no_pitch(self, rng: Generator) -> Picture:
        """A crowd, or a close-up of people on grass."""
        if rng.random() < 0.4:
            return self._drawn.stand(VIEW_SIZE, rng)
        camera = any_camera(rng)
        camera[geometry.ZOOM] = np.log(rng.uniform(9, 30))
        picture = cv2.blur(self._drawn.draw(camera, VIEW_SIZE, rng), (5, 5))
        for _ in range(rng.integers(1, 4)):
            height = VIEW_SIZE[1] * rng.uniform(0.55, 1.8)
            sprite = sprites.resized(self._people[rng.integers(len(self._people))], height)
            feet = rng.uniform([0.1, 0], [0.9, 0.3]) * VIEW_SIZE + [0, height]
            sprites.paste(picture, sprite.layer, sprites.corner_for(sprite, feet))
        return picture


def _aimed_anew(example: Example, rng: Generator) -> tuple[Picture, Floats, Picture]:
    """What the same camera would have seen, had it turned and zoomed a little differently."""
    assert example.camera is not None
    source, camera = example.picture, example.camera.copy()
    closer = rng.triangular(-0.2, 0.1, 0.4 if example.is_frame else 1.0)
    room = max(1 - np.exp(-closer), 0) / 2 + 0.05
    turn = rng.uniform(-1, 1, 2) * room * [1, 0.45] / np.exp(camera[geometry.ZOOM])
    camera[[geometry.PAN, geometry.TILT]] += turn
    camera[geometry.ZOOM] += closer
    camera[geometry.ROLL] += rng.normal(0, 0.02)
    if rng.random() < 0.15:
        camera[geometry.BARREL] -= rng.uniform(0, 0.8)
    if not example.is_frame:  # as a higher or a lower camera
        camera[geometry.STRETCH] += rng.normal(0, 0.1)
    sights = geometry.sight_lines(camera, picture_grid(VIEW_SIZE, 4))
    points = project(example.camera, camera[geometry.PLACE] + sights)
    fewer = min(VIEW_SIZE[0] * np.exp(closer) * 1.2 / example.size[0], 1)
    source = cv2.resize(
        source, None, fx=fewer, fy=fewer, interpolation=cv2.INTER_AREA if fewer < 0.6 else 1
    )
    pixels = np.nan_to_num(to_pixels(points, source.shape[1::-1]) - 0.5, nan=-1e4)
    pixels = cv2.resize(pixels.astype(np.float32).reshape(VIEW_SIZE[1] // 4, -1, 2), VIEW_SIZE)
    picture = cv2.remap(source, pixels, None, cv2.INTER_LINEAR)
    shown = cv2.inRange(pixels, (0, 0), (source.shape[1] - 1, source.shape[0] - 1))
    if rng.random() < 0.5:
        picture, shown = cv2.flip(picture, 1), cv2.flip(shown, 1)
        camera[[geometry.PAN, geometry.ROLL, geometry.X]] *= -1
    return picture, camera, shown


def _stands(examples: Sequence[Example], rng: Generator) -> list[Picture]:
    """What lies above the far side's people or lines in each real picture."""
    stands = [rng.integers(0, 255, (64, 64, 3), np.uint8)]
    for example in examples:
        far_side = example.people[:, 1]
        if example.camera is not None:
            line = np.column_stack([np.linspace(-55, 55, 30), np.full(30, 37.0)])
            points = project(example.camera, line)
            far_side = to_pixels(points[abs(points[:, 0]) < 0.55], example.size)[:, 1]
        elif example.size[0] < 2 * example.size[1]:
            continue  # only in a panorama is everything above the people off the pitch
        if not example.is_frame and len(far_side) and far_side.min() > 50:
            # A panorama's sky and trees are what most clubs have for stands.
            stands += [example.picture[: int(far_side.min())]] * (
                4 if example.camera is None else 1
            )
    return stands
