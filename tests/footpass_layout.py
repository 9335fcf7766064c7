"""The painted match, played twice and laid out as FOOTPASS is."""

import h5py
import numpy as np
from painted_match import HEIGHT, WIDTH, paint, touches, tracks

from playstate.core.game import ACTIONS

HALF_FRAMES = 200
SECOND_HALF_FRAME = 230


def write_footpass(root, split, games):
    (positions, boxes), touched = tracks(HALF_FRAMES), touches(HALF_FRAMES)
    rows = np.zeros((HALF_FRAMES, 4, 14), np.float32)
    rows[..., 0] = np.arange(HALF_FRAMES)[:, None]
    rows[..., 1:5] = [(101, 0, 1, 1), (102, 0, 2, 12), (201, 1, 1, 1), (202, 1, 2, 9)]
    rows[..., 5:7] = 0.5 + positions / (105, -68)
    rows[..., 9:13] = boxes * np.tile((1920 / WIDTH, 1080 / HEIGHT), 2)
    for frame, column, action in touched:
        rows[frame, column, 13] = ACTIONS.index(action) + 1
    second = rows.copy()
    second[..., 0] += SECOND_HALF_FRAME
    second[..., 2] = 1 - second[..., 2]

    interval = np.full((SECOND_HALF_FRAME - HALF_FRAMES, 4, 4), np.nan)
    again = [(frame + SECOND_HALF_FRAME, *rest) for frame, *rest in touched]
    file = root / "data" / f"{split}_tactical_data.h5"
    file.parent.mkdir(exist_ok=True)
    with h5py.File(file, "w") as content:
        for game in games:
            content[f"game_{game}_H1"] = rows.reshape(-1, 14)
            content[f"game_{game}_H2"] = second.reshape(-1, 14)
            video = root / "videos" / f"game_{game}.mp4"
            paint(video, np.concatenate([boxes, interval, boxes]), touched + again)
    return file
