"""Imitated play, learnt from the demo excerpt's four real minutes."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from playstate.core import tables
from playstate.core.arrays import length, nearest
from playstate.core.labelled import LabelledMatch
from playstate.core.progress import silent
from playstate.demo import EXCERPT
from playstate.motion import find_motion
from playstate.read import read_match
from playstate.train.actions.labelled_play import LabelledPlay
from playstate.train.actions.touch_rule import label_actions
from playstate.train.imitate.play import imitated_play

STOPPAGES = pl.DataFrame(
    [{"period": 1, "start": a, "end": b} for a, b in ((469.28, 520.64), (539.92, 553.6))],
    schema=tables.STOPPAGES,
)


@pytest.fixture(scope="module")
def labelled():
    match = read_match(EXCERPT)
    return LabelledMatch("demo", match, STOPPAGES, label_actions(match, STOPPAGES))


def play_of(labelled):
    return LabelledPlay.of(labelled, *find_motion(labelled.match))


def test_players_run_as_in_the_real_minutes_and_close_down_the_ball(labelled):
    real = play_of(labelled)
    made = imitated_play([real, real], 100, 0, silent)
    assert len(made) > 50
    for name in ("velocity", "acceleration"):
        ours = np.mean([length(getattr(each.motion, name)[60:]) for each in made])
        theirs = np.nanmean(length(getattr(real.motion, name)[real.counts]))
        assert ours == pytest.approx(theirs, rel=0.3)

    ranks = []
    for play in made:
        turns, motion = play.turns, play.motion
        assert (turns.first[1:] > turns.last[:-1]).all() and (np.diff(turns.player) != 0).all()
        for time, player in zip(turns.last[3:-2], turns.player[3:-2], strict=True):
            places = motion.position[nearest(motion.time, time)]
            rivals = places[motion.attack != motion.attack[player]]
            space = length(places[:, None] - rivals).min(axis=1)
            ranks.append(np.mean(space[motion.attack == motion.attack[player]] < space[player]))
    # By chance, 45% of the team would be more closely marked than whoever plays the ball.
    assert np.mean(ranks) < 0.4


def test_labels_that_do_not_say_when_the_ball_arrived_are_not_imitated(labelled):
    kicks = replace(labelled, actions=labelled.actions.filter(pl.col("action") != "drive"))
    assert imitated_play([play_of(kicks)] * 2, 100, 0, silent) == []
