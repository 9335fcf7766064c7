"""How far a video's offset is out, from when the boxes best cover what is not grass.

People read offsets off a video player to the second, and less than half of one spoils the crops.
"""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image, ImageFilter

from playstate.core.arrays import Floats, Picture

_LAGS_S = np.arange(-50, 51) / 25
_FEWEST_MOMENTS = 6
# The best of a hundred lags always gains something, so it must gain much, and at most moments.
_LEAST_GAIN = 0.1
_LEAST_STANDARD_ERRORS = 3.5
_BOX_PIXELS = 20  # tall, in a picture that is shrunk to save time


def find_lag(
    images: Sequence[Picture], times: Floats, boxes_at: Callable[[Floats], Floats]
) -> float:
    """The seconds by which images meant for `times` show a later moment; 0 unless that is plain."""
    if len(times) < _FEWEST_MOMENTS:
        return 0.0
    fits = [
        _fit(image, boxes_at(time + _LAGS_S)) for image, time in zip(images, times, strict=True)
    ]
    gains = np.nan_to_num(np.array(fits) - np.array(fits)[:, [len(_LAGS_S) // 2]])
    best = gains.mean(axis=0).argmax()
    error = gains[:, best].std(ddof=1) / np.sqrt(len(times))
    is_plain = gains[:, best].mean() > max(_LEAST_GAIN, _LEAST_STANDARD_ERRORS * error)
    return float(_LAGS_S[best]) if is_plain else 0.0


def _fit(image: Picture, boxes: Floats) -> Floats:
    """For each lag, the mean logarithm of how unlike their surroundings the boxes' pixels are."""
    shrink = max(1, int(np.nanmedian(boxes[..., 3]) / _BOX_PIXELS))
    picture = Image.fromarray(image).reduce(shrink)
    surroundings = picture.filter(ImageFilter.BoxBlur(_BOX_PIXELS))
    unlike = abs(np.asarray(picture, np.int16) - np.asarray(surroundings)).sum(axis=-1)
    totals = np.pad(unlike.cumsum(axis=0).cumsum(axis=1), [(1, 0), (1, 0)])

    corner, sides = np.split(np.nan_to_num(boxes) / shrink, 2, axis=-1)
    (left, top), (right, bottom) = (
        np.moveaxis(place.round().clip(0, picture.size).astype(int), -1, 0)
        for place in (corner, corner + sides)
    )
    area = (right - left) * (bottom - top)
    inside = totals[bottom, right] - totals[top, right] - totals[bottom, left] + totals[top, left]
    shown = (area > 0).sum(axis=1)
    return np.log1p(inside / np.maximum(area, 1)).sum(axis=1) / np.where(shown, shown, np.nan)
