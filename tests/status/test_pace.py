"""The second opinion, fitted to simulated matches alone and tried on the real demo."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from playstate.core.arrays import within
from playstate.demo import EXCERPT
from playstate.models.file import load_model
from playstate.motion import find_motion
from playstate.read import read_match
from playstate.status.pace import pace_logits

STOPPAGES = np.array([(469.28, 520.64), (539.92, 553.6)])  # by the league's own ball status


@cache
def demo():
    return read_match(EXCERPT, use_ball=False)


def is_called_dead(motion):
    return pace_logits(motion, 1, load_model("status-simulated").card.settings["pace"]) > 0


@pytest.mark.parametrize("pace", [0.7, 1.0, 1.2])
def test_slower_and_quicker_players_are_judged_against_their_own_play(pace):
    (motion,) = find_motion(demo())
    called = is_called_dead(replace(motion, velocity=motion.velocity * pace))
    assert np.mean(called == within(motion.time, STOPPAGES)) > 0.85


@pytest.mark.parametrize(("start", "end", "is_dead"), [(490, 518, True), (570, 600, False)])
def test_a_clip_of_only_a_stoppage_or_only_play_is_not_its_own_measure(start, end, is_dead):
    (period,) = demo().periods
    frames = (start < period.time) & (period.time < end)
    clip = replace(period, time=period.time[frames], positions=period.positions[frames])
    (motion,) = find_motion(replace(demo(), periods=(clip,)))
    assert np.mean(is_called_dead(motion) == is_dead) > 0.9
