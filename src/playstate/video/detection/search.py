"""Runs the detector over a picture, each part at the scale at which it works best.

The camera says how tall people are in every row, so the pitch is cut into bands that are each
resized, and the stands are skipped. The ball then gets a closer look.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from playstate.core.arrays import Floats, Picture, Size
from playstate.models.network import Network
from playstate.video.camera import geometry
from playstate.video.detection.boxes import centres
from playstate.video.detection.maps import (
    Found,
    balls_in,
    joined,
    mirrored,
    people_in,
    without_repeats,
)
from playstate.video.resize import resized

LEAST_PERSON_SCORE, LEAST_BALL_SCORE = 0.25, 0.18
_STRIDE = 16  # the network takes multiples of this
_RUN_OFF_M = 3.0
_MOST_ENLARGED = 2.5
_BAND_RANGE = 1.9  # the tallest people in a band against the shortest
CLOSE_HEIGHT = 52  # pixels, of a person beside the ball
_CLOSE_SIDE, _CLOSE_EDGE = 96, 14.4
_MOST_CLOSE_LOOKS = 6
_OFF_PITCH_WEIGHT = 0.4


@dataclass(frozen=True)
class Effort:
    shortest: float  # the height in pixels to which each band's furthest people are brought
    mirrors: bool  # whether every part is also looked at in a mirror


QUICK, THOROUGH = Effort(25, False), Effort(34, True)


@dataclass(frozen=True)
class _Band:
    window: Floats  # left, top, right, bottom
    feet: tuple[float, float]  # the rows in which its people stand
    scale: float


def search(
    network: Network, picture: Picture, camera: Floats, effort: Effort, expected_ball: Floats
) -> tuple[Found, Found]:
    """People and balls. `expected_ball` has rows of pixels that are looked at closely anyway."""
    size = picture.shape[1], picture.shape[0]
    rows, heights, extents = _pitch_by_row(camera, size)
    people, balls = [], []
    for band in _bands(rows, heights, extents, size, effort.shortest):
        found, candidates = detect_in(network, picture, band.window, band.scale, effort.mirrors)
        people.append(
            found[(found.boxes[:, 3] >= band.feet[0]) & (found.boxes[:, 3] < band.feet[1])]
        )
        balls.append(candidates)
    glimpsed = _pitch_first(without_repeats(joined(balls), 0.1), camera, size)[:_MOST_CLOSE_LOOKS]
    places = np.vstack([centres(glimpsed.boxes), expected_ball])
    scales = _close_scales(rows, heights, places)
    candidates = _pitch_first(_closely(network, picture, places, scales, effort), camera, size)
    return without_repeats(joined(people), 0.5), candidates


def search_unplaced(network: Network, picture: Picture, effort: Effort) -> tuple[Found, Found]:
    """Without a camera: at the scale that suits the people whom a first look finds."""
    whole = np.array([0, 0, picture.shape[1], picture.shape[0]], float)
    scale = min(1280 / picture.shape[1], _MOST_ENLARGED)
    people = detect_in(network, picture, whole, scale, False)[0]
    if (is_sure := people.scores > 0.4).any():
        height = float(np.median(people.boxes[is_sure, 3] - people.boxes[is_sure, 1]))
        scale = min(1.3 * effort.shortest / height, _MOST_ENLARGED)
    people, balls = detect_in(network, picture, whole, scale, effort.mirrors)
    places = centres(balls.boxes[:_MOST_CLOSE_LOOKS])
    scales = np.full(len(places), scale * CLOSE_HEIGHT / (1.3 * effort.shortest))
    return people, _closely(network, picture, places, scales, effort)


def detect_in(
    network: Network, picture: Picture, window: Floats, scale: float, mirrors: bool
) -> tuple[Found, Found]:
    """The people and balls in one window, in the picture's own pixels."""
    limits = np.tile(picture.shape[1::-1], 2)
    left, top, right, bottom = np.rint(window).clip(0, limits).astype(int)
    if right - left < 4 or bottom - top < 4:
        return joined([]), joined([])
    sides = np.array([right - left, bottom - top])
    scaled = np.maximum(np.rint(sides * scale), 1).astype(int)
    part = resized(picture[top:bottom, left:right], scaled.tolist())
    across, down = (-scaled % _STRIDE).tolist()
    part = cv2.copyMakeBorder(part, 0, down, 0, across, cv2.BORDER_CONSTANT)
    maps = network(pictures=part[None])["maps"][0]
    if mirrors:
        maps = (maps + mirrored(network(pictures=cv2.flip(part, 1)[None])["maps"][0])) / 2
    people, balls = people_in(maps, LEAST_PERSON_SCORE), balls_in(maps, LEAST_BALL_SCORE)
    corner = np.array([left, top])
    return people.moved(sides / scaled, corner), balls.moved(sides / scaled, corner)


def detect_closely(
    network: Network,
    picture: Picture,
    place: Floats,
    scale: float,
    side: int,
    mirrors: bool = False,
) -> Found:
    """The balls in a window round `place`, which is `side` pixels wide once it is scaled."""
    half = side / 2 / scale
    balls = detect_in(network, picture, np.r_[place - half, place + half], scale, mirrors)[1]
    # At the window's edge there is too little to tell a boot from a ball.
    return balls[abs(centres(balls.boxes) - place).max(axis=1) < half - _CLOSE_EDGE / scale]


def close_scales(camera: Floats, size: Size, places: Floats) -> Floats:
    """By how much to enlarge the picture for a close look at each of these pixels."""
    return _close_scales(*_pitch_by_row(camera, size)[:2], places)


def _close_scales(rows: Floats, heights: Floats, places: Floats) -> Floats:
    tall = np.interp(places[:, 1], rows, heights) if len(rows) else np.ones(len(places))
    return np.minimum(CLOSE_HEIGHT / tall, _MOST_ENLARGED)


def _pitch_first(balls: Found, camera: Floats, size: Size) -> Found:
    """In the order in which they deserve attention, as spare balls lie round many pitches."""
    ground = geometry.on_ground(camera, geometry.from_pixels(centres(balls.boxes), size))
    is_on_pitch = geometry.beyond_lines(camera, ground) < 1
    return balls[np.argsort(-balls.scores * np.where(is_on_pitch, 1, _OFF_PITCH_WEIGHT))]


def _closely(
    network: Network, picture: Picture, places: Floats, scales: Floats, effort: Effort
) -> Found:
    found, looked = [], np.zeros((0, 2))
    for place, scale in zip(places, np.minimum(scales, _MOST_ENLARGED), strict=False):
        if not (abs(looked - place).max(axis=1) < _CLOSE_SIDE / 6 / scale).any():
            looked = np.vstack([looked, place])
            found.append(
                detect_closely(network, picture, place, scale, _CLOSE_SIDE, effort.mirrors)
            )
    return without_repeats(joined(found), 0.1)


def _pitch_by_row(camera: Floats, size: Size) -> tuple[Floats, Floats, Floats]:
    """The rows of pixels that show the pitch; in each, the shortest person, and its two ends."""
    across, down = np.linspace(0, size[0], 25), np.linspace(0, size[1], 73)
    pixels = np.stack(np.meshgrid(across, down), axis=-1)
    ground = geometry.on_ground(camera, geometry.from_pixels(pixels.reshape(-1, 2), size))
    is_pitch = (geometry.beyond_lines(camera, ground) < _RUN_OFF_M).reshape(pixels.shape[:2])
    heights = size[0] * geometry.standing_height(camera, ground).reshape(is_pitch.shape)
    shortest = np.where(is_pitch, heights, np.inf).min(axis=1).clip(6)
    ends = [
        np.where(is_pitch, across, np.inf).min(axis=1),
        np.where(is_pitch, across, -1).max(axis=1),
    ]
    extents = np.column_stack(ends) + np.array([-1, 1]) * across[1]
    rows = np.isfinite(shortest)
    return down[rows], np.minimum.accumulate(shortest[rows][::-1])[::-1], extents[rows]


def _bands(
    rows: Floats, heights: Floats, extents: Floats, size: Size, shortest: float
) -> Iterator[_Band]:
    first = 0
    while first < len(rows):
        # People who are too small to bring up to size are all treated alike.
        height = max(heights[first], shortest / _MOST_ENLARGED)
        stop = max(int(np.searchsorted(heights, _BAND_RANGE * height)), first + 1)
        if heights[-1] < 1.25 * _BAND_RANGE * height:
            stop = len(rows)
        is_first, is_last = first == 0, stop == len(rows)
        top, bottom = rows[first], rows[min(stop, len(rows) - 1)]
        tallest = heights[stop - 1]
        # Above the first band there is room for a ball in the air.
        above = (2.5 if is_first else 1.6) * heights[first] + size[1] / 72
        shown = extents[first : stop + 1]
        window = [shown[:, 0].min(), top - above, shown[:, 1].max(), bottom + 0.5 * tallest]
        feet = (
            -np.inf if is_first else top - 0.1 * height,
            np.inf if is_last else bottom + 0.1 * tallest,
        )
        yield _Band(np.array(window), feet, shortest / height)
        first = stop
