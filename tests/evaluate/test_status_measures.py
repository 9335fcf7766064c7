from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from evaluate.cases import counts, runners, stoppages, truth
from pytest import approx

from playstate.core.match import Player
from playstate.evaluate.status import compare_status, score_status
from playstate.status.result import Status, Stoppage


def score(true, found, status=None, match=None):
    labelled = truth(match=match, stoppages=true)
    return score_status([compare_status(labelled, found, status)])["pooled"]


def status_table(in_play, probability=None):
    time = np.arange(len(in_play)) / 5
    probability = probability or [None] * len(in_play)
    return pl.DataFrame({"period": 1, "time": time, "in_play": in_play, "probability": probability})


def test_frames():
    # Of 100 s: 65 rightly in play, 15 rightly stopped, 15 wrongly in play, 5 wrongly stopped.
    frames = score(stoppages((10, 40)), stoppages((25, 45)))["frames"]
    assert frames["accuracy"] == approx(0.8)
    assert frames["f1"] == approx(130 / 150)
    assert frames["knowledge_gain"] == approx(0.8 - 0.7)
    assert frames["unfiltered"] is None


def test_unknown_time_is_wrong_even_in_a_stoppage():
    status = status_table([True] * 250 + [None] * 150)  # and no rows for the last 20 s
    frames = score(stoppages((50, 100)), stoppages(), status)["frames"]
    assert frames["unknown_s"] == approx(50)
    assert frames["accuracy"] == approx(0.5)
    assert frames["f1"] == approx(2 / 3)
    assert frames["accuracy_where_known"] == 1


def test_unfiltered_figures_come_from_the_probability():
    status = status_table([True] * 500, [0.9] * 400 + [0.5] * 100)
    frames = score(stoppages(), stoppages(), status)["frames"]
    assert (frames["accuracy"], frames["unfiltered"]["accuracy"]) == approx((1, 0.8))


def test_a_models_own_result_is_scored_as_its_table_would_be():
    time = np.arange(500) / 5
    known = time < 90
    status = Status(1, time, known, np.where(known, 0.9, np.nan), (Stoppage(10, 20, 1),))
    frames = score(stoppages((10, 20)), stoppages((10, 20)), [status])["frames"]
    assert (frames["accuracy"], frames["unfiltered"]["accuracy"]) == approx((0.9, 0.8))


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ([(10.1, 15.2)], (1, 0, 0)),  # an IoU of just 0.5
        ([(10.1, 15.1)], (0, 1, 1)),
        ([(10.1, 15.2), (15.2, 20.3)], (1, 1, 0)),  # each is used once
        ([(10.1, 20.3), (30.3, 32.3)], (1, 0, 0)),  # 2 s is not longer than 2 s
        ([(10.1, 20.3), (30.3, 32.4)], (1, 1, 0)),
        ([(10.1, 20.3), (130, 140)], (1, 0, 0)),  # after the tracking ends
        ([], (0, 0, 1)),
    ],
)
def test_stoppage_pairing(found, expected):
    true = stoppages((10.1, 20.3), (50, 51.5))
    assert counts(score(true, stoppages(*found))["stoppages"]) == expected


def test_stoppages_by_length_and_restart_with_offsets():
    true = stoppages(
        (0, 8, "throw_in", "home", "2"),
        (20, 45, "corner", "away", "9"),
        (50, 65),
        (70, 75, "throw_in"),
    )
    found = stoppages(
        (2, 7, "throw_in", "home", "3"),
        (17, 45, None, "home", "9"),
        (51, 69, "free_kick"),
        (80, 92, "corner"),
        (94, 98),
    )
    figures = score(true, found)
    whole = figures["stoppages"]
    assert (whole["precision"], whole["recall"], whole["f1"]) == approx((3 / 5, 3 / 4, 2 / 3))
    assert {name: counts(each) for name, each in whole["by_length"].items()} == {
        "2 to 10 s": (1, 1, 1),
        "10 to 20 s": (1, 1, 0),
        "20 to 40 s": (1, 0, 0),
    }
    assert counts(whole["by_restart"]["throw_in"]) == (1, 0, 1)
    assert counts(whole["by_restart"]["corner"]) == (1, 1, 0)
    assert counts(whole["by_restart"]["unknown"]) == (1, 1, 0)
    start, end = figures["offsets"]["start"], figures["offsets"]["end"]  # 2, -3, 1 and -1, 0, 4
    assert (start["mean_s"], start["mean_absolute_s"], start["within_2s"]) == approx((0, 2, 2 / 3))
    assert (end["mean_s"], end["median_s"], end["deviation_s"]) == approx((1, 0, 7**0.5))
    restarts = {name: (f["labelled"], f["accuracy"]) for name, f in figures["restarts"].items()}
    assert restarts == {"type": (2, 0.5), "team": (2, 0.5), "taker": (2, 0)}


def test_distance():
    # In play for 80 s and found so for 70 s, at 0.5 and 1 m/s.
    match = runners(speeds=(0.5, 1))
    distance = score(stoppages((40, 60)), stoppages((40, 70)), match=match)["distance"]
    metres = [[row[key] for key in ("true_m", "found_m", "naive_m")] for row in distance["players"]]
    assert np.array(metres) == approx(np.array([[40, 35, 29.8], [80, 70, 59.6]]), rel=0.02)
    model = distance["model"]
    assert (model["bias_m"], model["deviation_m"]) == approx((-7.5, 5 / 2**0.5), rel=0.02)
    assert (model["bias"], model["mean_absolute"]) == approx((-1 / 8, 1 / 8), rel=0.02)
    # Drawing only the first minute gives no error, and only the second 10 s in 40.
    assert model["intervals"]["bias"] == approx([-0.25, 0], abs=0.01)


def test_distance_leaves_out_keepers_substitutes_and_unnamed_tracks():
    match = runners(seconds=400, speeds=(0.35,) * 4)
    match.periods[0].positions[:175, 1] = np.nan
    players = (
        *match.players[:2],
        Player("home", "1", role="goalkeeper"),
        Player("home", "?", identified=False),
    )
    figures = score(stoppages(), stoppages(), match=replace(match, players=players))
    assert [row["player"] for row in figures["distance"]["players"]] == ["2"]


def test_naive_share_is_the_mean_of_the_matches():
    comparisons = [
        compare_status(truth(name, stoppages=stoppages((0, end))), stoppages())
        for name, end in (("a", 20), ("b", 40))
    ]
    figures = score_status(comparisons)
    assert figures["matches"]["a"]["distance"]["naive_share"] == approx(0.7)
    assert figures["matches"]["b"]["frames"]["accuracy"] == approx(0.6)
    assert figures["pooled"]["frames"]["accuracy"] == approx(0.7)


def test_folds_add_up_to_the_whole():
    whole = truth(stoppages=stoppages((10, 20), (45, 54), (70, 80)))
    found = stoppages((11, 20), (47, 56), (90, 95))  # the middle pair lies across the cut
    folds = [compare_status(whole.checked_only(1, [kept]), found) for kept in ((0, 50), (50, 100))]
    assert counts(score_status(folds[1:])["pooled"]["stoppages"]) == (0, 1, 1)
    pooled, once = (score_status(c)["pooled"] for c in (folds, [compare_status(whole, found)]))
    assert pooled["stoppages"] == once["stoppages"]
    assert pooled["frames"]["accuracy"] == approx(once["frames"]["accuracy"])
    assert pooled["distance"]["model"]["bias_m"] == approx(once["distance"]["model"]["bias_m"])


def test_a_faultless_small_sample_has_a_wide_interval():
    true = stoppages(*((start, start + 10) for start in range(10, 240, 60)))
    figures = score(true, true, match=runners(240, (0.4,)))["stoppages"]
    assert figures["intervals"]["f1"] == approx([4 / (4 + 1.96**2), 1])


def test_intervals_draw_whole_minutes():
    # One minute of four is all wrong. Three or more draws of it have a chance of 5%, four of 0.4%.
    frames = score(stoppages((60, 120)), stoppages(), match=runners(240, (0.4,)))["frames"]
    assert frames["intervals"]["accuracy"] == approx([0.25, 1])


def test_ten_matches_are_drawn_whole():
    # Every match is right for one minute and wrong for the other, so all draws of them agree.
    match, true = runners(120, (0.5,)), stoppages((60, 120))
    comparison = compare_status(truth(match=match, stoppages=true), stoppages())
    pooled = score_status([replace(comparison, name=str(n)) for n in range(10)])["pooled"]
    assert pooled["frames"]["intervals"]["accuracy"] == approx([0.5, 0.5])
    assert pooled["distance"]["model"]["intervals"]["bias"] == approx([1, 1], rel=0.01)
