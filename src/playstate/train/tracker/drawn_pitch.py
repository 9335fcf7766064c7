"""Endless views of drawn pitches, among stands that are borrowed from real pictures."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from playstate.core.arrays import Floats, Picture, Size
from playstate.core.game import GOAL_HALF_WIDTH_M, Pitch
from playstate.train.tracker.sprites import kit_colour
from playstate.train.tracker.variety import write_words
from playstate.video.camera import geometry
from playstate.video.camera.geometry import on_ground, picture_grid, project, to_pixels
from playstate.video.camera.markings import MARKINGS, marking_points, spots

_GOAL_HEIGHT_M = 2.44
_TEXELS = 4  # to the metre
_GROUND_X, _GROUND_Y = (np.arange(-n * _TEXELS, n * _TEXELS) / _TEXELS for n in (72, 52))


def any_camera(rng: Generator) -> Floats:
    """From a stadium's gantry to a pole by the touchline, and from a long lens to a fisheye."""
    is_standard = rng.random() < 0.5
    pitch = Pitch() if is_standard else Pitch(rng.uniform(94, 111), rng.uniform(60, 73))
    is_wide = rng.random() < 0.16
    back = rng.uniform(2, 16) if is_wide or rng.random() < 0.15 else rng.uniform(10, 55)
    height = max((back + pitch.width / 2) * np.tan(np.radians(rng.triangular(6, 16, 36))), 4)
    along = rng.normal(0, 3) if rng.random() < 0.7 else rng.uniform(-48, 48)
    place = np.array([along, -pitch.width / 2 - back, height])
    reach = np.array([0.32, 0.2] if is_wide else [0.47, 0.42]) * [pitch.length, pitch.width]
    target = rng.uniform(-1, 1, 2) * reach
    distance = np.linalg.norm(place - [*target, 0])
    across_m = np.exp(rng.triangular(np.log(17), np.log(45), np.log(120)))
    focal = rng.uniform(0.3, 0.65) if is_wide else max(distance / across_m, 0.5)
    camera = geometry.aimed_camera(place, target, focal, pitch)
    camera[geometry.ROLL] = rng.normal(0, 0.05 if is_wide else 0.02)
    camera[geometry.BARREL] = -rng.uniform(0, 0.42) / focal**2 if is_wide else rng.normal(0, 0.08)
    camera[geometry.ARC] = rng.normal(0, 0.5) * (not is_standard)
    if is_wide:
        camera[geometry.TILT] -= rng.uniform(0, 0.15)
    return camera


class DrawnPitches:
    def __init__(self, stands: Sequence[Picture], rng: Generator) -> None:
        self._stands = stands
        self._lawns = [_lawn(rng) for _ in range(150)]
        self._boards = [_board(rng) for _ in range(60)]

    def draw(self, camera: Floats, size: Size, rng: Generator) -> Picture:
        half = camera[geometry.LENGTH : geometry.WIDTH + 1] / 2
        edge = half + rng.uniform(2, 8, 2)
        ground = _ground_map(camera, size)
        texels = (ground - np.array([_GROUND_X[0], _GROUND_Y[0]], np.float32)) * _TEXELS
        lawn = cv2.remap(
            self._lawns[rng.integers(len(self._lawns))], texels, None, cv2.INTER_LINEAR
        )
        lawn = cv2.addWeighted(lawn, 1, _grain(size, rng), rng.uniform(0, 0.06), 0)
        picture = cv2.transform(cv2.merge([lawn] * 3), np.diag(_grass_colour(rng) / 128))
        beyond = np.maximum(abs(ground[..., 0]) - edge[0], abs(ground[..., 1]) - edge[1])
        if rng.random() < 0.35:  # a running track, or an apron of another colour
            _fill(picture, beyond > -rng.uniform(0, 1.5), kit_colour(rng) * 0.4 + [60, 55, 50])
            wider = rng.uniform(2, 10)
            for lane in np.arange(0.5, wider, 1.2)[: rng.integers(8)]:
                _paint(picture, camera, [_outline(edge + lane)], 0.06, np.full(3, 220.0), 0.6)
            edge, beyond = edge + wider, beyond - wider
        _paint_markings(picture, camera, rng)
        if rng.random() < 0.15:
            _paint_words(picture, ground, half, rng)
        cv2.copyTo(self.stand(size, rng), (beyond > 0).view(np.uint8), picture)
        if rng.random() < 0.7:
            self._put_up_boards(picture, camera, edge, rng)
        for end in (-1, 1):
            _put_up_goal(picture, camera, end, rng)
        return picture

    def stand(self, size: Size, rng: Generator) -> Picture:
        stand = self._stands[int(rng.integers(len(self._stands)))]
        scale = rng.uniform(0.4, 2)
        matrix = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 8), scale)
        matrix[:, 2] = -rng.random(2) * stand.shape[1::-1] * scale
        return cv2.warpAffine(stand, matrix, size, borderMode=cv2.BORDER_REFLECT)

    def _put_up_boards(
        self, picture: Picture, camera: Floats, edge: Floats, rng: Generator
    ) -> None:
        size = picture.shape[1], picture.shape[0]
        foot = _outline(edge, 12)
        ends = [np.column_stack([foot, np.full(len(foot), z)]) for z in (rng.uniform(0.8, 1.5), 0)]
        tops, bottoms = (to_pixels(project(camera, each), size) for each in ends)
        board = self._boards[rng.integers(len(self._boards))]
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * np.array(
            board.shape[1::-1], np.float32
        )
        for start in range(len(foot) - 1):
            quad = np.array(
                [tops[start], tops[start + 1], bottoms[start + 1], bottoms[start]], np.float32
            )
            if not (abs(quad) < 4 * size[0]).all():
                continue
            left, top = np.maximum(quad.min(axis=0), 0).astype(int)
            right, bottom = np.minimum(quad.max(axis=0) + 1, size).astype(int)
            if right > left and bottom > top:
                matrix = cv2.getPerspectiveTransform(
                    corners, quad - np.array([left, top], np.float32)
                )
                part = picture[top:bottom, left:right]
                part[:] = cv2.warpPerspective(
                    board, matrix, part.shape[1::-1], part.copy(), borderMode=cv2.BORDER_TRANSPARENT
                )


def _ground_map(camera: Floats, size: Size) -> Floats:
    """(height, width, 2) metres; far away above the horizon."""
    coarse = np.nan_to_num(on_ground(camera, picture_grid(size, 4)), nan=500).clip(-500, 500)
    return cv2.resize(coarse.astype(np.float32).reshape(size[1] // 4, -1, 2), size)


def _lawn(rng: Generator) -> Picture:
    """Brightness from above: mown stripes both ways, and wear."""
    x, y = np.meshgrid(_GROUND_X, _GROUND_Y)
    shade = np.ones_like(x)
    slanted = x * np.cos(angle := rng.uniform(0, np.pi)) + y * np.sin(angle)
    for axis, chance in ((x, 0.8), (y, 0.35), (slanted, 0.08)):
        if rng.random() < chance:
            phase = rng.uniform(0, 6) * (rng.random() < 0.5)
            shade += rng.uniform(0.01, 0.11) * np.sign(
                np.sin(np.pi * axis / rng.uniform(2.5, 9) + phase)
            )
    for cells, depth in ((5, 0.1), (25, 0.05), (120, 0.04)):
        blotches = rng.normal(0, rng.uniform(0, depth), (cells, cells))
        shade += cv2.resize(blotches, x.shape[::-1], interpolation=cv2.INTER_CUBIC)
    return (128 * shade).clip(0, 255).astype(np.uint8)


def _grain(size: Size, rng: Generator) -> Picture:
    coarse = rng.integers(0, 255, (size[1] // 2, size[0] // int(rng.integers(2, 6))), np.uint8)
    return cv2.resize(coarse, size)


def _grass_colour(rng: Generator) -> Floats:
    hsv = [rng.triangular(55, 95, 165), rng.triangular(0.2, 0.5, 0.9), rng.uniform(0.27, 0.65)]
    return 255 * cv2.cvtColor(np.array([[hsv]], np.float32), cv2.COLOR_HSV2RGB)[0, 0].astype(float)


def _board(rng: Generator) -> Picture:
    board = np.full((24, 200, 3), kit_colour(rng), np.uint8)
    for _ in range(8):
        write_words(board, rng, rng.uniform(8, 18), rng.random() < 0.4)
    return cv2.resize(board, (100, 12), interpolation=cv2.INTER_AREA)


def _paint_markings(picture: Picture, camera: Floats, rng: Generator) -> None:
    half = camera[geometry.LENGTH : geometry.WIDTH + 1] / 2
    if rng.random() < 0.15:  # small pitches across an artificial one
        colour = np.array([[225, 210, 60], [50, 90, 210], [200, 60, 50.0]][rng.integers(3)])
        small = half[::-1] * rng.uniform(0.55, 0.9) * [0.9, 0.6]
        extras = [_outline(small) + [end * half[0] / 2, 0] for end in (-1, 1)]
        _paint(picture, camera, extras, 0.1, colour, rng.uniform(0.4, 0.9))
    points, markings = marking_points(camera, 1.5)
    is_worn = rng.random(len(MARKINGS)) < 0.025
    lines = [points[markings == number] for number in np.flatnonzero(~is_worn)]
    lines += [spot + np.array([[-0.1, 0], [0.1, 0]]) for spot in spots(camera)]
    if rng.random() < 0.6:  # technical areas
        box = _outline(np.array([rng.uniform(3, 7), 2.0]), 2)[::2]
        side = rng.choice([-1, -1, 1]) * (half[1] + 2 + rng.uniform(0.8, 2))
        lines += [box + [end * rng.uniform(8, 14), side] for end in (-1, 1)]
    strength = rng.triangular(0.25, 0.8, 1)
    _paint(picture, camera, lines, rng.uniform(0.1, 0.24), rng.uniform(205, 250, 3), strength)


def _paint_words(picture: Picture, ground: Floats, half: Floats, rng: Generator) -> None:
    """A club's or a sponsor's name on the grass, outside the near touchline."""
    words = np.zeros((32, 256, 3), np.uint8)
    for _ in range(5):
        write_words(words, rng, 20, False)
    places = (ground * [1, -1] + [rng.uniform(0, 40), -half[1] - 1]) * rng.uniform(4, 8)
    cv2.max(picture, cv2.remap(words, places.astype(np.float32), None, cv2.INTER_LINEAR), picture)


def _paint(
    picture: Picture,
    camera: Floats,
    lines: list[Floats],
    width_m: float,
    colour: Floats,
    strength: float,
) -> None:
    """Each stretch is as wide as perspective makes it, and fainter when under a pixel wide."""
    size = picture.shape[1], picture.shape[0]
    starts = np.concatenate([line[:-1] for line in lines])
    steps = np.concatenate([np.diff(line, axis=0) for line in lines])
    sideways = steps[:, ::-1] * [-1, 1] * width_m / (np.linalg.norm(steps, axis=1)[:, None] + 1e-9)
    first, last, edge = to_pixels(
        project(camera, np.stack([starts, starts + steps, starts + sideways])), size
    )
    is_shown = (abs(first - np.divide(size, 2)) < 1.5 * size[0]).all(axis=1) & (
        abs(last) < 4 * size[0]
    ).all(axis=1)
    along, across = last - first, edge - first
    widths = abs(along[:, 0] * across[:, 1] - along[:, 1] * across[:, 0]) / (
        np.linalg.norm(along, axis=1) + 1e-9
    )
    grades = np.rint(2 * np.log2(np.nan_to_num(widths).clip(0.18, 8)))
    ends = np.rint(
        16 * (np.nan_to_num(np.stack([first, last], axis=1)).clip(-1e5, 1e5) - 0.5)
    ).astype(np.int32)
    mask = np.zeros(picture.shape[:2], np.uint8)
    for grade in np.unique(grades[is_shown]):
        width = 2 ** (grade / 2)
        level = 255 * strength * min(width / 1.3, 1) ** 0.8
        thickness = max(int(width - 0.5), 1)
        cv2.polylines(
            mask, ends[is_shown & (grades == grade)], False, (level,), thickness, cv2.LINE_AA, 4
        )
    rows, columns = np.nonzero(mask)
    opacity = mask[rows, columns, None] / 255
    picture[rows, columns] = picture[rows, columns] * (1 - opacity) + colour * opacity


def _put_up_goal(picture: Picture, camera: Floats, end: int, rng: Generator) -> None:
    size = picture.shape[1], picture.shape[0]
    line, y, z = end * camera[geometry.LENGTH] / 2, GOAL_HALF_WIDTH_M, _GOAL_HEIGHT_M
    mouth = np.array([[line, -y, 0], [line, -y, z], [line, y, z], [line, y, 0]])
    pixels = to_pixels(project(camera, np.vstack([mouth, mouth + [2 * end, 0, 0]])), size)
    if not (abs(pixels - np.divide(size, 2)) < size[0]).all():
        return
    corners = np.rint(16 * (pixels - 0.5)).astype(np.int32)
    netted = picture.copy()
    cv2.fillConvexPoly(netted, cv2.convexHull(corners), (215,) * 3, cv2.LINE_AA, 4)
    cv2.polylines(netted, [corners[4:]], True, (255,) * 3, 1, cv2.LINE_AA, 4)
    cv2.addWeighted(netted, opacity := rng.uniform(0.02, 0.5), picture, 1 - opacity, 0, picture)
    thickness = max(int(np.linalg.norm(pixels[1] - pixels[0]) / 22), 1)
    cv2.polylines(picture, [corners[:4]], False, (235,) * 3, thickness, cv2.LINE_AA, 4)


def _outline(half: Floats, pieces: int = 24) -> Floats:
    """Points round a rectangle about the centre spot."""
    corners = half * np.array([[-1, 1], [1, 1], [1, -1], [-1, -1], [-1, 1]])
    steps = np.linspace(0, 4, 4 * pieces + 1)
    return np.column_stack([np.interp(steps, range(5), axis) for axis in corners.T])


def _fill(picture: Picture, where: np.ndarray, colour: Floats) -> None:
    flat = cv2.rectangle(np.empty_like(picture), (0, 0), picture.shape[1::-1], colour.tolist(), -1)
    cv2.copyTo(flat, where.view(np.uint8), picture)
