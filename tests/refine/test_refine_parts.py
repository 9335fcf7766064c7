from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from made_up_play import as_csv, detected, true_half, write_json

from playstate import Refusal, train_refiner
from playstate.core.rules import BLOCK, CROSS, DRIVE, MATE, PASS, RIVAL, SELF, THROW_IN, may_follow
from playstate.refine.calibration import proposals
from playstate.refine.detector import Detector
from playstate.refine.edits import EDITS, trace
from playstate.refine.events import Events, relation
from playstate.refine.files import read_list
from playstate.refine.paths import LONGEST_LINK_FRAMES, Paths
from playstate.train.refine.calibration import HeldOut, are_right, calibrate, held_out
from playstate.train.refine.detector import measure_detector
from playstate.train.refine.mistakes import Mistakes
from playstate.train.refine.pairing import pair_lists
from playstate.train.refine.play import order_of_play


def events(*rows):
    """Of frame, player, action and score."""
    frame, player, action, score = np.array(rows, float).T
    return Events(frame.astype(int), player.astype(int), action.astype(int), score)


def from_footpass(rows):
    made = [(f, 2 * shirt + side, a - 1, *score, 1)[:4] for f, side, shirt, a, *score in rows]
    return events(*made).in_order()


def paired(seed):
    truth = true_half(seed)
    return from_footpass(truth), from_footpass(detected(truth, seed))


@pytest.mark.parametrize(
    ("first", "second", "who", "seconds", "is_legal"),
    [
        (PASS, BLOCK, RIVAL, 0.04, True),
        (PASS, BLOCK, MATE, 0.5, False),
        (PASS, PASS, RIVAL, 0.04, False),
        (DRIVE, PASS, SELF, 0.28, False),
        (DRIVE, PASS, SELF, 0.32, True),
        (DRIVE, DRIVE, SELF, 4, False),
        (PASS, THROW_IN, RIVAL, 1, False),
        (PASS, THROW_IN, RIVAL, 5, True),
        (THROW_IN, DRIVE, SELF, 1, False),
        (THROW_IN, DRIVE, SELF, 3, True),
    ],
)
def test_the_rules(first, second, who, seconds, is_legal):
    assert may_follow(*map(np.array, (first, second, who, seconds))) == is_legal


@pytest.mark.parametrize("seed", range(4))
def test_the_lattice_holds_every_legal_account_once(seed):
    random = np.random.default_rng(seed)
    frame = np.cumsum(random.choice([0, 3, 40, 110, 150, 151], 8))
    some = Events(frame, random.integers(3, size=8), random.integers(8, size=8), np.ones(8))
    own = random.normal(size=8)

    def is_legal(a, b):
        gap, who = frame[b] - frame[a], relation(some.player[a], some.player[b])
        rules = may_follow(some.action[a], some.action[b], who, gap / 25)
        return gap > LONGEST_LINK_FRAMES or (gap > 0 and rules)

    subsets = (list(each) for size in range(9) for each in combinations(range(8), size))
    accounts = [each for each in subsets if all(is_legal(*link) for link in pairwise(each))]
    weight = np.exp([own[each].sum() for each in accounts])
    expected = weight @ [np.isin(range(8), each) for each in accounts] / weight.sum()
    paths = Paths.through(some)
    chance = paths.posterior(own, np.zeros(len(paths.first)), 0 * own, 0 * own)[0]
    assert chance == pytest.approx(expected)
    assert paths.best(own).tolist() == accounts[weight.argmax()]


def test_chances_within_the_tolerance_add_up_to_one_proposal():
    spread = [(91, 0, DRIVE, 0.2), (100, 0, DRIVE, 0.3), (109, 0, DRIVE, 0.2), (100, 2, DRIVE, 0.1)]
    proposed = proposals(events(*spread))
    assert (proposed.frame.tolist(), proposed.player.tolist()) == ([100, 100], [0, 2])
    assert proposed.score == pytest.approx([0.62, 0.1], abs=0.01)


def test_each_event_is_traced_to_one_detection():
    written = events(*[(100 * n, 0, PASS, 1) for n in range(4)])
    made = events(
        (1, 0, PASS, 1), (118, 0, PASS, 1), (200, 0, CROSS, 1), (300, 1, PASS, 1), (305, 3, PASS, 1)
    )
    edit, source = trace(made, np.ones(5, bool), written, written)
    assert [EDITS[each] for each in edit] == list(EDITS)
    assert source.tolist() == [0, 1, 2, 3, -1]


def test_a_flood_of_detections_is_thinned_to_the_strongest():
    flood = events(*[(f, p, PASS, (p + f / 25) / 22) for f in range(25) for p in range(22)])
    kept = Detector([0] * 8, [0, 1], [0, 1]).prepare(flood)
    assert len(kept) == 12
    assert set(kept.player) == {19, 20, 21}


def test_the_order_of_play_favours_what_happens():
    play = order_of_play([paired(1)[0]])
    assert play[PASS, DRIVE, MATE, 33] > 2 > 0 > play[PASS, DRIVE, RIVAL, 33]
    assert play[DRIVE, PASS, SELF, 45] > play[DRIVE, PASS, SELF, 140] + 3


def test_the_detectors_mistakes_are_made_on_other_matches():
    truth, found = paired(1)
    detector = measure_detector({"a": (truth, found)})
    assert detector.delay_frames == pytest.approx([20] * 8, abs=1)
    other = paired(2)[0]
    made = Mistakes([(truth, detector.prepare(found))]).make(other, np.random.default_rng(0))
    right = np.bincount(made.action[are_right(other, made)], minlength=3) / 150
    assert right == pytest.approx([0.7, 0.78, 0], abs=0.1)
    assert np.count_nonzero(made.action == CROSS) / 150 == pytest.approx(0.14, abs=0.07)
    side = other.player[np.abs(other.frame - made.frame[:, None]).argmin(axis=1)] & 1
    assert np.count_nonzero(side != made.player & 1) / 300 == pytest.approx(0.33, abs=0.1)


def test_every_event_is_held_out_once_from_the_networks_that_judge_it():
    class Memory:
        def __init__(self, pairs):
            self.seen = pairs[0][0].frame

        def propose(self, found):
            return replace(found, score=np.isin(found.frame, self.seen).astype(float))

    truth = paired(1)[0]
    blocks = list(held_out([(truth, truth)], Memory))
    assert sorted(np.concatenate([each.proposed.frame for each in blocks])) == truth.frame.tolist()
    assert not any(each.proposed.score.any() for each in blocks)


def test_overconfidence_is_calibrated_away():
    proposed = events(*[(100 * n, 0, PASS, 0.95) for n in range(1000)])
    calibration = calibrate([HeldOut(proposed[np.arange(1000) % 5 < 3], proposed, proposed)])
    assert calibration.calibrated(proposed, proposed).score == pytest.approx(0.6, abs=0.02)
    assert calibration.thresholds[PASS] == pytest.approx(0.75 / 2, abs=0.02)


@pytest.fixture
def table(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(as_csv(rows))
        return read_list(path)

    return write


@pytest.mark.parametrize(
    ("truth", "found"),
    [
        ("{}/truth.csv", "{}/found.csv"),
        ("truth/{}/actions.csv", "found/{}/actions.csv"),
        ("{}/truth/actions.csv", "{}/found/actions.csv"),
        ("truth/{}.csv", "found/{}.csv"),
    ],
)
def test_tables_pair_up_by_folder(table, truth, found):
    halves = {name: true_half(0, size) for name, size in {"a": 5, "b": 6, "c": 7}.items()}
    truths = [table(truth.format(name), rows) for name, rows in halves.items()]
    examples = pair_lists(truths, [table(found.format(name), halves[name]) for name in "ca"])
    assert [tuple(map(len, pair)) for pair in examples.pairs.values()] == [(14, 14), (10, 10)]
    assert list(map(len, examples.unpaired)) == [12]


def test_a_table_with_two_possible_truths_is_refused(table):
    rows = true_half(0, 5)
    with pytest.raises(Refusal, match=r"its truth could be .*a\.csv or .*b\.csv"):
        pair_lists([table("a.csv", rows), table("b.csv", rows)], [table("found.csv", rows)])


def test_a_folder_with_no_truth_does_not_take_anothers(table):
    rows = true_half(0, 5)
    found = [table(f"{name}/found.csv", rows) for name in "abc"]
    examples = pair_lists([table(f"{name}/truth.csv", rows) for name in "ab"], found)
    assert len(examples.pairs) == 2
    assert examples.without_truth == [f"{found[2].name}, period 1"]


def test_truth_and_detections_the_wrong_way_round_are_refused(tmp_path):
    truth = write_json(tmp_path / "truth.json", {"a_H1": true_half(1)})
    found = write_json(tmp_path / "found.json", {"a_H1": detected(true_half(1), 0)})
    with pytest.raises(Refusal, match="Swap the two"):
        train_refiner(found, truth)


def test_only_labelled_and_checked_time_is_learnt_from(table, tmp_path):
    rows = [[250 * n, 0, 1, 2] for n in range(10)]
    truth, found = table("actions.csv", rows[:6]), table("found.csv", rows)
    assert [len(each) for each in next(iter(pair_lists([truth], [found]).pairs.values()))] == [6, 6]
    (tmp_path / "checked.csv").write_text("labels,period,start,end\nactions,1,15,45\n")
    assert [len(each) for each in next(iter(pair_lists([truth], [found]).pairs.values()))] == [3, 3]


@pytest.mark.parametrize(
    ("found", "cause"),
    [
        ({"b_H1": true_half(1)}, "none of these detections has any truth"),
        ({"a_H1": detected(true_half(2), 0)}, "a_H1: the detections fit their truth no better"),
        ({"a_H1": true_half(1, 2)}, "only 4 true events were detected"),
    ],
)
def test_detections_that_are_not_of_their_truth_are_refused(tmp_path, found, cause):
    truth = write_json(tmp_path / "truth.json", {"a_H1": true_half(1)})
    with pytest.raises(Refusal, match=cause):
        train_refiner(truth, write_json(tmp_path / "found.json", found))
