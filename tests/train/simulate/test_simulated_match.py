from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from playstate.core.arrays import length, nearest, within
from playstate.core.labelled import spans
from playstate.train.simulate import simulate_match
from playstate.train.simulate.match import PLAYERS
from playstate.train.simulate.style import brisk_style


@pytest.fixture(scope="module")
def game():
    return simulate_match(10, seed=1)


def test_a_seed_fixes_the_match():
    first, again, other = (simulate_match(1, seed) for seed in (3, 3, 4))
    assert_frame_equal(first.actions, again.actions)
    assert not first.actions.equals(other.actions)


def test_players_move_as_people_do(game):
    speed = length(np.diff(game.match.periods[0].positions, axis=0)) * 5
    assert 1.3 < speed.mean() < 2.8
    assert 6 < speed.max() < 10


def test_players_who_relax_turn_less_sharply_once_play_has_stopped():
    def turns(relaxing, seed):
        game = simulate_match(4, seed, styles=lambda r: replace(brisk_style(r), relaxing=relaxing))
        (period,) = game.match.periods
        sharpness = length(np.diff(period.positions, 2, axis=0)).max(axis=1)
        return sharpness[within(period.time[1:-1], spans(game.stoppages, 1) + [5, -2])]

    keen, relaxed = (np.hstack([turns(each, seed) for seed in range(4)]).mean() for each in (0, 1))
    assert relaxed < 0.9 * keen


def test_nobody_plays_a_dead_ball_and_each_taker_restarts(game):
    assert not within(game.actions["time"].sort().to_numpy(), spans(game.stoppages, 1)).any()
    taken = game.stoppages.drop_nulls("restart")
    kicks = taken.join(
        game.actions, left_on=["end", "team", "player"], right_on=["time", "team", "player"]
    )
    assert len(kicks) == len(taken) > 4
    assert ((kicks["restart"] == "throw_in") == (kicks["action"] == "throw_in")).all()


def test_the_ball_is_at_the_feet_of_whoever_passes(game):
    (period,) = game.match.periods
    passes = game.actions.filter(pl.col("action") == "pass")
    names = [(player.team, player.id) for player in PLAYERS]
    columns = [names.index(who) for who in passes.select("team", "player").rows()]
    frames = nearest(period.time, passes["time"].to_numpy())
    assert len(frames) > 50
    assert length(period.ball[frames, :2] - period.positions[frames, columns]).max() < 2


def test_play_has_the_real_mix_of_actions(game):
    """Wide bounds round Wyscout's shares, as ten minutes are few."""
    kicks = game.actions.filter(pl.col("action") != "drive")
    is_lost = pl.col("team") != pl.col("team").shift(-1)
    assert 0.1 < kicks.select(is_lost.filter(pl.col("action") == "pass").mean()).item() < 0.35
    assert 0.02 < (kicks["action"] == "header").mean() < 0.15
    assert {"shot", "cross", "tackle", "block"} <= set(kicks["action"])


def test_a_goal_is_a_shot_a_celebration_and_a_kick_off_for_the_other_team():
    game = simulate_match(3, seed=900_001, drama=300)
    goal = game.stoppages.filter(pl.col("start") > 0, restart="kick_off").row(0, named=True)
    last = game.actions.filter(pl.col("time") < goal["start"]).row(-1, named=True)
    assert last["action"] in ("shot", "header") and last["team"] != goal["team"]
    (period,) = game.match.periods
    scorers = [player.team == last["team"] for player in PLAYERS]
    places = period.positions[nearest(period.time, goal["start"] + 18), scorers]
    assert np.median(length(places - np.median(places, axis=0))) < 8
