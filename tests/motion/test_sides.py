from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
import pytest

from playstate.demo import EXCERPT
from playstate.motion import find_motion
from playstate.read import read_match


@cache
def both_teams():
    match = read_match(pl.read_parquet(EXCERPT))
    return match, find_motion(match)[0]


def only(match, columns):
    periods = tuple(replace(p, positions=p.positions[:, columns]) for p in match.periods)
    players = tuple(match.players[column] for column in columns)
    return replace(match, teams=(players[0].team,), players=players, periods=periods)


def test_each_team_has_one_keeper_who_stands_at_the_end_that_it_defends():
    _, motion = both_teams()
    assert sorted(motion.team[motion.keeper]) == [0, 1]
    depth = motion.position[:, motion.keeper, 0] * motion.attack[motion.keeper]
    assert (np.nanmedian(depth, axis=0) < -25).all()


def test_a_direction_that_is_given_stands():
    match, motion = both_teams()
    (turned,) = find_motion(replace(match, direction={1: -int(motion.attack[0])}))
    assert (turned.attack == -motion.attack).all()


@pytest.mark.parametrize("team", [0, 1])
def test_one_team_with_its_keeper_gives_the_same(team):
    match, motion = both_teams()
    columns = np.flatnonzero(motion.team == team)
    (alone,) = find_motion(only(match, columns))
    assert (alone.attack == motion.attack[columns]).all()
    assert (alone.keeper == motion.keeper[columns]).all()


@pytest.mark.parametrize("team", [0, 1])
@pytest.mark.parametrize("turn", [1, -1])
def test_ten_outfield_players_show_their_direction_in_both_halves(shared_data, team, turn):
    match = read_match(shared_data / "bundesliga" / "tracking.parquet", use_ball=False)
    (motion,) = find_motion(match)
    columns = np.flatnonzero((motion.team == team) & ~motion.keeper)
    (period,) = (match := only(match, columns)).periods
    # The second is too short to show anything alone, and neither has its kick-off.
    first, second = (
        replace(
            period, number=number, time=period.time[part], positions=period.positions[part] * by
        )
        for number, part, by in ((1, slice(500, -500), 1), (2, slice(-500, None), turn))
    )
    found = find_motion(replace(match, periods=(first, second)))
    attack = motion.attack[columns[0]]
    assert [each.attack[0] for each in found] == [attack, attack * turn]
    assert not found[0].keeper.any()
