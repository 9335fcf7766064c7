"""The decoder alone, on evidence written by hand. Players stand 3 m apart; 0 to 10 are at home."""

from dataclasses import replace

import numpy as np
import pytest
from straight_runs import straight_match

from playstate.actions.endings import ending_fit
from playstate.actions.evidence import CHANNELS, KINDS, LAST, NEXT, RECEIVES, RELEASES
from playstate.actions.find import actions_from
from playstate.actions.flight import flight_fit
from playstate.actions.geometry import is_cross
from playstate.actions.settings import ActionSettings
from playstate.actions.spells import Spell, find_spells
from playstate.core.game import ACTIONS, Pitch
from playstate.models.file import Card, Model, load_model
from playstate.motion import find_motion
from playstate.status.result import Status, Stoppage
from playstate.train.actions.training import SEQUENCES, for_real_play

MATCH = straight_match(speeds=(0.0,) * 22, seconds=20)
(MOTION,) = find_motion(MATCH)
PLAIN = ActionSettings()
REAL = ActionSettings.of(
    for_real_play(Model(Card("actions", "default"), {}), load_model(SEQUENCES))
)
MOVE = [(0, 2, 1), (3, 5, 5), (6, 6, 9), (7, 20, 13)]  # first touch, last touch, player


def evidence_of(possessions):
    evidence = np.zeros((len(MOTION.time), 23, CHANNELS), np.float32)
    evidence[..., [RECEIVES, RELEASES]] = -8
    evidence[..., KINDS.start + ACTIONS.index("pass")] = 4
    before = 0
    for first, last, player in possessions:
        first, last = round(5 * first), round(5 * last)
        evidence[first:, :, LAST] = 7 * (np.arange(23) == player)
        evidence[before : last + 1, player, NEXT] = 7
        evidence[first, player, RECEIVES] = evidence[last, player, RELEASES] = 2
        before = last + 1
    return evidence


def decoded(evidence, *stoppages, motion=MOTION, settings=PLAIN, period=MATCH.periods[0]):
    known = np.ones(len(MOTION.time), bool)
    spells = find_spells(Status(1, MOTION.time, known, known * 1.0, stoppages))
    return actions_from(MATCH, period, motion, spells, evidence, settings)


def story(table):
    return table.select("time", "player", "action").rows()


def test_a_move_is_told_with_its_drives_receivers_and_outcomes():
    actions = decoded(evidence_of(MOVE)).actions
    assert actions.select("time", "end", "player", "action", "receiver", "outcome").rows() == [
        (0, 2, "1", "drive", None, None),
        (2, 2, "1", "pass", "5", "complete"),
        (3, 5, "5", "drive", None, None),
        (5, 5, "5", "pass", "9", "complete"),
        (6, 6, "9", "pass", None, "lost"),
        (7, 20, "13", "drive", None, None),
    ]
    assert actions["end_y"][1] == actions["y"][2]


def test_a_second_player_on_the_ball_at_once_is_only_a_candidate():
    evidence = evidence_of(MOVE)
    evidence[:, 6] = evidence[:, 5] - 0.4
    found, unrivalled = decoded(evidence), decoded(evidence_of(MOVE)).actions
    assert story(found.actions) == story(unrivalled)
    assert (5, "6", "pass") in story(found.candidates)
    rival, chosen = found.candidates["confidence"].max(), found.actions["confidence"][3]
    assert rival < chosen < unrivalled["confidence"][3]


def test_nobody_plays_a_dead_ball_and_the_taker_restarts():
    evidence = evidence_of([(0, 2, 1), (6, 6, 9), (11, 20, 4)])
    found = decoded(evidence, Stoppage(3, 10, 0.9, "throw_in", 0, 0))
    assert story(found.actions)[1:] == [(2, "1", "pass"), (10, "0", "throw_in"), (11, "4", "drive")]
    assert found.actions["outcome"].to_list()[1:3] == ["out", "complete"]
    assert not found.candidates["time"].is_between(3, 10, "left").any()


@pytest.mark.parametrize(("restart", "action"), [("kick_off", "shot"), ("throw_in", "pass")])
def test_the_touch_before_a_kick_off_is_a_shot(restart, action):
    near_goal = replace(MOTION, position=MOTION.position + np.float32([35 * MOTION.attack[9], 0]))
    evidence = evidence_of([(0, 2, 9), (11, 20, 14)])
    found = decoded(evidence, Stoppage(3, 10, 0.9, restart, 1, 13), motion=near_goal)
    assert story(found.actions)[1] == (2, "9", action)


def test_of_two_receivers_the_one_whom_the_ball_can_reach_is_chosen():
    evidence = evidence_of([(0, 2, 1), (2.6, 20, 3)])
    evidence[:, 21] = evidence[:, 3] + 0.05  # a little likelier, but 57 m away
    assert story(decoded(evidence).actions)[-1] == (2.6, "3", "drive")


def test_evidence_that_says_nothing_gives_no_actions():
    evidence = np.zeros((len(MOTION.time), 23, CHANNELS), np.float32)
    evidence[..., [RECEIVES, RELEASES]] = -8
    assert decoded(evidence).actions.is_empty()


def test_a_longer_pass_takes_longer():
    seconds = np.arange(1, 30) / 5
    best = [seconds[flight_fit(np.array(metres), seconds).argmax()] for metres in (5, 15, 40)]
    assert best == pytest.approx([0.8, 1.4, 3.0])


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [((40, 28), (45, 2), True), ((40, 28), (25, 2), False), ((10, 28), (45, 2), False)],
)
def test_a_cross_goes_from_a_wide_attacking_area_into_the_box(start, end, expected):
    assert is_cross(np.array(start), np.array(end), Pitch()) == expected


def standing(places, teams=(0, 1)):
    """Home attacks towards +x, and 11 keeps the other goal. Those not placed are far away."""
    position = MOTION.position * np.float32([0, 0.5]) - np.float32([10, 0])
    for player, place in ({11: (51, 0)} | places).items():
        position[:, player] = place
    position[:, ~np.isin(MOTION.team, teams)] = np.nan
    attack, keeper = 1.0 - 2 * MOTION.team, np.isin(np.arange(22), (0, 11))
    return replace(MOTION, position=position, attack=attack, keeper=keeper)


def kicks(evidence, places, *stoppages, teams=(0, 1), **more):
    motion = standing(places, teams)
    actions = decoded(evidence, *stoppages, motion=motion, settings=REAL, **more).actions
    return [row[1:] for row in story(actions) if row[2] != "drive"]


GOAL = Stoppage(4.8, 19, 0.9, "kick_off", 1, 13)
WING_AND_BOX = {1: (44, 28), 9: (46, 2)}


@pytest.mark.parametrize("start", [3.8, 4.8, 7])
def test_a_first_time_finish_that_hardly_shows_gets_the_goal_and_not_the_cross(start):
    evidence = evidence_of([(0, 3, 1)])
    evidence[16:, :, [LAST, NEXT]] = 0
    evidence[21, 9, [RECEIVES, RELEASES]] = -3
    crossed, scored = kicks(evidence, WING_AND_BOX, replace(GOAL, start=start))[:2]
    assert crossed == ("1", "cross")
    assert scored == ("9", "shot")


def test_a_celebration_after_a_direct_free_kick_is_no_play():
    evidence = evidence_of([(2, 2, 1), (6, 6, 9), (7, 8, 5)])
    evidence[20:] = np.minimum(evidence[20:], [1, 1, -1, -1, *[9] * 8])  # as doubtful as they are
    free_kick = Stoppage(0, 2, 0.9, "free_kick", 0, 1)
    places = {1: (29, 4), 9: (43, 9), 5: (41, 14)}
    assert kicks(evidence, places, free_kick, replace(GOAL, start=9))[:-1] == [("1", "shot")]


def test_a_kick_from_the_box_to_the_goalkeeper_is_a_shot_and_from_midfield_a_pass():
    evidence = evidence_of([(0, 2, 1), (3, 4, 9), (5, 9, 11), (11, 20, 14)])
    evidence[..., KINDS.start + ACTIONS.index("shot")] = 2
    assert kicks(evidence, {1: (30, 8), 9: (39, 2), 14: (35, -20)})[1] == ("9", "shot")
    assert kicks(evidence, {1: (0, 8), 9: (9, 2), 14: (35, -20)})[1] == ("9", "pass")


@pytest.mark.parametrize(("height", "action"), [(2.0, "header"), (0.1, "pass")])
def test_the_balls_height_tells_a_header(height, action):
    period = replace(MATCH.periods[0], ball=np.zeros((len(MATCH.periods[0].time), 3)) + height)
    evidence = evidence_of([(0, 2, 1), (5, 5, 14), (6.4, 20, 15)])
    places = {1: (-30, 0), 14: (10, 5), 15: (0, 9)}
    assert kicks(evidence, places, period=period)[1] == ("14", action)


def test_a_ball_that_a_rival_gets_far_away_was_a_lost_pass():
    evidence = evidence_of([(0, 2, 1), (2.6, 2.6, 14), (4, 20, 15)])
    evidence[:, 1, KINDS.start + ACTIONS.index("drive")] = 6
    assert kicks(evidence, {1: (0, 0), 14: (6, 0)})[0] == ("1", "pass")
    assert kicks(evidence, {1: (0, 0), 14: (1, 0)})[0][0] == "14"


@pytest.mark.parametrize(("restarters", "is_ours"), [(None, True), (0, False)])
def test_a_goal_kick_says_whether_a_team_alone_touched_the_ball_last(restarters, is_ours):
    alone = replace(MOTION, team=np.zeros(22, int))
    spell = Spell(0, 15, None, Stoppage(3, 10, 0.9, "goal_kick", restarters))
    ours, unseen = ending_fit(alone, spell, np.array([10, 10]), np.array([1, 22]))
    assert (ours > unseen) == is_ours and ours != unseen


def test_one_team_alone_gets_no_class_that_it_cannot_show():
    evidence = evidence_of([(0, 3, 1), (4.2, 4.2, 9)])
    goal = replace(GOAL, team=None, taker=None)
    assert kicks(evidence, WING_AND_BOX, goal, teams=(0,)) == [("1", "pass"), ("9", "pass")]


@pytest.mark.parametrize(("start", "scorer"), [((46, 21), "9"), ((36, 4), "1")])
def test_a_ball_that_passes_an_attacker_into_the_goal_was_finished_if_it_came_from_the_wing(
    start, scorer
):
    """The networks are sure that 1 touched it last, and the flat track shows no turn."""
    evidence = evidence_of([(0, 3, 1)])
    evidence[16:, 22, NEXT] = 7
    beside = np.add(start, 0.8 * np.subtract((52.5, 0), start))
    way = np.clip((MOTION.time - 3) / 1.1, 0, None)[:, None]
    ball = np.where(way > 1.1, np.nan, start + way * np.subtract((52.5, 0), start))
    motion = standing({1: start, 9: beside - (1, 0)})
    motion = replace(motion, ball=np.pad(ball, [(0, 0), (0, 1)], constant_values=np.nan))
    found = decoded(evidence, replace(GOAL, start=4.2), motion=motion, settings=REAL).actions
    assert story(found.filter(team=MATCH.teams[0]))[-1][1:] == (scorer, "shot")
