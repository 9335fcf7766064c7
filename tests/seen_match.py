"""Real play from the demo, as a camera on the main stand sees it: as sightings or as video."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from playstate.core.game import Pitch
from playstate.demo import EXCERPT
from playstate.read import read_match
from playstate.train.tracker import sprites
from playstate.train.tracker.drawn_pitch import DrawnPitches
from playstate.video.camera import geometry
from playstate.video.tracks.sightings import Seen, Sightings

SIZE = (1280, 720)
STAND = np.array([0, -62.0, 19])
RED, WHITE, REFEREE, KEEPER = (190, 45, 50), (215, 215, 220), (30, 30, 30), (225, 205, 50)
GRASS = (90, 135, 60)


@dataclass(frozen=True)
class Play:
    time: np.ndarray
    places: np.ndarray  # (frames, people, 2): 22 players and then the referee
    ball: np.ndarray
    teams: np.ndarray  # 0, 1, or 2 for the referee
    is_keeper: np.ndarray

    def between(self, start, end, step=3):
        frames = slice(round(25 * start), round(25 * end), step)
        time = self.time[frames] - self.time[frames][0]
        return replace(self, time=time.round(2), places=self.places[frames], ball=self.ball[frames])

    @property
    def kits(self):
        return np.where(
            self.is_keeper[:, None], KEEPER, np.array([RED, WHITE, REFEREE])[self.teams]
        )

    def cameras(self, focal=1.3, pitch=None):
        """It follows the ball."""
        aims = gaussian_filter1d(
            self.ball[:, :2], 1.5 / np.diff(self.time[:2]).item(), axis=0, mode="nearest"
        )
        return np.array(
            [
                geometry.aimed_camera(STAND, aim * [0.75, 0.3], focal, pitch or Pitch())
                for aim in aims
            ]
        )


@cache
def real_play():
    match = read_match(EXCERPT)
    (period,) = match.periods
    referee = gaussian_filter1d(period.ball[:, :2], 60, axis=0) * [0.6, 0.3] + [4, 7]
    teams = np.array([*(match.teams.index(each.team) for each in match.players), 2])
    places = np.concatenate([period.positions, referee[:, None]], axis=1).astype(float)
    depth = np.where(teams < 2, places[..., 0].mean(axis=0), 0)
    is_keeper = np.isin(np.arange(len(teams)), [depth.argmin(), depth.argmax()])
    return Play(period.time - period.time[0], places, period.ball.astype(float), teams, is_keeper)


def boxes_at(camera, places, size=SIZE):
    feet = geometry.to_pixels(geometry.project(camera, places), size)
    heights = size[0] * geometry.standing_height(camera, places)[:, None]
    return np.hstack([feet - heights * [0.2, 0.95], feet + heights * [0.2, 0.05]])


def sightings_of(play, cameras=None, missed=0.03, seed=0):
    """With a detector's noise and misses. The second result is who each row of people is."""
    rng, cameras = np.random.default_rng(seed), play.cameras() if cameras is None else cameras
    people, balls, who = [], [], []
    for frame, camera in enumerate(cameras):
        boxes = boxes_at(camera, play.places[frame]) + rng.normal(0, 0.6, (len(play.teams), 4))
        is_in_view = ((boxes[:, :2] > 0) & (boxes[:, 2:] < SIZE)).all(axis=1)
        rows = np.flatnonzero(is_in_view & (rng.random(len(boxes)) > missed))
        colours = np.stack([play.kits[rows]] * 3 + [np.tile(GRASS, (len(rows), 1))], axis=1)
        people.append(
            seen(frame, boxes[rows], (colours + rng.normal(0, 7, colours.shape)).clip(0, 255))
        )
        who.append(rows)
        point = geometry.project(camera, play.ball[frame][None])
        is_found = geometry.is_in_picture(point, SIZE) & (rng.random(1) > 3 * missed)
        centre = geometry.to_pixels(point[is_found], SIZE) + rng.normal(0, 0.5, 2)
        balls.append(seen(frame, np.hstack([centre - 4, centre + 4]), score=0.7))
    return Sightings(
        SIZE, play.time, cameras, Seen.joined(people), Seen.joined(balls)
    ), np.concatenate(who)


def seen(frame, boxes, colours=None, score=0.8):
    count = len(boxes)
    colours = np.zeros((count, 4, 3)) if colours is None else colours
    return Seen(
        np.full(count, frame),
        boxes,
        np.full(count, score),
        np.tile([0.8, 0.08, 0.12], (count, 1)),
        colours.astype(np.uint8),
    )


@cache
def _figure(kit):
    """One drawn person, dressed in a plain kit."""
    sprite = sprites.drawn_person(np.random.default_rng(3), 0)
    layer, height = sprite.layer.copy(), len(sprite.layer)
    for start, end in ((0.16, 0.62), (0.76, 0.95)):
        part = layer[int(start * height) : int(end * height)]
        part[..., :3] = np.array(kit) * part[..., 3:]
    return replace(sprite, layer=layer)


@cache
def _grounds():
    crowd = cv2.resize(
        np.random.default_rng(0).integers(20, 150, (60, 100, 3), np.uint8), (400, 240)
    )
    return DrawnPitches([crowd], np.random.default_rng(0)), sprites.drawn_ball(
        np.random.default_rng(1)
    )


def picture_of(play, frame, camera, size):
    pitches, ball = _grounds()
    picture = pitches.draw(camera, size, np.random.default_rng(12))
    boxes = boxes_at(camera, play.places[frame], size)
    for person in np.argsort(boxes[:, 3]):
        left, top, right, bottom = boxes[person]
        if -50 < left < size[0] and 0 < bottom < size[1] + 99:
            sprite = sprites.resized(_figure(tuple(play.kits[person].tolist())), bottom - top)
            sprites.paste(
                picture, sprite.layer, sprites.corner_for(sprite, [(left + right) / 2, bottom])
            )
    centre = geometry.to_pixels(geometry.project(camera, play.ball[frame][None]), size)[0]
    side = 0.2 * size[0] * geometry.standing_height(camera, play.ball[frame][None, :2])[0]
    sprite = sprites.resized(ball, side)
    sprites.paste(picture, sprite.layer, sprites.corner_for(sprite, centre + [0, side / 2]))
    return picture


def write_video(path, pictures, times, rate=25, rotation=0, pixel_shape=1):
    """`times` may be uneven. A `rotation` is what a player must turn the stored frames by."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate, {"preset": "ultrafast", "crf": "20"})
        stream.codec_context.time_base = Fraction(1, 1000)
        stream.codec_context.sample_aspect_ratio = Fraction(pixel_shape)
        if rotation:
            stream.set_display_rotation(rotation)
        for number, (picture, time) in enumerate(zip(pictures, times, strict=True)):
            stored = np.ascontiguousarray(np.rot90(picture, -rotation // 90))
            if not number:
                stream.height, stream.width = stored.shape[:2]
            frame = av.VideoFrame.from_ndarray(stored, "rgb24")
            frame.pts = round(1000 * time)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
