"""People and balls to paste into pictures: cut out of labelled ones, or drawn."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from playstate.core.arrays import Floats, Picture
from playstate.read.labels.pictures import BALL
from playstate.train.tracker.examples import Example

_MARGIN = 3
_LEAST_HEIGHT = 30
_SKINS = np.array([[232, 185, 160], [205, 150, 115], [150, 100, 70], [80, 52, 40]], float)
_BALL_COLOURS = np.array([[245, 245, 245]] * 8 + [[240, 230, 60], [245, 130, 40]], float)


@dataclass(frozen=True, eq=False)
class Sprite:
    layer: Floats  # (height, width, 4): RGB already multiplied by the opacity, then the opacity
    box: Floats  # left, top, right, bottom within the layer
    kind: int


def cut_out(examples: Iterable[Example]) -> list[Sprite]:
    """Everyone, and every ball, that has only plain grass behind it."""
    sprites = []
    for example in examples:
        for box, kind in zip(example.boxes, example.kinds, strict=True):
            left, top = np.floor(box[:2]).astype(int) - _MARGIN
            right, bottom = np.ceil(box[2:]).astype(int) + _MARGIN
            corner = np.array([left, top] * 2)
            meets = (example.boxes[:, :2] < [right, bottom]) & (example.boxes[:, 2:] > [left, top])
            is_large = kind == BALL or box[3] - box[1] >= _LEAST_HEIGHT
            if is_large and min(left, top) >= 0 and meets.all(axis=1).sum() == 1:
                layer = _matte(example.picture[top:bottom, left:right])
                if layer is not None:
                    sprites.append(Sprite(layer, box - corner, int(kind)))
    return sprites


def _matte(patch: Picture) -> Floats | None:
    pixels = patch.astype(np.float32)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    grass = np.median(rim, axis=0)
    if np.percentile(np.linalg.norm(rim - grass, axis=-1), 97) > 24:
        return None
    # Grass that is a little darker or lighter is still grass.
    shade = (pixels @ grass / (grass @ grass + 1)).clip(0.8, 1.1)[..., None]
    opacity = ((np.linalg.norm(pixels - shade * grass, axis=-1) - 11) / 24).clip(0, 1)
    opacity = np.maximum(opacity, 0.8 * cv2.morphologyEx(opacity, cv2.MORPH_CLOSE, np.ones((3, 3))))
    opacity[[0, -1]] = opacity[:, [0, -1]] = 0
    if opacity.mean() < 0.04:
        return None
    colour = (pixels - (1 - opacity[..., None]) * grass).clip(0) * (opacity[..., None] > 0)
    return np.dstack([colour, opacity]).astype(np.float32)


def kit_colour(rng: Generator) -> Floats:
    """White and dark are as common in kits as all the hues together."""
    choice = rng.random()
    if choice < 0.28:
        return rng.uniform(200, 245) + rng.normal(0, 5, 3)
    if choice < 0.48:
        return rng.uniform(12, 45) + rng.uniform(0, 14, 3)
    hsv = np.array([[[rng.uniform(0, 360), rng.uniform(0.3, 1), rng.uniform(0.3, 1)]]], np.float32)
    return 245 * cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)[0, 0].astype(float)


def in_another_kit(sprite: Sprite, rng: Generator) -> Sprite:
    """A new shirt, shorts and socks, which keep some of the old ones' folds."""
    layer = sprite.layer.copy()
    top, height = sprite.box[1], sprite.box[3] - sprite.box[1]
    for start, end in ((0.16, 0.48), (0.48, 0.64), (0.76, 0.93), (0.93, 1.02)):
        part = layer[round(top + start * height) : round(top + end * height)]
        if part.size and rng.random() < 0.75:
            opacity = part[..., 3:]
            grey = part[..., :3].mean(axis=-1, keepdims=True) / (opacity + 1e-3) + 30
            folds = (grey / ((grey * opacity).sum() / (opacity.sum() + 1e-3) + 1)) ** 0.6
            part[..., :3] = (kit_colour(rng) * folds).clip(0, 255) * opacity
    return Sprite(layer, sprite.box, sprite.kind)


def drawn_person(rng: Generator, kind: int) -> Sprite:
    """A figure of rounded limbs, about 100 pixels tall, that stands, walks, runs or kicks."""
    canvas = np.zeros((150, 150, 4), np.uint8)
    shirt, skin = kit_colour(rng), _SKINS[rng.integers(len(_SKINS))] * rng.uniform(0.7, 1.05)
    shorts, socks = (shirt if rng.random() < 0.5 else kit_colour(rng) for _ in range(2))
    boots, sleeves = kit_colour(rng), shirt if rng.random() < 0.8 else kit_colour(rng)
    stride, facing, lean = rng.uniform(0, 0.9), rng.uniform(-1, 1), rng.normal(0, 0.14)
    breadth = 1 - 0.6 * abs(facing)

    def limb(start: Floats, angle: float, size: float, thickness: int, colour: Floats) -> Floats:
        end = start + size * np.array([np.sin(angle), np.cos(angle)])
        ends = (tuple(np.rint(each).astype(int).tolist()) for each in (start, end))
        cv2.line(canvas, *ends, [*(colour * rng.uniform(0.8, 1)), 255], thickness, cv2.LINE_AA)
        return end

    hips = np.array([75.0, 80])
    for side in (-1, 1):
        swing = side * (stride * facing + 0.06) + rng.normal(0, 0.3 * stride)
        hip = hips + [5 * side * breadth, 0]
        knee = limb(hip, swing, 22, 8, skin)
        shin = swing - facing * rng.uniform(0, 1.8) * stride
        ankle = limb(knee, shin, 22 * (1 - rng.uniform(0, 0.6) * stride * breadth), 6, skin)
        limb(ankle, shin + np.pi, 15, 7, socks)
        limb(ankle, shin + 1.4 * facing, 3 + 5 * abs(facing), 5, boots)
        limb(hip, swing, 12, 11, shorts)
    neck = hips - 32 * np.array([np.sin(lean), np.cos(lean)])
    second = kit_colour(rng) if rng.random() < 0.25 else shirt
    for number, across in enumerate(np.linspace(-6, 6, 5) * breadth):
        limb(neck + [1.2 * across, 2], lean, 26, 8, second if number % 2 else shirt)
    for side in (-1, 1):
        shoulder = neck + [10 * side * breadth, 2]
        swing = side * (abs(rng.normal(0.15, 0.4)) - 0.5 * stride * facing)
        elbow = limb(shoulder, swing, 15, 5, skin)
        limb(elbow, swing + rng.normal(facing * stride, 0.5), 13, 4, skin)
        limb(shoulder, swing, rng.uniform(6, 15), 7, sleeves)
    if breadth > 0.7 and rng.random() < 0.6:
        limb(neck + [0, 9], lean, rng.uniform(2, 9), 4, kit_colour(rng))
    head = limb(neck - [0, 3], lean + np.pi, 7, 9, skin)
    limb(head - [facing, 2], np.pi / 2, 1, 9, _SKINS[rng.integers(1, 4)] * rng.uniform(0.2, 0.8))
    left, top, width, height = cv2.boundingRect(canvas[..., 3])
    layer = canvas[top : top + height, left : left + width].astype(np.float32)
    light = cv2.resize(rng.uniform(0.6, 1.1, (9, 5)), (width, height))
    layer[..., :3] *= light[..., None]
    layer[..., 3] /= 255
    return Sprite(layer, np.array([0, 0, width, height], float), kind)


def drawn_ball(rng: Generator) -> Sprite:
    """A patterned sphere, lit from above."""
    x, y = np.meshgrid(*[np.linspace(-1.2, 1.2, 24)] * 2)
    opacity = ((1 - np.hypot(x, y)) * 10 + 0.5).clip(0, 1)[..., None]
    colour = np.tile(_BALL_COLOURS[rng.integers(len(_BALL_COLOURS))], (24, 24, 1))
    pattern = kit_colour(rng) if rng.random() < 0.5 else rng.uniform(20, 120, 3)
    for centre in rng.uniform(-1, 1, (rng.integers(0, 7), 2)):
        colour[np.hypot(x - centre[0], y - centre[1]) < rng.uniform(0.15, 0.35)] = pattern
    below = (y + rng.normal(0, 0.4) * x + 0.4).clip(0, 1.4)[..., None]
    colour *= rng.uniform(0.8, 1.04) * (1 - below * rng.uniform(0.1, 0.45) * [1, 0.9, 1.1])
    layer = np.dstack([colour.clip(0, 255) * opacity, opacity]).astype(np.float32)
    return Sprite(layer, np.array([-1.5, -1.5, 25.5, 25.5]), BALL)  # labelled boxes are loose


def resized(sprite: Sprite, height: float, widen: float = 1.0, turn: float = 0.0) -> Sprite:
    """With a box `height` tall. A negative `widen` mirrors it, and `turn` is in degrees."""
    layer, box = sprite.layer, sprite.box
    if turn:
        side = int(np.hypot(*layer.shape[:2])) + 2
        matrix = cv2.getRotationMatrix2D((layer.shape[1] / 2, layer.shape[0] / 2), turn, 1)
        matrix[:, 2] += (side - np.array(layer.shape[1::-1])) / 2
        layer = cv2.warpAffine(layer, matrix, (side, side))
        left, top, across, down = cv2.boundingRect((layer[..., 3] > 0.3).astype(np.uint8))
        box = np.array([left, top, left + max(across, 1), top + max(down, 1)], float)
    if widen < 0:
        layer = layer[:, ::-1]
        box = np.array([layer.shape[1] - box[2], box[1], layer.shape[1] - box[0], box[3]])
    scale = height / (sprite.box[3] - sprite.box[1])
    size = np.maximum(np.rint(np.array(layer.shape[1::-1]) * [scale * abs(widen), scale]), 2)
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    scaled = cv2.resize(layer, size.astype(int).tolist(), interpolation=how)
    return Sprite(scaled, box * np.tile(size / layer.shape[1::-1], 2), sprite.kind)


def streaked(sprite: Sprite, length: float, angle: float) -> Sprite:
    """As a fast ball looks. Its box stays the ball's own size, at the streak's middle."""
    half = int(length / 2) + 1
    kernel = np.zeros((2 * half + 1, 2 * half + 1), np.float32)
    steps = np.outer(np.linspace(-length / 2, length / 2, 4 * half), [np.sin(angle), np.cos(angle)])
    np.add.at(kernel, tuple(np.rint(steps + half).astype(int).T), 1 / len(steps))
    layer = cv2.copyMakeBorder(sprite.layer, *[half] * 4, cv2.BORDER_CONSTANT)
    return Sprite(cv2.filter2D(layer, -1, kernel), sprite.box + half, sprite.kind)


def corner_for(sprite: Sprite, feet: Floats) -> tuple[int, int]:
    """Where the layer's top left goes, for the box to stand on `feet`."""
    return round(feet[0] - (sprite.box[0] + sprite.box[2]) / 2), round(feet[1] - sprite.box[3])


def paste(picture: Picture, layer: Floats, corner: tuple[int, int], light: float = 1.0) -> None:
    left, top = corner
    part = picture[
        max(top, 0) : max(top + layer.shape[0], 0), max(left, 0) : max(left + layer.shape[1], 0)
    ]
    if part.size:
        layer = layer[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]]
        part[:] = (part * (1 - layer[..., 3:]) + light * layer[..., :3]).clip(0, 255)


def cast_shadow(picture: Picture, sprite: Sprite, feet: Floats, sun: Floats, depth: float) -> None:
    """`sun` is where the shadow of a point one pixel high falls."""
    height = sprite.box[3]
    reach = int(height * max(abs(sun).max(), 0.5)) + sprite.layer.shape[1]
    middle = (sprite.box[0] + sprite.box[2]) / 2
    matrix = np.array(
        [
            [1, -sun[0], reach - middle + sun[0] * height],
            [0.1, -sun[1], reach + sun[1] * height - 0.1 * middle],
        ]
    )
    shade = cv2.warpAffine(sprite.layer[..., 3], matrix, (2 * reach, 2 * reach))
    left, top, width, down = cv2.boundingRect((shade > 0.05).astype(np.uint8))
    layer = np.zeros((down, width, 4), np.float32)
    layer[..., 3] = depth * shade[top : top + down, left : left + width]
    paste(picture, layer, (round(feet[0]) - reach + left, round(feet[1]) - reach + top))
