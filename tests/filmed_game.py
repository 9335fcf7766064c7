"""A simulated game seen by a pinhole camera on the main stand, drawn as blocks and a white dot."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import av
import numpy as np

from playstate.core.match import Period
from playstate.folder.tracking import tracking_table
from playstate.train.simulate import simulate_match

SECONDS = 20
KITS = np.repeat([(230, 210, 40), (20, 20, 90)], 11, axis=0)


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int] = (480, 272)
    zoom: float = 1.7  # the focal length, in widths of the picture
    pans: bool = True

    def pixels(self, places, time=0.0):
        """Of x, y, z. A camera that pans follows the ball."""
        stand, aim = np.array([0, -62.0, 30]), play_at(time) * self.pans
        ahead = (aim - stand) / np.linalg.norm(aim - stand)
        right = np.cross(ahead, [0, 0, 1]) / np.linalg.norm(ahead[:2])
        seen = (places - stand) @ np.array([right, np.cross(ahead, right), ahead]).T
        return seen[..., :2] / seen[..., 2:] * self.zoom * self.size[0] + np.divide(self.size, 2)

    def boxes(self, positions, time):
        ground = np.pad(positions, [(0, 0), (0, 1)])
        feet = self.pixels(ground, time)
        height = feet[:, 1] - self.pixels(ground + np.array([0, 0, 1.8]), time)[:, 1]
        sides = height[:, None] * [0.4, 1]
        boxes = np.hstack([feet - sides * [0.5, 1], sides])
        boxes[~((feet > 0) & (feet < self.size)).all(axis=1)] = np.nan
        return boxes


@cache
def simulated():
    return simulate_match(1, seed=11)


def play_at(time):
    (period,) = simulated().match.periods
    nearness = np.exp(-abs(period.time - time)) * np.isfinite(period.ball[:, 0])
    return nearness @ np.nan_to_num(period.ball) / nearness.sum() * [1, 1, 0]


def at(time):
    """The players and the ball, between the simulation's frames."""
    (period,) = simulated().match.periods
    frame, share = int(time * 5), time * 5 % 1
    return [
        (1 - share) * track[frame] + share * track[frame + 1]
        for track in (period.positions, period.ball)
    ]


@cache
def game(camera=Camera()):
    """Its first SECONDS at 25 Hz, with boxes."""
    time = np.arange(SECONDS * 25) / 25
    positions, ball = map(np.array, zip(*map(at, time), strict=True))
    boxes = np.array([camera.boxes(*each) for each in zip(positions, time, strict=True)])
    tracks = [track.astype(np.float32) for track in (positions, ball, boxes)]
    period = Period(1, time, *tracks[:2], boxes=tracks[2])
    whole = simulated()
    actions = whole.actions.filter(whole.actions["end"] < SECONDS)
    stoppages = whole.stoppages.filter(whole.stoppages["end"] < SECONDS)
    match = replace(whole.match, periods=(period,))
    return replace(whole, match=match, actions=actions, stoppages=stoppages)


def picture(camera, time):
    image = np.empty((*camera.size[::-1], 3), np.uint8)
    image[:] = np.tile(np.array([50, 110, 50], np.uint8), (camera.size[0], 1))
    if time >= 0:
        positions, ball = at(time)
        for box, kit in zip(camera.boxes(positions, time), KITS, strict=True):
            if not np.isnan(box[0]):
                left, top, right, bottom = np.rint([*box[:2], *box[:2] + box[2:]]).clip(0)
                image[int(top) : int(bottom), int(left) : int(right)] = kit
        if not np.isnan(ball[0]):
            radius = camera.size[0] / 240
            pixel = camera.pixels(ball, time)
            left, top, right, bottom = np.rint([*pixel - radius, *pixel + radius]).clip(0)
            image[int(top) : int(bottom), int(left) : int(right)] = 255
    return image


def write_video(path, pictures, rate=25, codec="mpeg4", **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options=options) as container:
        stream = None
        for image in pictures:
            if stream is None:
                size = {"width": image.shape[1], "height": image.shape[0]}
                stream = container.add_stream(codec, Fraction(rate), bit_rate=1_500_000, **size)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode())
    return path


def shoot(path, start=0, end=SECONDS, camera=Camera(), rate=25):
    """Before time 0 the pitch is empty."""
    times = np.arange(round((end - start) * rate)) / float(rate) + start
    return write_video(path, (picture(camera, time) for time in times), rate)


def write_folder(folder, labelled):
    folder.mkdir(parents=True, exist_ok=True)
    tracking_table(labelled.match).write_parquet(folder / "tracking.parquet")
    labelled.actions.write_csv(folder / "actions.csv")
    labelled.stoppages.write_csv(folder / "stoppages.csv")
    return folder
