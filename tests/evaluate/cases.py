"""Tiny tables and matches whose scores can be worked out on paper."""

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match, Period, Player


def stoppages(*rows, period=1):
    """Rows of start, end and perhaps restart, team, player."""
    names = ("start", "end", "restart", "team", "player")
    rows = [{"period": period, **dict(zip(names, row, strict=False))} for row in rows]
    return pl.DataFrame(rows, schema=tables.STOPPAGES)


def act(time, action="pass", player="7", **more):
    return {"period": 1, "time": time, "team": "home", "player": player, "action": action, **more}


def actions(*rows):
    return pl.DataFrame(list(rows), schema=tables.ACTIONS)


def runners(seconds=100, speeds=(1.0,), rate_hz=5):
    """Players who each run along the pitch at their own steady speed."""
    time = np.arange(seconds * rate_hz) / rate_hz
    positions = np.zeros((len(time), len(speeds), 2), np.float32)
    positions[..., 0] = (time[:, None] - seconds / 2) * np.array(speeds)
    positions[..., 1] = 20 + np.arange(len(speeds))
    players = tuple(Player("home", str(n + 2), role="midfielder") for n in range(len(speeds)))
    return Match("runners", ("home",), players, (Period(1, time, positions),))


def truth(name="match", match=None, **labels):
    return LabelledMatch(name, match or runners(), **labels)


def counts(figures):
    return figures["true_positives"], figures["false_positives"], figures["missed"]
