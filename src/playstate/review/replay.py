"""What the page needs to draw the match: who and where."""

from dataclasses import asdict
from typing import Any

import numpy as np

from playstate.core.game import ACTIONS, RESTARTS
from playstate.core.match import Period
from playstate.motion.glitches import LONGEST_BRIDGE_S
from playstate.review.folder import Folder
from playstate.review.items import CLIP_MARGIN_S

PIECE_S = 20


def describe(folder: Folder) -> dict[str, Any]:
    match = folder.sheet.match
    files = list(dict.fromkeys(video.path for video in folder.videos))
    names = folder.summary["data_quality"]["reading"].get("team_names", {})
    return {
        "name": folder.labelled.name,
        "teams": [{"id": team, "name": names.get(team, team)} for team in match.teams],
        "players": [asdict(player) for player in match.players],
        "pitch": asdict(match.pitch),
        "periods": [
            {
                "number": period.number,
                "start": float(period.time[0]),
                "end": folder.sheet.ends[period.number],
                "frame_s": period.frame_s,
                "has_boxes": period.boxes is not None,
                "columns": np.flatnonzero(~np.isnan(period.positions[..., 0]).all(axis=0)).tolist(),
            }
            for period in match.periods
        ],
        "has_ball": match.has_ball,
        "videos": [
            {"file": files.index(video.path), "period": video.period, "offset_s": video.offset_s}
            for video in folder.videos
        ],
        "box_frame": match.filming and match.filming.box_frame,
        "actions": ACTIONS if "actions" in folder.labels else [],
        "restarts": RESTARTS,
        "clip_margin_s": CLIP_MARGIN_S,
        "piece_s": PIECE_S,
        "longest_bridge_s": LONGEST_BRIDGE_S,
    }


def piece(period: Period, number: int) -> bytes:
    """Rows of float32: the time, the ball's x, y, z, each player's x, y, and any boxes."""
    first, stop = np.searchsorted(period.time, [number * PIECE_S, (number + 1) * PIECE_S])
    frames = slice(max(first - 1, 0), stop + 1)
    time = period.time[frames]
    ball = np.full((len(time), 3), np.nan) if period.ball is None else period.ball[frames]
    wide = [
        each[frames].reshape(len(time), -1)
        for each in (period.positions, period.boxes)
        if each is not None
    ]
    return np.column_stack([time, ball, *wide]).astype("<f4").tobytes()
