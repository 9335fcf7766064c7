"""A match as the tracking table: one row per object per frame."""

import io
import json
from dataclasses import asdict

import numpy as np
import polars as pl

from playstate.arrays import Floats
from playstate.match import Match, Period

BOX_COLUMNS = ("box_x", "box_y", "box_w", "box_h")


def tracking_table(match: Match) -> pl.DataFrame:
    """Frame by frame, the players in the match's order and then the ball.

    There is a `z` column only if the ball has a height, and box columns only if there are boxes.
    """
    table = pl.concat([_period_rows(match, period) for period in match.periods], how="diagonal")
    optional = [name for name in ("z", *BOX_COLUMNS) if name in table.columns]
    return table.select("period", "time", "team", "player", "x", "y", *optional)


def tracking_parquet(match: Match) -> bytes:
    """The table as a Parquet file, with what rows cannot say in the file's metadata."""
    about = {
        "pitch": asdict(match.pitch),
        "teams": match.teams,
        "players": [asdict(player) for player in match.players],
        "live_frames_only": bool(match.quality.get("live_frames_only")),
    }
    file = io.BytesIO()
    tracking_table(match).write_parquet(
        file, compression_level=1, statistics=False, metadata={"playstate": json.dumps(about)}
    )
    return file.getvalue()


def _period_rows(match: Match, period: Period) -> pl.DataFrame:
    teams = [player.team for player in match.players]
    ids = [player.id for player in match.players]
    ball = None if period.ball is None else period.ball.T
    if ball is not None:
        teams, ids = [*teams, "ball"], [*ids, "ball"]

    def side_by_side(players: Floats | float, ball: Floats | float) -> Floats:
        values = np.empty((len(period.time), len(teams)), np.float32)
        values[:, : len(match.players)] = players
        values[:, len(match.players) :] = np.reshape(ball, (-1, 1))
        return values

    columns = {
        name: side_by_side(period.positions[..., axis], np.nan if ball is None else ball[axis])
        for axis, name in enumerate("xy")
    }
    if ball is not None and not np.isnan(ball[2]).all():
        columns["z"] = side_by_side(np.nan, ball[2])
    if period.boxes is not None:
        for axis, name in enumerate(BOX_COLUMNS):
            columns[name] = side_by_side(period.boxes[..., axis], np.nan)

    seen = ~np.isnan(columns["x"])
    column = pl.Series(np.broadcast_to(np.arange(len(teams), dtype=np.uint32), seen.shape)[seen])
    return pl.DataFrame(
        {
            "period": pl.repeat(period.number, len(column), dtype=pl.Int64, eager=True),
            "time": np.repeat(period.time, seen.sum(axis=1)),
            "team": pl.Series(teams, dtype=pl.String).gather(column),
            "player": pl.Series(ids, dtype=pl.String).gather(column),
            **{name: pl.Series(values[seen], nan_to_null=True) for name, values in columns.items()},
        }
    )
