"""A picture as other light, cameras and broadcasters would give it."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from playstate.core.arrays import Floats, Picture
from playstate.train.tracker.sprites import kit_colour, paste

_GREY = np.array([0.3, 0.59, 0.11])
_LETTERS = list(string.ascii_uppercase + string.digits + "  -:.oO0")
_NOISE = np.random.default_rng(0).standard_normal(1 << 21, np.float32)


def varied(picture: Picture, rng: Generator, strength: float = 1.0) -> Picture:
    """`strength` scales the chance of each kind of damage."""
    if rng.random() < 0.22 * strength:
        picture = _in_shadow(picture, rng)
    picture = _recoloured(picture, rng, strength)
    if rng.random() < 0.2 * strength:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.2))
    elif rng.random() < 0.12 * strength:  # a quick pan
        picture = cv2.blur(picture, (int(rng.choice([3, 3, 5])), 1))
    elif rng.random() < 0.2 * strength:
        amount = rng.uniform(0.3, 1.2)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.blur(picture, (3, 3)), -amount, 0)
    if rng.random() < 0.2 * strength:
        first = rng.integers(len(_NOISE) - picture.size)
        noise = _NOISE[first : first + picture.size].reshape(picture.shape)
        picture = cv2.addWeighted(picture, 1, noise, rng.uniform(1, 7), 0, dtype=cv2.CV_8U)
    if rng.random() < 0.45 * strength:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(22, 90))]
        stored = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), quality)[1]
        picture = cv2.imdecode(stored, cv2.IMREAD_COLOR_RGB)
    return picture


def write_words(picture: Picture, rng: Generator, height: float, panel: bool) -> Floats:
    """A caption, anywhere. Gives its box."""
    words = "".join(rng.choice(_LETTERS, rng.integers(2, 12)))
    font, scale, weight = int(rng.choice([0, 2, 4])), height / 22, int(rng.integers(1, 3))
    (width, tall), _ = cv2.getTextSize(words, font, scale, weight)
    left, top = (int(rng.uniform(-0.1, 0.95) * side) for side in picture.shape[1::-1])
    box = np.array([left - 4, top - 4, left + width + 4, top + tall + 4])
    if panel:
        cv2.rectangle(picture, box[:2].tolist(), box[2:].tolist(), kit_colour(rng).tolist(), -1)
    colour = kit_colour(rng).tolist() if rng.random() < 0.4 else [235] * 3
    cv2.putText(picture, words, (left, top + tall), font, scale, colour, weight, cv2.LINE_AA)
    return box.astype(float)


def draw_badge(picture: Picture, rng: Generator, height: float) -> Floats:
    """A broadcaster's or a club's mark: a ragged shape in one colour. Gives its box."""
    side = int(height)
    x, y = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    blots = cv2.resize(
        rng.random((rng.integers(5, 12),) * 2), (side, side), interpolation=cv2.INTER_CUBIC
    )
    radius = np.hypot(x * rng.uniform(1, 1.6), y)
    is_inked = (blots > 0.2 + 0.5 * radius**2) & (radius < 1) | (
        abs(radius - 0.9) < rng.uniform(-0.1, 0.08)
    )
    opacity = cv2.GaussianBlur(is_inked.astype(np.float32), (3, 3), 0.6)[..., None]
    colour = kit_colour(rng) if rng.random() < 0.3 else np.full(3, 240)
    left, top = (int(rng.uniform(0, 0.9) * each) for each in picture.shape[1::-1])
    paste(picture, np.dstack([colour * opacity, opacity]), (left, top))
    return np.array([left, top, left + side, top + side], float)


def _recoloured(picture: Picture, rng: Generator, strength: float) -> Picture:
    saturation = rng.lognormal(0, 0.28 * strength)
    mix = saturation * np.eye(3) + (1 - saturation) * _GREY
    # Rows that add up to nothing change the hue of the grass, and leave white alone.
    hue = rng.normal(0, 0.15 * strength, (3, 3))
    mix += hue - hue.mean(axis=1, keepdims=True)
    mix *= rng.lognormal(0.03, 0.22 * strength) * rng.lognormal(0, 0.06 * strength, (3, 1))
    haze = np.full((3, 1), rng.normal(0, 10 * strength))
    curve = 255 * np.linspace(0, 1, 256) ** rng.lognormal(0, 0.17 * strength)
    return cv2.LUT(cv2.transform(picture, np.hstack([mix, haze])), curve.round().astype(np.uint8))


def _in_shadow(picture: Picture, rng: Generator) -> Picture:
    """A stand's shadow, with the sun burning out the rest. Shade is bluer than sun."""
    size = np.array(picture.shape[1::-1])
    angle = rng.uniform(0, 2 * np.pi)
    along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    steps = np.sort(rng.uniform(-1, 1, 8))[:, None]
    edge = steps * along + rng.normal(0, rng.choice([0.002, 0.08]), (8, 1)) * across
    outline = np.vstack([-2 * along, edge, 2 * along, 2 * (along + across), 2 * (across - along)])
    mask = np.zeros(picture.shape[:2], np.float32)
    corners = (rng.uniform(0.1, 0.9, 2) * size + outline * size.max()).astype(np.int32)
    cv2.fillPoly(mask, [corners], (1.0,))
    for _ in range(rng.integers(5) * (rng.random() < 0.4)):  # girders
        ends = (rng.random((2, 2)) * size).astype(int).tolist()
        cv2.line(mask, *ends, (1.0,), int(rng.integers(2, 12)))
    mask = cv2.blur(mask, (int(rng.integers(2, 12)),) * 2)
    shade = rng.uniform(0.4, 0.9) * (1 + rng.uniform(0, 0.15) * np.array([-1, 0, 1]))
    sun = rng.uniform(1.1, 2.1) * (1 + rng.uniform(0, 0.2) * np.array([1, 0, -0.5]))
    dark, bright = (cv2.transform(picture, np.diag(gain)) for gain in (shade, sun))
    return cv2.blendLinear(dark, bright, mask, 1 - mask)
