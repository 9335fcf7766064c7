import pytest
from evaluate.cases import act, actions, counts, truth
from pytest import approx

from playstate.evaluate.actions import compare_actions, score_actions
from playstate.evaluate.footpass import pair_as_footpass
from playstate.evaluate.pairing import found_is_right
from playstate.evaluate.tolerance import pair_actions
from playstate.evaluate.tubes import as_tubes
from playstate.read.labels.footpass import read_footpass


def score(true, found, candidates=None):
    labelled = truth(actions=actions(*true))
    return score_actions([compare_actions(labelled, actions(*found), candidates)])["pooled"]


def test_the_closest_guess_is_the_right_one():
    found = actions(
        act(10.9),
        act(10.2),
        act(20, player="8"),
        act(20, team="away"),
        act(20, period=2),
        act(20, player=None),
        act(32.2),
        act(41.01),
    )
    pairs = pair_actions(actions(act(10), act(20), act(31.2), act(40)), found)
    assert found_is_right(pairs).tolist() == [0, 1, 0, 0, 0, 0, 1, 0]


def test_classes_micro_and_kicks():
    true = [act(1, "drive"), act(3), act(10, "cross"), act(20, "tackle")]
    found = [act(1.5, "drive"), act(3), act(10), act(30, "shot"), act(40, "block")]
    figures = score(true, found)["tolerance"]
    assert counts(figures["classes"]["pass"]) == (1, 1, 0)
    assert counts(figures["micro"]) == (2, 3, 2)
    assert figures["micro"]["f1"] == approx(4 / 9)
    assert figures["macro_f1"] == approx((1 + 2 / 3) / 6)
    assert counts(figures["kicks"]) == (2, 1, 0)


def test_suggestions():
    true = [act(10), act(20), act(30), act(40)]
    figures = score(true, [act(10), act(50)], actions(act(20), act(30, "shot"), act(10), act(60)))
    offers = figures["suggestions"]
    assert (offers["same_class"]["recall"], offers["any_class"]["recall"]) == (0.5, 0.75)
    assert offers["same_class"]["per_true_action"] == 1.5
    assert figures["tolerance"]["micro"]["recall"] == 0.25


def test_only_checked_actions_count_and_an_edge_parts_no_pair():
    labelled = truth(actions=actions(act(10), act(19.9), act(30))).checked_only(1, [(5, 20)])
    comparison = compare_actions(labelled, actions(act(2), act(15), act(20.1)))
    assert counts(score_actions([comparison])["pooled"]["tolerance"]["micro"]) == (1, 1, 1)


def test_eleven_point_average_precision():
    # Right, wrong, right of four: precision 1 up to recall 0.25, then 2/3 up to 0.5.
    found = [act(10, confidence=0.9), act(15, confidence=0.8), act(20.1, confidence=0.7)]
    true = [act(10), act(20), act(30), act(40), act(50, "shot")]
    loose, tight = score(true, found)["average_precision"].values()
    assert loose["ap"]["pass"] == approx((3 + 3 * 2 / 3) / 11)
    assert loose["curves"]["pass"] == {"precision": [1, 2 / 3], "recall": [0.25, 0.5]}
    assert loose["map"] == approx(5 / 22)  # the shot's is 0, and absent classes have none
    assert tight["ap"]["pass"] == approx(3 / 11)  # 0.1 s late is an IoU of 0.18 / 0.38


def test_equal_scores_do_not_profit_from_their_order():
    assert score([act(10)], [act(10), act(20)])["average_precision"]["0.2"]["map"] == 0.5


def test_the_best_overlap_wins_before_the_class_is_judged():
    found = [
        act(10, "shot", confidence=0.6),
        act(10.1, confidence=0.9),
        act(20, confidence=0.49),
        act(30, "drive", start=30, end=31, confidence=0.5),
        act(40, "drive", start=40, end=41),  # an IoU of just 0.2 does not exceed it
    ]
    drives = [act(30, "drive", start=30, end=33), act(40, "drive", start=40, end=45)]
    point = score([act(10), act(20), *drives], found)["working_point"]
    confusion = point["confusion"]
    assert {(t, f): n for t, row in confusion.items() for f, n in row.items() if n} == {
        ("pass", "shot"): 1,
        ("pass", "background"): 1,
        ("background", "pass"): 1,
        ("drive", "drive"): 1,
        ("drive", "background"): 1,
        ("background", "drive"): 1,
    }
    assert counts(point["classes"]["pass"]) == (0, 1, 2)
    assert counts(point["micro"]) == (1, 3, 3)


def test_a_drive_with_no_end_lasts_until_the_players_next_action():
    rows = actions(act(4), act(1, "drive"), act(2, player="8"), act(9, "drive"), act(60))
    assert as_tubes(rows)["end"].to_list() == approx([4.14, 4, 2.14, 9.3, 60.14])


@pytest.mark.parametrize(
    ("true", "found", "right"),
    [
        ([100], [(112, None)], [1]),
        ([100], [(113, 1)], [0]),
        ([100], [(100, 0.149), (105, 0.15)], [1]),
        ([100], [(100, 0.5), (110, 0.9)], [0, 1]),
        ([100], [(110, 0.5), (100, 0.5)], [1, 0]),
        ([120, 100], [(110, 0.9), (130, 0.5)], [1, 1]),
        ([120, 100], [(111, 0.9), (130, 0.5)], [1, 0]),
    ],
)
def test_footpass_rule(true, found, right):
    guesses = actions(*(act(frame / 25, confidence=score) for frame, score in found))
    pairs = pair_as_footpass(actions(*(act(frame / 25) for frame in true)), guesses)
    assert found_is_right(pairs).tolist() == right


@pytest.mark.parametrize(
    ("detector", "true_positives", "false_positives", "missed", "micro", "macro"),
    [
        (
            "taad",
            (950, 1228, 41, 32, 24, 59, 4, 20),
            (2167, 1115, 239, 91, 171, 578, 330, 530),
            (622, 700, 29, 37, 17, 52, 9, 31),
            0.4125,
            0.2498,
        ),
        (
            "dst",
            (1089, 1403, 38, 46, 23, 26, 1, 11),
            (436, 434, 26, 30, 19, 71, 4, 28),
            (483, 525, 32, 23, 18, 85, 12, 40),
            0.6995,
            0.4762,
        ),
    ],
)
def test_footpass_agrees_with_the_official_evaluator(
    shared_data, detector, true_positives, false_positives, missed, micro, macro
):
    true = read_footpass(shared_data / "footpass" / "truth_val.json")
    found = read_footpass(shared_data / "footpass" / f"{detector}_val.json")
    comparisons = [compare_actions(truth(game, actions=true[game]), found[game]) for game in true]
    figures = score_actions(comparisons)["pooled"]["footpass"]
    by_class = [counts(each) for each in figures["classes"].values()]
    assert by_class == list(zip(true_positives, false_positives, missed, strict=True))
    assert (figures["micro"]["f1"], figures["macro_f1"]) == approx((micro, macro), abs=5e-5)
