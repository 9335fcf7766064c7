"""The shipped model on the demo, changed in ways that its real training data never shows."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from long_delays import DELAYS, with_delay

from playstate.demo import EXCERPT
from playstate.models.file import load_model
from playstate.motion import find_motion
from playstate.read import read_match
from playstate.status import find_status
from playstate.train.simulate import simulate_match

# By the league's own ball status.
GOAL, GOAL_KICK = (469.28, 520.64), (539.92, 553.6)


@cache
def demo(use_ball=False):
    return read_match(EXCERPT, use_ball=use_ball)


def stoppages(match):
    (status,) = find_status(match, find_motion(match), load_model("status"))
    return status.stoppages


def times(found):
    return np.array([(stoppage.start, stoppage.end) for stoppage in found])


def changed(match, **arrays):
    return replace(match, periods=(replace(match.periods[0], **arrays),))


def test_each_stoppage_has_its_restart_taker_and_place():
    match = demo()
    found = stoppages(match)
    assert times(found) == pytest.approx(np.array([GOAL, GOAL_KICK]), abs=2)
    told = [(each.restart, match.teams[each.team], match.players[each.taker].id) for each in found]
    assert told == [("kick_off", "home", "11"), ("goal_kick", "home", "20")]
    assert found[0].place == (0, 0)
    assert 47 <= abs(found[1].place[0]) <= 52.5
    assert min(each.confidence for each in found) > 0.7


@pytest.mark.parametrize("script", DELAYS, ids=lambda script: script.__name__)
@pytest.mark.parametrize("at_s", [495, 545])
def test_a_long_delay_is_one_stoppage(script, at_s):
    expected = np.array([GOAL, GOAL_KICK])
    expected[expected > at_s] += DELAYS[script]
    assert times(stoppages(with_delay(demo(), at_s, script))) == pytest.approx(expected, abs=4)


def test_a_penalty_in_an_unseen_simulated_match_is_one_stoppage():
    game = simulate_match(3, seed=900_022, drama=300)
    (truth,) = game.stoppages.filter(restart="penalty").select("start", "end").rows()
    (found,) = (
        each for each in stoppages(changed(game.match, ball=None)) if each.restart == "penalty"
    )
    assert (found.start, found.end) == pytest.approx(truth, abs=3)


@pytest.mark.parametrize("team", [0, 1])
@pytest.mark.parametrize("with_keeper", [True, False])
def test_one_team_in_noisy_vests_is_enough(team, with_keeper):
    match, rng = demo(), np.random.default_rng(0)
    (period,), (motion,) = match.periods, find_motion(match)
    columns = np.flatnonzero((motion.team == team) & (with_keeper | ~motion.keeper))
    time = np.arange(period.time[0], period.time[-1], 0.1)
    tracks = period.positions[:, columns].reshape(len(period.time), -1)
    positions = np.column_stack([np.interp(time, period.time, track) for track in tracks.T])
    positions += rng.normal(0, 0.1, positions.shape) + rng.normal(0, 0.015, positions.shape).cumsum(
        0
    )
    vests = replace(
        changed(match, time=time, positions=positions.reshape(len(time), -1, 2).astype("float32")),
        teams=(match.teams[team],),
        players=tuple(match.players[column] for column in columns),
    )
    (status,) = find_status(vests, find_motion(vests), load_model("status"))
    is_dead = sum((start <= time) & (time < end) for start, end in (GOAL, GOAL_KICK))
    assert np.mean(status.in_play(time) != is_dead) > 0.92


def test_a_ball_times_the_restart_to_the_frame():
    assert times(stoppages(demo(use_ball=True)))[:, 1] == pytest.approx([520.64, 553.56], abs=0.13)


def test_a_ball_that_vanishes_in_play_stops_nothing():
    (period,) = (match := demo(use_ball=True)).periods
    ball = period.ball.copy()
    ball[period.time % 50 < 20] = np.nan
    found = stoppages(changed(match, ball=ball))
    assert times(found) == pytest.approx(np.array([GOAL, GOAL_KICK]), abs=2)


@pytest.mark.parametrize("end_s", range(544, 552))
def test_a_file_that_ends_in_a_stoppage_has_no_restart(end_s):
    (period,) = (match := demo()).periods
    cut = period.select((period.time > 523) & (period.time < end_s))
    *_, last = stoppages(replace(match, periods=(cut,)))
    assert last.restart is None and last.end >= cut.time[-1]
