"""The shipped model on the demo, with a score, known restarts, a ball that is out, or TV's cuts."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import kloppy
import numpy as np
import polars as pl
import pytest

from playstate.core.arrays import within
from playstate.demo import EXCERPT
from playstate.models.file import load_model
from playstate.motion import find_motion
from playstate.read import read_match
from playstate.status import find_status
from playstate.status.places import is_set_for_penalty

MODEL = load_model("status")
GOAL, GOAL_KICK = (469.28, 520.64), (539.92, 553.6)  # away scores; by the league's own status
BROADCAST = Path(__file__).parents[3] / "shared" / "data" / "broadcast"


@cache
def demo(until=np.inf, cuts=None, use_ball=False):
    match = read_match(EXCERPT, use_ball=use_ball)
    (period,) = match.periods
    if cuts is not None:
        (motion,) = find_motion(read_match(EXCERPT))
        seen = ~np.isnan(motion.ball[:, 0])
        aim = np.interp(period.time, motion.time[seen], motion.ball[seen, 0]).clip(-38, 38)
        is_shown = abs(period.positions[..., :1] - aim[:, None, None]) < 15
        period = replace(period, positions=np.where(is_shown, period.positions, np.nan))
    period = period.select((period.time < until) & ~within(period.time, np.array(cuts or [])))
    match = replace(match, periods=(period,))
    return match, find_motion(match)


def stoppages(tracks, **facts):
    return [each for status in find_status(*tracks, MODEL, **facts) for each in status.stoppages]


def kick_offs(tracks, **facts):
    return [each for each in stoppages(tracks, **facts) if each.restart == "kick_off"]


def test_the_true_score_changes_nothing():
    assert stoppages(demo(), score=(0, 1)) == stoppages(demo())


def test_no_team_scores_more_than_the_score_says():
    assert not kick_offs(demo(), score=(0, 0))
    assert len(stoppages(demo(), score=(0, 0))) == 2


def test_goals_that_left_no_trace_are_not_invented():
    assert kick_offs(demo(), score=(3, 4)) == kick_offs(demo())


@pytest.mark.parametrize("until", [470, 480])
def test_the_score_finds_a_goal_that_ends_the_period(until):
    assert not kick_offs(demo(until))
    (goal,) = kick_offs(demo(until), score=(0, 1))
    assert (goal.team, goal.taker) == (0, None) and goal.confidence < 0.5
    assert (goal.start, goal.end) == pytest.approx((GOAL[0], until), abs=2.5)
    assert not kick_offs(demo(until), score=(1, 0))


def test_a_goal_kick_that_the_file_cuts_off_is_not_the_missing_goal():
    assert len(kick_offs(demo(551), score=(0, 2))) == 1


def test_known_restarts_are_kept_as_given_and_the_rest_is_still_found():
    given = pl.DataFrame(
        [(1, None, 522.0, "kick_off", "home", "11"), (1, 600.0, 610.0, "free_kick", "away", None)],
        schema=["period", "start", "end", "restart", "team", "player"],
        orient="row",
    )
    goal, goal_kick, foul = stoppages(demo(), restarts=given)
    assert (goal.end, goal.restart, demo()[0].players[goal.taker].id) == (522, "kick_off", "11")
    assert goal.start == pytest.approx(GOAL[0], abs=2)
    assert goal_kick.restart == "goal_kick"
    assert (foul.end, foul.restart, foul.team, foul.confidence) == (610, "free_kick", 1, 1)
    assert foul.start == pytest.approx(600, abs=0.4)


def test_a_known_restart_needs_only_its_time_and_kind_even_where_nobody_is_seen():
    given = pl.DataFrame({"period": [1], "end": [590], "restart": ["corner"]})
    found = stoppages(demo(cuts=((570, 595),)), restarts=given)
    assert [each.restart for each in found if each.end == 590] == ["corner"]


@pytest.mark.parametrize("back", [517, 520.5, 527])
def test_a_goal_is_found_though_television_cut_away(back):
    tracks = demo(cuts=((GOAL[0] + 1, back),))
    (goal,) = kick_offs(tracks)
    assert goal.team == 0
    assert goal.start == pytest.approx(GOAL[0], abs=2.5)
    assert goal.end == pytest.approx(GOAL[1], abs=8)


@pytest.mark.parametrize("cut", [(410, 462), (575, 630), (600, 606)])
def test_a_cut_in_open_play_is_no_goal_and_stays_unknown(cut):
    (status,) = find_status(*demo(cuts=(cut,)), MODEL)
    assert sum(each.restart == "kick_off" for each in status.stoppages) == 1
    assert not status.known[np.searchsorted(status.time, sum(cut) / 2)]


@pytest.mark.skipif(not BROADCAST.exists(), reason="needs ../shared/data")
def test_a_real_broadcast_of_a_4_0_has_its_goals():
    match = read_match(
        BROADCAST / "skillcorner_structured_data.json.gz",
        meta=BROADCAST / "skillcorner_match_data.json",
    )
    assert [each.team for each in kick_offs((match, find_motion(match)))] == [1, 1, 1, 1]


def test_a_ball_that_lies_behind_the_goal_line_is_out():
    files = Path(kloppy.__file__).parent / "tests" / "files"
    match = read_match(
        files / "hawkeye_2_46.football.samples.centroids",
        meta=[files / "hawkeye_2_46.football.samples.ball", files / "hawkeye_meta.json"],
    )
    (found,) = stoppages((match, find_motion(match)))
    assert (found.start, found.end) == pytest.approx((7.2, 13.3), abs=0.4)
    assert (found.restart, match.players[found.taker].id) == ("goal_kick", "1")


def test_a_spare_ball_beside_the_pitch_stops_nothing():
    match, _ = demo(use_ball=True)
    (period,) = match.periods
    ball = np.where(within(period.time, np.array([590, 594]))[:, None], (0, 38, 0), period.ball)
    match = replace(match, periods=(replace(period, ball=ball.astype("float32")),))
    assert len(stoppages((match, find_motion(match)))) == 2


def test_a_ball_that_rolls_out_stops_play_at_the_line_though_the_players_gave_up_before():
    assert stoppages(demo(use_ball=True))[-1].start == pytest.approx(539.92, abs=0.3)


def test_one_player_at_the_spot_and_a_crowd_at_the_edge_is_a_penalty():
    _, (motion,) = demo()
    taker = np.flatnonzero(~motion.keeper)[0]
    way = motion.attack[taker]
    scene = np.column_stack([np.full(22, 35 * way), np.linspace(-15, 15, 22)])
    scene[taker] = (40 * way, 0)
    with_a_marker = scene.copy()
    with_a_marker[np.flatnonzero(~motion.keeper)[-1]] = (44 * way, 3)
    places = np.stack([scene, with_a_marker, scene])
    speeds = np.zeros_like(places)
    speeds[2] = 4  # a striker through on goal, and the others in pursuit
    staged = replace(motion, position=places, velocity=speeds)
    assert is_set_for_penalty(staged, np.arange(3)).tolist() == [True, False, False]
    assert not is_set_for_penalty(motion, np.arange(len(motion.time))).any()
