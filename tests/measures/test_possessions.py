from itertools import product

import demo_minute
import numpy as np
import polars as pl
import pytest
from made_match import made, one_team, with_play

import playstate
from playstate.measures.ownership import _best_path

KEPT = {"outcome": "complete"}


def spells(results):
    return results.possessions["start", "team"].rows()


def test_each_spell_says_how_it_began_and_ended_and_how_far_it_got():
    results = with_play(
        (5, "home", "pass", KEPT | {"end_x": 10, "end_y": 5}),
        (7, "home", "drive", {"x": 10, "end": 12, "end_x": -20, "end_y": 3}),
        (12, "home", "pass", {"x": -20, "y": 3, "outcome": "lost", "end_x": -40}),
        (14, "away", "drive", {"x": -40, "end": 18, "end_x": -30}),
        (18, "away", "pass", {"x": -30, "outcome": "out"}),
        (40, "home", "throw_in", KEPT),
        (43, "home", "shot", {"x": -40}),
        (45, "away", "drive", {"x": -48, "end": 49, "end_x": -44}),
        (60, "away", "pass", KEPT),
        (64, "away", "shot", {"x": 40}),
        (120, "home", "pass"),
        stoppages=[
            *((0, 5, "kick_off", "home"), (20, 40, "throw_in", "home")),
            *((50, 60, "free_kick", "away"), (65, 120, "kick_off", "home")),
        ],
    )
    columns = ("start", "end", "team", "passes", "began", "restart", "ended", "progress_m")
    assert results.possessions[columns].rows() == [
        (5, 14, "home", 2, "restart", "kick_off", "loss", 20),
        (14, 20, "away", 1, "regain", None, "out", 10),
        (40, 45, "home", 0, "restart", "throw_in", "shot", 40),
        (45, 50, "away", 0, "regain", None, "foul", 4),
        (60, 65, "away", 1, "restart", "free_kick", "goal", 40),
        (120, 2820, "home", 1, "restart", "kick_off", "period_end", 0),
    ]
    frames = results.status.filter(pl.col("time").is_in([4.0, 13.0, 14.0, 20.0]), period=1)
    assert frames["possession"].to_list() == [None, "home", "away", None]
    away = results.team_figures.row(1, named=True)
    assert (away["possession_s"], away["regains"], away["regains_defensive_third"]) == (16, 2, 2)


@pytest.mark.parametrize(
    ("touch", "changes"),
    [
        ((11, "away", "block"), False),
        ((11, "away", "header"), False),
        ((11, "away", "tackle"), False),
        ((14.5, "away", "pass"), False),
        ((11, "away", "drive", {"confidence": 0.05}), False),
        ((11, "away", "drive"), True),
        ((13.8, "away", "drive", {"confidence": 1}), True),
    ],
)
def test_a_deflection_or_a_very_doubtful_touch_does_not_change_it(touch, changes):
    results = with_play((0, "home", "pass"), (10, "home", "pass"), touch, (15, "home", "drive"))
    assert spells(results) == [(0, "home"), *[(touch[0], "away"), (15, "home")] * changes]


def test_a_tackle_that_a_team_mate_gets_is_a_regain():
    results = with_play((0, "home", "pass"), (11, "away", "tackle"), (13, "away", "drive"))
    assert spells(results) == [(0, "home"), (11, "away")]


def test_it_lasts_through_a_blink_but_not_through_a_long_gap():
    base = made(unknown=[(1, 200, 201), (1, 300, 400)])
    results = with_play((0, "home", "pass"), (401, "home", "pass"), base=base)
    assert results.possessions["start", "end", "began", "ended"].rows() == [
        (0, 300, "restart", None),
        (400, 2820, None, "period_end"),
    ]


def test_a_team_alone_keeps_a_ball_that_it_sends_rolling_out():
    touches = (0, "home", "drive", {"end": 9}), (9, "home", "pass", {"outcome": "out"})
    results = with_play(*touches, stoppages=[(15, 30, "goal_kick", None)], base=one_team())
    assert results.possessions["start", "end", "team", "ended"].row(0) == (0, 15, "home", "out")


def test_the_opponent_has_it_while_a_team_alone_has_no_touch():
    touches = (
        (0, "home", "drive", {"end": 9}),
        (9, "home", "pass"),
        (40, "home", "drive", {"end": 50}),
    )
    results = with_play(*touches, base=one_team())
    assert spells(results)[:3] == [(0, "home"), (10.8, "opponent"), (40, "home")]
    assert results.possessions["passes"][:2].to_list() == [1, None]
    assert results.team_figures["team", "pass_completion", "shots"].rows() == [("home", None, None)]


def test_the_path_is_the_best_of_all():
    random = np.random.default_rng(0)
    for _ in range(30):
        lean, costs = random.normal(size=7), random.choice([0, 0.5, 2, np.inf], (2, 7))
        costs[:, 0] = 0

        def worth(path, lean=lean, costs=costs):
            changes = np.flatnonzero(np.diff(path)) + 1
            return lean[path == 0].sum() - costs[path[changes], changes].sum()

        best = max(worth(np.array(path)) for path in product((0, 1), repeat=7))
        assert worth(_best_path(lean, *costs)) == pytest.approx(best)


def test_real_possessions_fill_the_time_in_play_and_one_team_alone_mostly_agrees():
    both = demo_minute.analysis(ball=True)
    assert both.status["possession"].is_not_null().equals(both.status["in_play"].fill_null(False))
    assert both.teams["possession_s"].sum() == pytest.approx(
        both.summary["total"]["effective_s"], abs=0.2
    )
    alone = playstate.analyze(demo_minute.tracking().filter(team="away")).status["possession"]
    assert (alone.replace("opponent", "home") == both.status["possession"]).mean() > 0.8
