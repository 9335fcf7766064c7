"""The players' boxes at any times, and whether they belong to a video."""

from dataclasses import replace
from functools import partial

import numpy as np

from playstate.core.arrays import Floats, Picture, nearest
from playstate.core.errors import Refusal
from playstate.core.match import Match, Period
from playstate.video.evidence.footage import Footage
from playstate.video.evidence.lag import find_lag

PLAYER_HEIGHT_M = 1.8

_LONGEST_BRIDGE_S = 0.55
_MOST_OUTSIDE_SHARE = 0.02
_MOMENTS_CHECKED = 8
_LEAST_LAG_S = 0.06
_FEWEST_BOXES_JUDGED = 40
# Of boxes that stand out more than the grass beside them: half by chance, nearly all on players.
_LEAST_SHARE_ON_PLAYERS = 0.66
# Other points by which detectors place a box, as shares of its width and height.
_ANCHORS = {"centre": (0.5, 0.5), "bottom centre": (0.5, 1.0)}
_CLEARLY_MORE = 1.25


def boxes_at(period: Period, times: Floats) -> Floats:
    """(times, players, 4): x, y, w, h, gliding from one tracked frame to the next, or NaN."""
    if period.boxes is None:
        return np.full((len(times), period.positions.shape[1], 4), np.nan, np.float32)
    closest = nearest(period.time, times)
    gap = times - period.time[closest]
    other = np.clip(closest + np.sign(gap).astype(int), 0, len(period.time) - 1)
    step = abs(period.time[other] - period.time[closest])
    is_between = (step > 0) & (step <= _LONGEST_BRIDGE_S)
    share = (abs(gap) * is_between / (step + 1e-9)).astype(np.float32)[:, None, None]
    boxes = period.boxes[closest]
    boxes = boxes + share * np.nan_to_num(period.boxes[other] - boxes)
    boxes[~is_between & (abs(gap) > period.frame_s)] = np.nan
    boxes[~(boxes[..., 2:] > 0).all(axis=-1) | ~np.isfinite(boxes).all(axis=-1)] = np.nan
    return boxes


def check_boxes(
    match: Match, period: Period, footage: Footage, may_move: bool
) -> tuple[Period, float, str | None]:
    """Refuses boxes that are missing, outside the frame, or not where the video has players.

    Gives the period; the seconds by which its offset is too large, taking clips as they are named;
    and, with `may_move`, any other point than the top left corner by which its boxes were placed.
    """
    path, (width, height) = footage.path(period.number), footage.size(period.number)
    times = period.time[:: max(1, round(0.2 / period.frame_s))]
    times = times[footage.covers(period.number, times)]
    if not len(times):
        cause = f"with its offset, it shows nothing of period {period.number}"
        raise Refusal(path, cause, "Give the video's time when the period's clock is at 0")
    boxes = boxes_at(period, times)
    is_boxed = ~np.isnan(boxes[..., 0])
    if not is_boxed.any():
        cause = f"no player has a box in the part of period {period.number} that {path.name} shows"
        remedy = "Add box_x, box_y, box_w and box_h, or give --pitch-points for a fixed camera"
        raise Refusal(match.source, cause, remedy)

    corner, sides = np.hsplit(boxes[is_boxed], 2)
    is_outside = ((corner >= (width, height)) | (corner + sides <= 0)).any(axis=1)
    reach = (corner + sides).max(axis=0)
    if is_outside.mean() > _MOST_OUTSIDE_SHARE or np.median(sides[:, 1]) < 2:
        cause = (
            f"the boxes do not fit the frame: it is {width} × {height} pixels, "
            f"and those of {match.source} reach to {reach[0]:.0f} × {reach[1]:.0f}"
        )
        raise Refusal(path, cause, "Give boxes in this video's pixels, or the video they are from")

    crowded = np.flatnonzero(is_boxed.sum(axis=1) >= is_boxed.sum(axis=1).max() / 2)
    moments = times[np.unique([part[len(part) // 2] for part in _parts(crowded)])]
    images = list(footage.frames(period.number, moments))
    anchor = _find_anchor(images, boxes_at(period, moments)) if may_move else None
    if anchor and period.boxes is not None:
        moved = period.boxes.copy()
        moved[..., :2] -= moved[..., 2:] * _ANCHORS[anchor]
        period = replace(period, boxes=moved)
    is_one_file = len(footage.spans(period.number)) == 1
    lag_s = find_lag(images, moments, partial(boxes_at, period)) if is_one_file else 0.0
    verdicts = [
        verdict
        for image, shown in zip(images, boxes_at(period, moments + lag_s), strict=True)
        for box in shown[~np.isnan(shown[:, 0])]
        for verdict in _stands_out(image, box)
    ]
    if len(verdicts) >= _FEWEST_BOXES_JUDGED and np.mean(verdicts) < _LEAST_SHARE_ON_PLAYERS:
        cause = (
            f"in period {period.number} it shows no players where {match.source} has their boxes"
        )
        remedy = (
            "Check that it is this match, that --video-offset is when the period starts, "
            f"and that pitch points or boxes (left, top, width, height) are in its {width} × "
            f"{height} pixels"
        )
        raise Refusal(path, cause, remedy)
    is_late = abs(lag_s) > max(_LEAST_LAG_S, footage.frame_s(period.number))
    return period, lag_s if is_late else 0.0, anchor


def _find_anchor(images: list[Picture], boxes: Floats) -> str | None:
    """The point by which the boxes hold far more that is not grass than by their corner."""
    contrasts = np.array(
        [
            [_contrast(image, box, anchor) for anchor in ((0, 0), *_ANCHORS.values())]
            for image, shown in zip(images, boxes, strict=True)
            for box in shown[~np.isnan(shown[:, 0])]
        ]
    )
    if len(contrasts) < _FEWEST_BOXES_JUDGED / 2:
        return None
    best = int(np.median(contrasts, axis=0).argmax())
    is_clear = (
        np.mean(contrasts[:, best] > _CLEARLY_MORE * contrasts[:, 0]) > _LEAST_SHARE_ON_PLAYERS
    )
    return list(_ANCHORS)[best - 1] if best and is_clear else None


def _contrast(image: Picture, box: Floats, anchor: tuple[float, float]) -> float:
    """How far the box's pixels are, on average, from the usual colour round about."""

    def patch(corner: Floats, sides: Floats) -> Picture:
        (left, top), (right, bottom) = np.rint([corner, corner + sides]).astype(int).clip(0)
        return image[top:bottom, left:right].reshape(-1, 3)

    inside = patch(box[:2] - box[2:] * anchor, box[2:])
    around = patch(box[:2] - 1.5 * box[3], np.full(2, 3 * box[3]))[::7]
    if not len(inside) or not len(around):
        return 0.0
    return float(np.abs(inside - np.median(around, axis=0)).mean())


def _parts(moments: np.ndarray) -> list[np.ndarray]:
    return np.array_split(moments, min(_MOMENTS_CHECKED, len(moments)))


def _stands_out(image: Picture, box: Floats) -> list[bool]:
    """Whether the box is less plain than the same area to its left, and to its right."""
    x, y, width, height = box

    def unevenness(shift: float) -> float | None:
        # Wider than the player, as projected positions are a metre or so out.
        left = round(x + width / 2 + (shift - 0.6) * height)
        patch = image[max(round(y), 0) : round(y + height) + 1, left : round(left + 1.2 * height)]
        if left < 0 or left + 1.2 * height > image.shape[1] or not patch.size:
            return None
        return float(patch.reshape(-1, 3).std(axis=0).sum())

    own, *beside = (unevenness(shift) for shift in (0, -2, 2))
    return [own > other for other in beside if own is not None and other is not None]
