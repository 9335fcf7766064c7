"""Crops as other light and other cameras would show them. A few matches hold few lights."""

import numpy as np
from numpy.typing import NDArray

from playstate.core.arrays import Floats
from playstate.video.evidence.crops import evenly_lit
from playstate.video.evidence.framing import CROP_SIZE, FEET, PLAYER_PIXELS

_X, _Y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in CROP_SIZE))
_GREY = np.array([0.3, 0.59, 0.11])
_LEVELS = np.arange(256) / 255
_NOISE = np.random.default_rng(0).standard_normal(1 << 20, np.float32)


def relit(pixels: NDArray[np.uint8], share: float, rng: np.random.Generator) -> NDArray[np.uint8]:
    """With `share` of the sequences each in its own light, then levelled as in analysis."""
    chosen = np.flatnonzero(rng.random(len(pixels)) < share)
    result = pixels.copy()
    for sequence in chosen:
        planes = _recoloured(_toned(pixels[sequence], rng), rng)
        if rng.random() < 0.35:
            planes *= _shadow_of_stand(rng)
        if rng.random() < 0.35:
            planes *= _shadow_of_player(rng)
        if rng.random() < 0.25:
            _blur(planes, rng.uniform(0.05, 0.25))
        if rng.random() < 0.3:
            first = rng.integers(len(_NOISE) - planes.size)
            planes += rng.uniform(0, 4) * _NOISE[first : first + planes.size].reshape(planes.shape)
        result[sequence] = np.moveaxis(planes.clip(0, 255), 0, -1)
    result[chosen] = evenly_lit(result[chosen])
    return result


def _toned(sequence: NDArray[np.uint8], rng: np.random.Generator) -> Floats:
    """(3, BURST, height, width). Light from behind dims the ball and the kits, not the grass."""
    grass = rng.uniform(0.4, 0.55)
    levels = _LEVELS + np.maximum(_LEVELS - grass, 0) * rng.uniform(-0.6, 0.3)
    levels = grass * (levels / grass) ** rng.lognormal(0, 0.25)
    levels = grass + (levels - grass) * rng.lognormal(-0.05, 0.15)
    return (255 * levels).astype(np.float32).take(np.moveaxis(sequence, -1, 0))


def _recoloured(planes: Floats, rng: np.random.Generator) -> Floats:
    """Saturation, hue, exposure and cast."""
    saturation = rng.lognormal(0, 0.3)
    mix = saturation * np.eye(3) + (1 - saturation) * _GREY + rng.normal(0, 0.05, (3, 3))
    mix *= rng.lognormal(-0.1, 0.25) * rng.lognormal(0, 0.1, (3, 1))
    return (mix.astype(np.float32) @ planes.reshape(3, -1)).reshape(planes.shape)


def _shadow_of_stand(rng: np.random.Generator) -> Floats:
    """An edge, or the band of a girder, anywhere across the crop. Shade is bluer than sun."""
    across, _ = _axes(rng.uniform(0, CROP_SIZE).tolist(), rng)
    if rng.random() < 0.4:
        across = rng.uniform(2, 12) - np.abs(across)
    shade = (across / rng.uniform(1, 10)).clip(0, 1)
    depth = rng.uniform(0.15, 0.6) * (1 - rng.uniform(0, 0.2) * np.array([0, 0.4, 1]))
    return 1 - depth.astype(np.float32)[:, None, None, None] * shade


def _shadow_of_player(rng: np.random.Generator) -> Floats:
    across, along = _axes(list(FEET), rng)
    reach = PLAYER_PIXELS * rng.uniform(0.2, 0.8)
    shade = np.exp(-((across / rng.uniform(1.5, 3)) ** 2) - np.square((along / reach - 1) ** 2))
    return 1 - rng.uniform(0.2, 0.6) * shade


def _axes(origin: list[float], rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Each pixel's place on axes that point any way."""
    angle = rng.uniform(0, 2 * np.pi)
    cos, sin, x, y = float(np.cos(angle)), float(np.sin(angle)), _X - origin[0], _Y - origin[1]
    return cos * x + sin * y, cos * y - sin * x


def _blur(planes: Floats, share: float) -> None:
    for view in (planes, planes.swapaxes(2, 3)):
        view[..., 1:-1] += share * (view[..., :-2] + view[..., 2:] - 2 * view[..., 1:-1])
