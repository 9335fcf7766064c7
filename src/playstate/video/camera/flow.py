"""Details of the ground and the stands, followed from one frame to the next."""

import cv2
import numpy as np

from playstate.core.arrays import Floats, Picture
from playstate.video.camera.geometry import from_pixels, to_pixels
from playstate.video.resize import resized

_WIDTH = 480
_FEWEST = 12


def small(white: Picture) -> Picture:
    return resized(white, (_WIDTH, max(round(_WIDTH * white.shape[0] / white.shape[1]), 16)))


def details(picture: Picture, people: Floats) -> Floats:
    """Picture points that are easy to find again, outside the boxes of `people`."""
    size = picture.shape[1], picture.shape[0]
    mask = np.full_like(picture, 255)
    for first, last in np.rint(to_pixels(people.reshape(-1, 2, 2), size)).astype(int).tolist():
        cv2.rectangle(mask, first, last, (0,), 9)
        cv2.rectangle(mask, first, last, (0,), -1)
    corners = cv2.goodFeaturesToTrack(picture, 200, 0.0005, 22, mask=mask, blockSize=5)
    return np.zeros((0, 2)) if corners is None else from_pixels(corners[:, 0] + 0.5, size)


def followed(before: Picture, after: Picture, points: Floats, expected: Floats) -> Floats:
    """Where each point has gone; NaN for those that do not move with the rest, and after a cut."""
    size = before.shape[1], before.shape[0]
    found = np.full_like(points, np.nan)
    if len(points) < _FEWEST:
        return found
    start, guess = ((to_pixels(each, size) - 0.5).astype(np.float32) for each in (points, expected))
    end, is_found, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        start,
        guess,
        winSize=(15, 15),
        maxLevel=3,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        minEigThreshold=1e-5,
    )
    rows = np.flatnonzero(is_found)
    if len(rows) >= _FEWEST:
        agrees = cv2.findHomography(start[rows], end[rows], cv2.RANSAC, 0.8, maxIters=200)[1]
        rows = rows[:0] if agrees is None else rows[agrees.ravel() > 0]
        if len(rows) >= max(_FEWEST, 0.25 * len(points)):
            found[rows] = from_pixels(end[rows] + 0.5, size)
    return found
