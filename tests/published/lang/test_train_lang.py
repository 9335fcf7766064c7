from dataclasses import replace

import demo_minute
import numpy as np
import polars as pl
import pytest
from evaluate.cases import stoppages

import playstate
from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match, Period, Player
from playstate.evaluate.status import compare_status, score_status
from playstate.models.file import Card, Model, load_model
from playstate.motion import find_motion
from playstate.published.lang.classifiers import load_classifier, to_parts
from playstate.published.lang.status import lang_status

pytest.importorskip("sklearn")

from playstate.published.lang import learners
from playstate.published.lang.median import Stretch, search_median
from playstate.published.lang.samples import choose_validation, sample
from playstate.published.lang.training import METHODS, train_lang

SPANS = ((8, 20), (37, 45), (58, 73), (90, 99), (105, 114))


def circling(spans=SPANS, seed=0):
    """Three a side, who run round small circles in play and walk in stoppages."""
    random = np.random.default_rng(seed)
    time = np.arange(600) / 5
    players = tuple(Player(team, str(n)) for team in ("home", "away") for n in range(3))
    labelled = LabelledMatch(f"circling-{seed}", None, stoppages(*spans))
    speed = np.where(labelled.is_in_play(1, time), 4, 0.5)[:, None] * random.uniform(0.8, 1.2, 6)
    angle = np.cumsum(speed, axis=0) / 5 / 8
    positions = 8 * np.stack([np.cos(angle), np.sin(angle)], -1) + random.uniform(-20, 20, (6, 2))
    period = Period(1, time, positions.astype(np.float32))
    return replace(labelled, match=Match("circling", ("home", "away"), players, (period,)))


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("lang-lr", {"C": 0.01}),
        ("lang-dt", {"max_depth": 5, "min_samples_leaf": 5, "class_weight": "balanced"}),
        ("lang-rf", {"n_estimators": 7, "max_depth": 6}),
        ("lang-adaboost", {"n_estimators": 6, "max_depth": 2, "learning_rate": 0.5}),
    ],
)
def test_stored_arrays_answer_as_scikit_learn_does(method, parameters):
    random = np.random.default_rng(0)
    rows = random.normal(5, 3, (250, 1320)).astype(np.float32)
    estimator = learners.fit(method, parameters, rows[:50], random.random(50) < 0.6, seed=0)
    model = Model(Card("status", method), to_parts(learners.as_arrays(estimator)))
    expected = estimator.predict_proba(rows)[:, 1]
    assert expected.std() > 0.05
    assert load_classifier(model).probability(rows) == pytest.approx(expected, abs=1e-5)


def test_each_stage_of_boosting_is_scikit_learns():
    random = np.random.default_rng(0)
    rows = np.zeros((80, 1320), np.float32)
    rows[:, :5] = random.normal(size=(80, 5))
    parameters = {"n_estimators": 50, "max_depth": 1}
    estimator = learners.fit("lang-adaboost", parameters, rows, random.random(80) < 0.5, seed=0)
    used, classifier = next(learners.stages(estimator, parameters))
    expected = list(estimator.staged_predict_proba(rows))[used["n_estimators"] - 1]
    assert classifier.probability(rows) == pytest.approx(expected[:, 1])


@pytest.mark.parametrize("method", METHODS)
def test_a_searched_model_finds_the_stoppages_of_another_match(method, tmp_path):
    trained = train_lang([circling()], method, every_nth_frame=20, trials=2)
    trained.save(tmp_path / "lang.model")
    model = load_model(tmp_path / "lang.model")
    assert model.card.settings["every_nth_frame"] == 20
    assert model.card.settings["split_by"] == "blocks of time"
    shares = model.card.scores["share_by_shift_s"]
    assert abs(float(max(shares, key=shares.get))) < 1

    other = circling(((15, 30), (50, 62), (80, 95)))
    statuses = lang_status(other.match, find_motion(other.match), model)
    found = stoppages(*((each.start, each.end) for each in statuses[0].stoppages))
    comparison = compare_status(other, found, statuses)
    figures = score_status([comparison])["pooled"]
    assert figures["frames"]["accuracy"] > 0.85  # always in play scores 0.65
    assert figures["stoppages"]["recall"] == 1


def test_settings_are_reused_without_a_search():
    settings = {"parameters": {"max_depth": 1}, "median_frames": 31}
    model = train_lang([circling()], "lang-dt", settings=settings)
    assert model.card.settings["median_frames"] == 31
    assert "search" not in model.card.scores
    assert len(load_classifier(model).value) == 3


def test_a_ball_that_no_model_read_is_not_said_to_be_used():
    model = train_lang([circling()], "lang-dt", every_nth_frame=20, trials=1)
    found = playstate.analyze(demo_minute.tracking(ball=True), model=model, only="status")
    assert found.match.has_ball and not found.summary["ball_used"]


def test_only_checked_frames_are_sampled():
    frames, rows = sample(circling().checked_only(1, [(10, 30)]), every_nth_frame=50)
    assert frames["time"].to_list() == list(range(10, 30, 2))
    assert frames["in_play"].to_list() == [False] * 5 + [True] * 5
    assert rows.shape == (10, 1320)


def test_matches_are_held_out_whole_and_alike():
    # Half of the matches have a long corner, and half a short throw-in. Two of ten are held out.
    frames = pl.DataFrame(
        {"match": match, "in_play": not 2 <= frame < (8 if match < 5 else 3), "restart": restart}
        for match, restart in enumerate(["corner"] * 5 + ["throw_in"] * 5)
        for frame in range(10)
    )
    for seed in range(5):
        is_held, split_by = choose_validation(frames, 1, seed)
        held = frames.filter(is_held).group_by("match", "restart").len().sort("restart")
        assert held.select("restart", "len").rows() == [("corner", 10), ("throw_in", 10)]
        assert split_by == "matches"


def test_the_median_search_takes_the_filter_that_mends_a_broken_stoppage():
    in_play = np.ones(2000, bool)
    in_play[500:1100] = False
    probability = in_play.astype(float)
    probability[780:820] = 1  # 40 frames, which only a window of over 80 outvotes
    size, scores = search_median([Stretch(probability, in_play)])
    assert size == 81
    assert scores == {"accuracy": 0.98, "filtered_accuracy": 1, "stoppage_f1": 1}


@pytest.mark.parametrize(
    ("spans", "cause"), [((), "both play and a stoppage"), (((3, 9),), "too few stoppages")]
)
def test_too_few_labels_are_refused(spans, cause):
    with pytest.raises(Refusal, match=cause):
        train_lang([circling(spans)], "lang-lr")


def test_five_matches_are_split_by_match():
    model = train_lang([circling(seed=seed) for seed in range(5)], "lang-lr", every_nth_frame=100)
    assert model.card.settings["split_by"] == "matches"
    assert model.card.scores["validation"]["seconds"] == 120
