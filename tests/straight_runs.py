"""Matches in which everyone runs along x at a steady speed, so that totals are known exactly."""

import numpy as np

from playstate.core.match import Match, Period, Player
from playstate.status.result import Status, Stoppage


def straight_match(speeds=(1.0,) * 22, seconds=60, rate=10, hide=None, **changes):
    """The first half of the players are at home. `hide` maps a column to its unseen spans."""
    time = np.arange(seconds * rate + 1) / rate
    positions = np.zeros((len(time), len(speeds), 2), np.float32)
    positions[..., 0] = np.outer(time - seconds / 2, speeds)
    positions[..., 1] = np.linspace(-30, 30, len(speeds))
    for column, spans in (hide or {}).items():
        for start, end in spans:
            positions[(time > start) & (time < end), column] = np.nan
    side = (len(speeds) + 1) // 2
    players = [Player("home" if k < side else "away", str(k)) for k in range(len(speeds))]
    fields = {"players": tuple(players), "periods": (Period(1, time, positions),), **changes}
    return Match("straight", ("home", "away"), **fields)


def given_status(motion, stopped=(), unknown=()):
    known = np.ones(len(motion.time), bool)
    for start, end in unknown:
        known[(motion.time >= start) & (motion.time < end)] = False
    probability = np.where(known, motion.time / 100, np.nan)
    stoppages = tuple(Stoppage(start, end, 0.9) for start, end in stopped)
    return Status(motion.period, motion.time, known, probability, stoppages)
