"""Resizing pictures quickly."""

import cv2

from playstate.core.arrays import Picture, Size


def resized(picture: Picture, size: Size) -> Picture:
    """Any resizing, without aliasing. Halving is many times quicker than other area averages."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        even = picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
