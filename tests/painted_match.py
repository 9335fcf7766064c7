"""A made-up match whose video gives its actions away: a player lights up while acting."""

import av
import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match, Period, Player
from playstate.core.recording import Recording
from playstate.published.ochin.taad.sizes import Size

WIDTH, HEIGHT = 192, 96
BOX = (10, 20)
PLAYERS = tuple(Player(team, id) for team in ("home", "away") for id in "12")
LIGHTS = {"pass": (255, 255, 255), "shot": (255, 0, 0)}
TILES = Size((8, 8, 16, 16), (1, 1, 1, 1), 1, clip_frames=16, frame=(WIDTH, HEIGHT), tile=24)
WHOLE = Size((8, 8, 16, 16), (1, 1, 1, 1), 1, clip_frames=16, frame=(128, 64))
OFF_SCREEN = slice(100, 150)  # the frames in which the last player has no box


def tracks(frames):
    """Positions in metres, and boxes in pixels."""
    time = np.arange(frames) / 25
    x = np.array([-36, -12, 12, 36]) + 3 * np.sin(time[:, None] + np.arange(4))
    y = np.array([-12, 10, -8, 12]) + 3 * np.cos(time[:, None] / 2 + np.arange(4))
    corner = np.stack([WIDTH / 2 + 2 * x - 5, HEIGHT / 2 - 2 * y - 10], axis=2).round()
    boxes = np.concatenate([corner, np.broadcast_to(BOX, corner.shape)], axis=2)
    boxes[OFF_SCREEN, -1] = np.nan
    return np.stack([x, y], axis=2).astype(np.float32), boxes.astype(np.float32)


def touches(frames, seed=0):
    """Rows of frame, column and action."""
    random = np.random.default_rng(seed)
    rows = [
        (frame, int(random.integers(4)), str(random.choice(list(LIGHTS))))
        for frame in range(12, frames - 8, 20)
    ]
    return [row for row in rows if row[1] < 3 or not 90 < row[0] < 160]


def paint(path, boxes, touched):
    pictures = np.full((len(boxes), HEIGHT, WIDTH, 3), (40, 110, 40), np.uint8)
    colours = np.full((*boxes.shape[:2], 3), (20, 20, 160), np.uint8)
    for frame, column, action in touched:
        colours[frame - 3 : frame + 4, column] = LIGHTS[action]
    for frame, column in np.argwhere(~np.isnan(boxes[..., 0])):
        x, y, w, h = boxes[frame, column].astype(int)
        pictures[frame, y : y + h, x : x + w] = colours[frame, column]
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", 25, width=WIDTH, height=HEIGHT, bit_rate=2_000_000)
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())


def painted_match(folder, frames=600, seed=0):
    (positions, boxes), touched = tracks(frames), touches(frames, seed)
    paint(folder / "video.mp4", boxes, touched)
    period = Period(1, np.arange(frames) / 25, positions, boxes=boxes)
    rows = [
        {"period": 1, "time": frame / 25, "team": who.team, "player": who.id, "action": action}
        for frame, column, action in touched
        for who in [PLAYERS[column]]
    ]
    return LabelledMatch(
        folder.name,
        Match(folder.name, ("home", "away"), PLAYERS, (period,)),
        actions=pl.DataFrame(rows, schema=tables.ACTIONS),
        recordings=(Recording(folder / "video.mp4", 1),),
    )
