"""A copy of the video with what was found drawn on it: boxes, teams, the ball, the lines, a map."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import polars as pl
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from playstate.core.arrays import Floats, Picture, Size
from playstate.core.game import KIT_COLOURS, Pitch
from playstate.core.progress import Progress
from playstate.video.camera import geometry
from playstate.video.camera.markings import marking_points
from playstate.video.tracks.tracker import FilmedPeriod, Tracked
from playstate.video.tracks.watch import square_size

TAG = "playstate overlay"
_WIDTH, _FASTEST_HZ = 1280, 30
_MAP_COLOUR = (75, 125, 75)
_BALL_COLOUR, _LINE_COLOUR = (255, 235, 0), (255, 60, 255)
_LONGEST_STEP_S = 0.3
_MAP_SHARE = 0.17  # of the width
_VALUES = ("x", "y", "box_x", "box_y", "box_w", "box_h")


def write_still(tracked: Tracked, path: Path) -> None:
    """A PNG of the first frame, at its own size."""
    period = tracked.periods[0]
    _, picture = next(drawn_frames(tracked, period, 1.0, square_size(period.video)))
    (tags := PngInfo()).add_text("comment", TAG)
    Image.fromarray(picture).save(path, "PNG", pnginfo=tags)


def write_overlay(tracked: Tracked, path: Path, progress: Progress) -> None:
    """An MP4 of the periods, one after another."""
    first = tracked.periods[0].video
    width, height = square_size(first)
    size = _WIDTH, 2 * round(_WIDTH * height / width / 2)
    rate_hz = first.rate_hz / np.ceil(first.rate_hz / _FASTEST_HZ - 0.01)
    total_s, before_s = sum(np.ptp(each.span) for each in tracked.periods), 0.0
    with av.open(str(path), "w", format="mp4", options={"movflags": "faststart"}) as container:
        container.metadata["comment"] = TAG
        stream = container.add_stream(
            "libx264", Fraction(rate_hz).limit_denominator(1001), {"preset": "veryfast"}
        )
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "yuv420p"
        codec.time_base = Fraction(1, 1000)
        for period in tracked.periods:
            for time, picture in drawn_frames(tracked, period, 1 / rate_hz, size):
                progress("Drawing the overlay", before_s + time, total_s)
                frame = av.VideoFrame.from_ndarray(picture, "rgb24")
                frame.pts = round(1000 * (before_s + time))
                container.mux(stream.encode(frame))
            before_s += np.ptp(period.span)
        container.mux(stream.encode())


def drawn_frames(
    tracked: Tracked, period: FilmedPeriod, step_s: float, size: Size
) -> Iterator[tuple[float, Picture]]:
    """Each with its time in the period. Between two tracked frames, everything is interpolated."""
    sightings, rows = period.sightings, tracked.table.filter(period=period.number)
    edges = np.searchsorted(rows["time"], np.append(sightings.time, np.inf) - period.span[0] - 1e-4)
    scale = np.tile(np.divide(size, period.video.size), 2)
    for time, picture in period.video.sampled(*period.span, step_s, size):
        before = max(int(np.searchsorted(sightings.time, time + 1e-4)) - 1, 0)
        after = min(before + 1, len(sightings.time) - 1)
        gap_s = sightings.time[after] - sightings.time[before]
        is_joined = 0 < gap_s < _LONGEST_STEP_S and sightings.is_placed[after]
        share = np.clip((time - sightings.time[before]) / gap_s, 0, 1) if is_joined else 0.0
        if sightings.is_placed[before]:
            later = sightings.cameras[after if is_joined else before]
            _draw_lines(
                picture, sightings.cameras[before] + share * (later - sightings.cameras[before])
            )
            here, there = (_by_name(rows[edges[at] : edges[at + 1]]) for at in (before, after))
            found = {key: now + share * (there.get(key, now) - now) for key, now in here.items()}
            _draw_found(picture, tracked, found, scale)
        else:
            _write(
                picture,
                "No rows: the camera is not known",
                (12, size[1] - 14),
                (255, 255, 255),
                0.6,
            )
        yield time - period.span[0], picture


def _by_name(rows: pl.DataFrame) -> dict[tuple[str, str], Floats]:
    return dict(zip(rows["team", "player"].rows(), rows.select(_VALUES).to_numpy(), strict=True))


def _draw_lines(picture: Picture, camera: Floats) -> None:
    size = picture.shape[1], picture.shape[0]
    ground, markings = marking_points(camera, 1.0)
    points = geometry.project(camera, ground)
    _draw_markings(
        picture,
        geometry.to_pixels(points, size),
        markings,
        geometry.is_in_picture(points, size, 0.3),
        _LINE_COLOUR,
    )


def _draw_markings(
    picture: Picture,
    pixels: Floats,
    markings: np.ndarray,
    is_shown: np.ndarray,
    colour: tuple[int, ...],
) -> None:
    starts = np.flatnonzero(is_shown[:-1] & is_shown[1:] & (np.diff(markings) == 0))
    ends = np.rint(16 * (np.stack([pixels[starts], pixels[starts + 1]], axis=1) - 0.5))
    cv2.polylines(picture, list(ends.astype(np.int32)), False, colour, 1, cv2.LINE_AA, 4)


def _draw_found(
    picture: Picture, tracked: Tracked, found: dict[tuple[str, str], Floats], scale: Floats
) -> None:
    colours = dict(
        zip(
            [*tracked.teams, "ball"],
            [*map(KIT_COLOURS.__getitem__, tracked.colours), _BALL_COLOUR],
            strict=True,
        )
    )
    for (team, player), values in found.items():
        left, top, width, height = np.rint(values[2:] * scale).astype(int).tolist()
        if team == "ball":
            cv2.circle(
                picture,
                (left + width // 2, top + height // 2),
                width // 2 + 6,
                _BALL_COLOUR,
                2,
                cv2.LINE_AA,
            )
        else:
            cv2.rectangle(picture, (left, top), (left + width, top + height), colours[team], 2)
            _write(picture, player[1:], (left, top - 4), (255, 255, 255), 0.38)
    per_m, corner = _draw_map(picture, tracked.pitch)
    for (team, _), values in found.items():
        place = corner + per_m * (
            values[:2] * [1, -1] + [tracked.pitch.length / 2, tracked.pitch.width / 2]
        )
        cv2.circle(
            picture,
            np.rint(place).astype(int).tolist(),
            2 if team == "ball" else 3,
            colours[team],
            -1,
            cv2.LINE_AA,
        )
    for line, team in enumerate(tracked.teams):
        left, bottom = int(corner[0]), int(corner[1]) - 32 + 18 * line
        cv2.circle(picture, (left + 5, bottom - 5), 5, colours[team], -1, cv2.LINE_AA)
        _write(picture, team, (left + 16, bottom), (255, 255, 255), 0.5)


def _draw_map(picture: Picture, pitch: Pitch) -> tuple[float, Floats]:
    """In the bottom left corner. Gives its pixels to a metre, and its top left."""
    per_m = _MAP_SHARE * picture.shape[1] / pitch.length
    sides = per_m * np.array([pitch.length, pitch.width])
    corner = np.array([14, picture.shape[0] - 14 - sides[1]])
    picture[max(int(corner[1]) - 50, 0) : -6, 6 : int(sides[0]) + 22] = _MAP_COLOUR
    ground, markings = marking_points(geometry.aimed_camera(np.ones(3), np.zeros(2), 1, pitch), 1.0)
    pixels = corner + sides / 2 + per_m * ground * [1, -1]
    _draw_markings(picture, pixels, markings, np.ones(len(pixels), bool), (190, 190, 190))
    return per_m, corner


def _write(
    picture: Picture, text: str, place: tuple[int, int], colour: tuple[int, ...], size: float
) -> None:
    for shift, ink in ((1, (0, 0, 0)), (0, colour)):
        cv2.putText(
            picture,
            text,
            (place[0] + shift, place[1] + shift),
            cv2.FONT_HERSHEY_SIMPLEX,
            size,
            ink,
            1,
            cv2.LINE_AA,
        )
