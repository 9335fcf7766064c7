"""Runs whose speed is known at every moment, and the physical tables that follow from them."""

from dataclasses import replace

import numpy as np
import polars as pl
from straight_runs import given_status, straight_match

from playstate.core.results import Results
from playstate.core.tables import ACTIONS, STOPPAGES
from playstate.measures.physical.tables import with_physical_tables
from playstate.measures.summary import summarise
from playstate.measures.timeline import status_table
from playstate.measures.tracks import Tracks
from playstate.motion import find_motion
from playstate.read.options import DEFAULTS
from playstate.read.thresholds import read_rules, settle


def running(*profiles, seconds=60, rate=10, jitter=0.0, hide=None):
    """A player for each profile, whose speed is straight between its (time, m/s) pairs."""
    match = straight_match([0.0] * len(profiles), seconds, rate, hide)
    (period,) = match.periods
    fine = np.arange(seconds * 200 + 1) / 200
    for column, profile in enumerate(profiles):
        speed = np.interp(fine, *np.transpose(profile))
        metres = np.concatenate([[0], np.cumsum(speed[1:] + speed[:-1]) / 400])
        period.positions[:, column, 0] += np.interp(period.time, fine, metres)
    period.positions[:] += np.random.default_rng(0).normal(0, jitter, period.positions.shape)
    return match


def in_two_halves(first, second):
    return replace(first, periods=(first.periods[0], replace(second.periods[0], number=2)))


def physical(match, actions=(), thresholds=None, ball=(), **status):
    """`ball` has the home team's spans. A dict of `stopped` has each period's own."""
    motions, stopped = find_motion(match), status.pop("stopped", ())
    statuses = [
        given_status(each, stopped[each.period] if isinstance(stopped, dict) else stopped, **status)
        for each in motions
    ]
    frames = status_table(match, statuses)
    at_home = pl.any_horizontal(False, *(pl.col("time").is_between(*s, "left") for s in ball))
    possession = pl.when(at_home).then(pl.lit("home")).otherwise(pl.lit("away"))
    frames = frames.with_columns(possession=pl.when("in_play").then(possession))
    summary = summarise(match, motions, statuses, frames, []) | {
        "input": {"unknown_actions": []},
        "thresholds": settle(match, read_rules(thresholds, DEFAULTS) if thresholds else []),
    }
    actions = pl.DataFrame([{"period": 1, "time": 1.0} | each for each in actions], schema=ACTIONS)
    results = Results("", summary, frames, STOPPAGES.to_frame(), actions)
    return with_physical_tables(results, Tracks(match, motions, statuses))
