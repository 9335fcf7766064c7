import json

import numpy as np
import polars as pl
import pytest
from evaluate.cases import act, actions, counts, runners, stoppages
from pytest import approx

from playstate.cli import main
from playstate.folder.tracking import tracking_table


@pytest.fixture
def evaluate(capsys):
    """The JSON of a run, or with `text` what it prints, or with `refused` its message."""

    def run(task, truth, found, *more, text=False, refused=False):
        arguments = ["evaluate", task, "--truth", truth, "--found", found, *more]
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), *([] if text else ["--json"])])
        printed = capsys.readouterr()
        assert stop.value.code == (2 if refused else 0), printed.err
        return printed.err if refused else printed.out if text else json.loads(printed.out)

    return run


def folder(path, **tables):
    path.mkdir(parents=True)
    for name, table in tables.items():
        if name in ("status", "tracking"):
            table.write_parquet(path / f"{name}.parquet")
        else:
            table.write_csv(path / f"{name}.csv")
    (path / "summary.json").write_text('{"pitch": {"length": 105, "width": 68}}')
    return path


def status(stopped, unknown=(0, 0), seconds=100):
    time = pl.col("time")
    return pl.DataFrame({"period": 1, "time": np.arange(seconds * 5) / 5}).with_columns(
        in_play=pl.when(~time.is_between(*unknown, "left")).then(
            ~time.is_between(*stopped, "left")
        ),
        probability=0.9,
    )


def checked(labels, start, end):
    return pl.DataFrame({"labels": [labels], "period": 1, "start": start, "end": end})


@pytest.fixture
def labels(tmp_path):
    tracking = tracking_table(runners(speeds=np.linspace(0.5, 1, 6)))
    return folder(tmp_path / "labels", tracking=tracking, stoppages=stoppages((10, 40)))


@pytest.fixture
def result(tmp_path):
    return folder(tmp_path / "result", stoppages=stoppages((15, 40)), status=status((15, 40)))


@pytest.mark.parametrize("truth_file", ["", "stoppages.csv"])
@pytest.mark.parametrize("found_file", ["", "status.parquet"])
def test_folders_and_files_agree(evaluate, labels, result, truth_file, found_file):
    figures = evaluate("status", labels / truth_file, result / found_file)["pooled"]
    assert figures["frames"]["accuracy"] == approx(0.95)
    assert figures["frames"]["unfiltered"]["accuracy"] == approx(0.7)
    assert figures["offsets"]["start"]["mean_s"] == 5
    assert (figures["distance"] is None) == bool(truth_file)


def test_two_tables_of_stoppages_need_a_span_to_say_how_long_play_was(evaluate, labels, result):
    files = labels / "stoppages.csv", result / "stoppages.csv"
    unsure, told = evaluate("status", *files), evaluate("status", *files, "--span", "0-100")
    assert unsure["pooled"]["frames"]["accuracy"] == approx(35 / 40)
    assert "ends with its last stoppage" in unsure["notes"][0]
    assert (told["pooled"]["frames"]["accuracy"], told["notes"]) == (approx(0.95), [])


def test_checked_spans_and_the_span_option_both_limit_the_score(evaluate, labels, result):
    checked("stoppages", 0, 60).write_csv(labels / "checked.csv")
    frames = evaluate("status", labels, result, "--span", "1:10-90")["pooled"]["frames"]
    assert (frames["seconds"], frames["accuracy"]) == approx((50, 0.9))


def test_time_that_the_truth_does_not_know_is_not_scored(evaluate, result, tmp_path):
    truth = folder(tmp_path / "truth", status=status((10, 40), unknown=(50, 100)))
    frames = evaluate("status", truth, result)["pooled"]["frames"]
    assert (frames["seconds"], frames["accuracy"]) == approx((50, 0.9))


def test_a_short_result_hides_no_true_stoppage(evaluate, result, tmp_path):
    truth = folder(tmp_path / "truth", stoppages=stoppages((15, 40), (180, 200)))
    figures = evaluate("status", truth, result)["pooled"]
    assert counts(figures["stoppages"]) == (1, 0, 1)
    assert figures["frames"]["unknown_s"] == approx(100)
    assert "100.0 s are unknown and count as wrong" in evaluate("status", truth, result, text=True)


def test_matches_pair_by_name_and_one_without_a_result_is_missed(evaluate, tmp_path):
    for side, names in (("truth", "ab"), ("found", "ac")):
        for name in names:
            tables = {"stoppages": stoppages((10, 40)), "actions": actions(act(5))}
            folder(tmp_path / side / name, status=status((10, 40)), **tables)
    paths = tmp_path / "truth", tmp_path / "found"
    figures = evaluate("status", *paths)
    assert [match["frames"]["accuracy"] for match in figures["matches"].values()] == [1, 0]
    assert figures["pooled"]["frames"]["accuracy"] == approx(0.5)
    assert figures["notes"] == [
        "Nothing was found for b, so all there counts as missed.",
        "Not scored, for lack of truth: c.",
    ]
    assert counts(evaluate("actions", *paths)["pooled"]["tolerance"]["micro"]) == (1, 0, 1)
    assert list(evaluate("actions", paths[0], paths[1] / "a")["matches"]) == ["a"]
    assert "same name" in evaluate("actions", paths[0], paths[1] / "c", refused=True)
    for task in ("status", "actions"):
        assert "\nb  " in evaluate(task, *paths, text=True)


def test_actions_with_candidates_and_checked_spans(evaluate, tmp_path):
    true = actions(act(10), act(20), act(80))
    truth = folder(tmp_path / "truth", actions=true, checked=checked("actions", 0, 50))
    found = folder(tmp_path / "found", actions=actions(act(10.6)), candidates=actions(act(20)))
    figures = evaluate("actions", truth, found)["pooled"]
    assert counts(figures["tolerance"]["kicks"]) == (1, 0, 1)
    assert counts(figures["footpass"]["micro"]) == (0, 1, 2)
    assert figures["suggestions"]["same_class"]["recall"] == 1
    strict = evaluate("actions", truth, found, "--tolerance", "0.5")["pooled"]
    assert counts(strict["tolerance"]["kicks"]) == (0, 1, 2)


def test_a_repeated_guess_is_a_false_positive(evaluate, tmp_path):
    truth = folder(tmp_path / "truth", actions=actions(act(10)))
    found = folder(tmp_path / "found", actions=actions(act(10), act(10)))
    assert counts(evaluate("actions", truth, found)["pooled"]["tolerance"]["micro"]) == (1, 1, 0)


def test_teams_with_other_names_are_pointed_out(evaluate, tmp_path):
    truth = folder(tmp_path / "truth", actions=actions(act(10)))
    found = folder(tmp_path / "found", actions=actions(act(10, team="Rovers")))
    assert "share no team" in evaluate("actions", truth, found, text=True)


def test_a_footpass_half_with_no_guesses_is_missed(evaluate, tmp_path):
    truth, found = tmp_path / "truth.json", tmp_path / "found.json"
    halves = {"game_1_H1": [[100, 0, 9, 2, 1, 0]], "game_1_H2": [[100, 0, 9, 2, 1, 0]]}
    truth.write_text(json.dumps({"events": halves}))
    found.write_text(json.dumps({"events": {"game_1_H1": [[112, 0, 9, 2, 0.2]]}}))
    assert counts(evaluate("actions", truth, found)["pooled"]["footpass"]["micro"]) == (1, 0, 1)
    assert "one format" in evaluate("actions", truth, tmp_path, refused=True)


@pytest.mark.parametrize(
    ("task", "found", "more", "cause"),
    [
        ("status", "absent", [], "no such file"),
        ("status", "summary.json", [], "holds no status"),
        ("status", "", ["--span", "40-10"], "not a span"),
        ("status", "", ["--span", "2:0-10"], "no labelled time"),
        ("actions", "", [], "holds actions.csv"),
    ],
)
def test_refusals(evaluate, labels, result, task, found, more, cause):
    assert cause in evaluate(task, labels, result / found, *more, refused=True)


def test_times_in_milliseconds_are_refused(evaluate, result, tmp_path):
    truth = folder(tmp_path / "truth", stoppages=stoppages((10_000, 2_400_000)))
    assert "in seconds" in evaluate("status", truth, result, refused=True)


def test_plots(evaluate, labels, result, tmp_path):
    pytest.importorskip("matplotlib")
    actions(act(50, player="2"), act(60, "shot", "2")).write_csv(labels / "actions.csv")
    actions(act(50, player="2")).write_csv(result / "actions.csv")
    for task in ("status", "actions"):
        evaluate(task, labels, result, "--plots", tmp_path / "plots")
    assert sorted(path.stem for path in (tmp_path / "plots").glob("*.png")) == [
        *("bland_altman", "confusion", "counts", "frames"),
        *("offsets", "precision_recall", "stoppages", "timeline"),
    ]


def squads(home="home", away="away", shirts=(range(1, 7), range(7, 13)), digits=1):
    who = [
        (t, str(n).zfill(digits)) for t, own in zip((home, away), shirts, strict=True) for n in own
    ]
    return pl.DataFrame(who, schema=["team", "player"], orient="row").with_columns(
        period=1, time=5.0 * pl.int_range(pl.len()), action=pl.lit("pass")
    )


def scored(evaluate, tmp_path, true, found, encoding="utf-8"):
    (tmp_path / "true.csv").write_bytes(true.write_csv().encode(encoding))
    result = folder(tmp_path / "result", actions=found)
    (result / "summary.json").write_text('{"playstate_version": "1"}')
    figures = evaluate("actions", tmp_path / "true.csv", result, "--encoding", encoding)
    return figures["pooled"]["tolerance"]["micro"]["f1"], " ".join(figures["notes"])


@pytest.mark.parametrize("true", [squads(digits=2), squads("Köln", "Bayern"), squads("A", "B")])
def test_other_spellings_of_teams_and_shirts_score_the_same(evaluate, tmp_path, true):
    assert scored(evaluate, tmp_path, true, squads()) == (1, "")


def test_labels_in_another_encoding_than_the_result(evaluate, tmp_path):
    both = squads("Köln", "Bayern")
    assert scored(evaluate, tmp_path, both, both, "cp1252") == (1, "")


def test_teams_that_their_players_do_not_tell_apart_are_not_paired(evaluate, tmp_path):
    shirts = (range(1, 7), range(1, 7))
    f1, notes = scored(evaluate, tmp_path, squads("A", "B", shirts), squads(shirts=shirts))
    assert f1 == 0
    assert "share no team" in notes


def test_swapped_teams_are_wrong_and_said_to_be(evaluate, tmp_path):
    f1, notes = scored(evaluate, tmp_path, squads("away", "home"), squads())
    assert f1 == 0
    assert "other way round" in notes
