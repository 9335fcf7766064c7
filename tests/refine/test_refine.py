"""The two commands and the API, with one refiner that is trained on made-up play."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from made_up_play import as_csv, detected, true_half, write_json

from playstate import Refusal, refine_actions, train_refiner
from playstate.cli import main
from playstate.core.game import ACTIONS
from playstate.core.rules import may_follow
from playstate.evaluate.footpass import pair_as_footpass
from playstate.evaluate.pairing import IS_FOUND, IS_TRUE
from playstate.models.file import load_model
from playstate.read.labels.footpass import read_footpass
from playstate.refine.edits import INSERTED, NO_SOURCE
from playstate.refine.events import Key, relation

TRUTH = true_half(10)
FOUND = detected(TRUTH, 11)
TWO_MATCHES = "Match ID,period,time,team,player,action\n7,1,2,home,3,pass\n8,1,2,home,4,pass\n"


def run(*words):
    with pytest.raises(SystemExit) as stop:
        main([str(word) for word in words])
    return stop.value.code


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("refiner")
    paired = {"a_H1": true_half(1)}
    truth = write_json(folder / "truth.json", paired)
    more = write_json(folder / "more.json", {"b_H1": true_half(2), "b_H2": true_half(3)})
    found = write_json(folder / "found.json", {"a_H1": detected(paired["a_H1"], 4), "c_H1": FOUND})
    path = folder / "refine.model"
    options = ["--truth", truth, "--truth", more, "--detections", found, "--steps", 70]
    assert run("train", "refine", *options, "-o", path) == 0
    return path


@pytest.fixture
def refined(model, tmp_path):
    """FOOTPASS rows in, the written halves out."""

    def refine(halves, *options):
        source, output = write_json(tmp_path / "in.json", halves), tmp_path / "out.json"
        assert run("refine", source, "--model", model, "-o", output, *options) == 0
        content = json.loads(output.read_text())
        assert content["keys"] == list(halves)
        return content["events"]

    return refine


@pytest.fixture
def pairs(tmp_path):
    def pair(rows):
        files = (write_json(tmp_path / "pair.json", {"g_H1": each}) for each in (TRUTH, rows))
        return pair_as_footpass(*(read_footpass(path)["g"] for path in files))

    return pair


def f1(pairs):
    true, found, right = pairs.select(a=IS_TRUE, b=IS_FOUND, c=IS_TRUE & IS_FOUND).sum().row(0)
    return 2 * right / (true + found)


@pytest.fixture
def csv(tmp_path):
    path = tmp_path / "found.csv"
    path.write_text(as_csv(FOUND))
    return path


def test_the_card_says_what_was_learnt_and_holds_no_path(model):
    card = load_model(model).card
    assert card.data == ["truth.json", "more.json", "found.json"]
    assert "/" not in card.command
    counts = ("paired_periods", "periods_of_truth_alone", "periods_without_truth", "true_events")
    assert [card.scores[name] for name in counts] == [1, 2, 1, 300]
    assert card.scores["held_out_f1"] > 0.85
    assert card.scores["detector_f1"] < 0.1  # it is 20 frames late


def test_the_account_beats_the_best_that_keeping_and_dropping_could(refined, pairs):
    on_time = pairs([[frame - 20, *rest] for frame, *rest in FOUND])
    only_the_right = on_time.filter(IS_TRUE)
    assert f1(pairs(FOUND)) < 0.1
    assert f1(pairs(refined({"g_H1": FOUND})["g_H1"])) > f1(only_the_right) + 0.03


def test_candidates_add_recall_and_scores_are_calibrated(refined, pairs):
    best, offered = (refined({"g_H1": FOUND}, *flag)["g_H1"] for flag in ([], ["--candidates"]))
    assert len(offered) > len(best)
    assert all(row in offered for row in best)
    right = pairs([[*row[:4], row[4] + 1] for row in offered]).filter(IS_TRUE & IS_FOUND).height
    assert sum(row[4] for row in offered) == pytest.approx(right, rel=0.06)


def test_each_edit_is_marked_and_the_account_is_legal(model, csv):
    actions = refine_actions(csv, model).actions
    assert set(actions.filter(edit="inserted")["action"]) == {"drive"}
    assert set(actions.filter(edit="relabelled")["action"]) == {"pass"}
    assert actions.filter(edit="retimed").height > 180
    events = Key.of(actions).events(actions)
    who = relation(events.player[:-1], events.player[1:])
    assert may_follow(events.action[:-1], events.action[1:], who, np.diff(events.frame) / 25).all()
    drives = actions.with_columns(then=pl.col("time").shift(-1)).filter(action="drive")
    assert (drives["end"] == drives["then"]).mean() > 0.95


def test_shirts_sides_keys_and_the_clock_do_not_matter(refined):
    def changed(rows):
        return [
            [frame + 70_013, 1 - side, 99 - 3 * shirt, *rest] for frame, side, shirt, *rest in rows
        ]

    expected = changed(refined({"g_H1": FOUND})["g_H1"])
    assert refined({"other_H2": changed(FOUND)})["other_H2"] == expected


def test_nor_do_they_when_missing_scores_make_ties(refined):
    rows = [[frame // 4 * 4, *rest[:3]] for frame, *rest in FOUND]
    swapped = [[frame, 1 - side, 50 - shirt, action] for frame, side, shirt, action in rows]
    back = [
        [f, 1 - side, 50 - shirt, *rest] for f, side, shirt, *rest in refined({"g": swapped})["g"]
    ]
    assert back == refined({"g": rows})["g"]


def test_order_repeats_and_empty_halves_change_nothing(refined):
    weaker = [[*row[:4], row[4] / 2] for row in FOUND[::3]]
    halves = refined({"g_H1": weaker + FOUND[::-1] + FOUND[:50], "g_H2": []})
    assert halves == {"g_H1": refined({"g_H1": FOUND})["g_H1"], "g_H2": []}


def test_repeats_change_no_mark(model, csv):
    table = pl.read_csv(csv)
    once, twice = (refine_actions(pl.concat([table] * n), model).actions for n in (1, 2))
    assert once.equals(twice)


@pytest.mark.parametrize("name", ["Score", "probability"])
def test_scores_under_another_name_are_used(model, csv, name):
    expected = refine_actions(csv, model).actions
    csv.write_text(csv.read_text().replace("confidence", name))
    assert refine_actions(csv, model).actions.drop(name).equals(expected)


def test_the_score_of_the_match_is_no_confidence(model, csv):
    table = pl.read_csv(csv).drop("confidence")
    with_goals = refine_actions(table.with_columns(score=pl.lit("2-1")), model).actions
    assert with_goals.drop("score").equals(refine_actions(table, model).actions)


def test_detections_without_scores_are_still_refined(refined, pairs, capsys):
    assert f1(pairs(refined({"g_H1": [row[:4] for row in FOUND]})["g_H1"])) > 0.8
    assert f"no score: {len(FOUND)}." in capsys.readouterr().out


@pytest.mark.parametrize("rows", [[], [[0, 0, 9, 7, 0.01]], [[0, 0, 9, 2, 0.99]], FOUND[:2]])
def test_next_to_nothing_gives_no_more(refined, rows):
    result = refined({"g_H1": rows})["g_H1"]
    assert len(result) <= len(rows)
    assert all(row[0] >= 0 for row in result)


def test_a_period_in_which_no_detection_stays_as_it_was(model, csv, monkeypatch):
    def all_inserted(events, *_):
        return np.full(len(events), INSERTED), np.full(len(events), NO_SOURCE)

    monkeypatch.setattr("playstate.refine.refining.trace", all_inserted)
    assert set(refine_actions(csv, model).actions["edit"]) == {"inserted"}


def test_a_table_gives_the_same_as_json(model, csv, refined):
    expected = [
        (f / 25, str(shirt), ACTIONS[a - 1], s) for f, _, shirt, a, s in refined({"g": FOUND})["g"]
    ]
    for source in (csv, pl.read_csv(csv), pl.read_csv(csv).to_pandas()):
        actions = refine_actions(source, model).actions
        assert actions.select("time", "player", "action", "confidence").rows() == expected


def test_a_table_keeps_its_clock_and_its_other_columns(model, csv, tmp_path):
    table = pl.read_csv(csv).with_columns(period=2, time=pl.col("time") + 5000, match=pl.lit("cup"))
    table.with_row_index("id").write_csv(csv)
    output = tmp_path / "new" / "out.csv"
    assert run("refine", csv, "--model", model, "-o", output, "--candidates") == 0
    result = pl.read_csv(output)
    assert result["time"].min() > 5000
    assert result["time"].is_sorted()
    assert set(result["in_account"]) == {True, False}
    assert result.select("period", "match").unique().rows() == [(2, "cup")]
    assert result.filter(edit="inserted")["id"].is_null().all()
    kept = result.filter(edit="retimed")
    assert table[kept["id"]].select("player", "action").equals(kept.select("player", "action"))


def test_a_table_with_only_a_header_gives_one(model, csv, tmp_path):
    csv.write_text(as_csv([]))
    assert run("refine", csv, "--model", model, "-o", tmp_path / "out.csv") == 0
    assert (tmp_path / "out.csv").read_text().endswith("outcome,edit\n")


def test_refining_needs_no_pytorch(model, csv):
    code = "import sys, playstate; playstate.refine_actions(*sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, csv, model], capture_output=True, check=True)
    assert not {b"torch", b"sklearn", b"scipy", b"pandas"} & set(done.stdout.split())


@pytest.mark.parametrize(
    ("text", "output", "cause"),
    [
        (as_csv(FOUND), "found.csv", "this is the input"),
        (as_csv(FOUND), "out.json", "ends in .csv or .parquet"),
        (as_csv(FOUND) + "1,soon,home,3,pass,1\n", "out.csv", "soon"),
        (as_csv(FOUND) + "1,5,visitors,3,pass,1\n", "out.csv", "3 teams"),
        ('{"events": {"g": [[1, 0, 9, 2], [900000, 0, 9, 2]]}}', "out.json", "span 36,000 s"),
        (as_csv([[1, 0, 9, 2, 85]]), "out.csv", "its scores are about 85"),
        (as_csv(FOUND * 60), "out.csv", "the most is 20,000"),
        ('{"events": {"g_H1": [[1, 0, 9, 2], [1, 0, 9, 12]]}}', "out.json", "event 2 of g_H1"),
        ('{"events": {"g": [[1, 0, 9, 2]], "g": []}}', "out.json", "csv: g is given 2 times. Join"),
        ('{"events": {"g": [[1, 0, 9, 2, 0.8, 1]]}}', "out.json", "its has_box is 0.8"),
        (TWO_MATCHES, "out.csv", "'Match ID' names several matches"),
    ],
    ids=range(11),
)
def test_bad_input_is_refused_and_nothing_is_written(model, csv, capsys, text, output, cause):
    csv.write_text(text)
    assert run("refine", csv, "--model", model, "-o", csv.with_name(output)) == 2
    assert cause in capsys.readouterr().err
    assert list(csv.parent.iterdir()) == [csv]
    assert csv.read_text() == text


def test_a_match_folders_own_actions_are_not_replaced(model, csv, tmp_path):
    for name in ("summary.json", "actions.csv"):
        (tmp_path / name).write_text("reviewed")
    assert run("refine", csv, "--model", model, "-o", tmp_path / "actions.csv") == 2
    assert (tmp_path / "actions.csv").read_text() == "reviewed"


def test_a_model_that_is_no_whole_refiner_is_refused(model, csv):
    whole = load_model(model)
    settings = whole.card.settings | {"calibration": {"weights": [1], "thresholds": []}}
    for choice, cause in [
        ("status", "is for status"),
        ("missing.model", "train refine"),
        (replace(whole, parts=whole.parts | {"links.onnx": b"?"}), "not a whole refiner"),
        (replace(whole, card=replace(whole.card, settings=settings)), "not a whole refiner"),
    ]:
        with pytest.raises(Refusal, match=cause):
            refine_actions(csv, choice)


def test_a_few_unscored_events_train_the_same_model_under_any_names(tmp_path):
    def trained(team):
        truth = pl.read_csv(as_csv(TRUTH[:16]).replace("home", team).encode())
        return train_refiner(truth, truth, steps=4)

    first, second = trained("home"), trained("Zürich")
    assert (first.parts, first.card.settings) == (second.parts, second.card.settings)
