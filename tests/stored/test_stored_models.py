"""A model of each kind in format 1, with what it gave when it was written.

All were trained on simulated or made-up play. `results.json` is never made again: a model that a
user has trained must go on giving the same answers.
"""

import json
from pathlib import Path

import polars as pl
import pytest

import playstate

STORED = Path(__file__).parent / "models-1"
INPUTS = STORED / "inputs"
# PyTorch may run in half precision, whose errors differ between processors.
TOLERANCES = {"taad": 0.05, "taad-gnn": 0.05}
VIDEOS = {"video": "filmed", "taad": "painted", "taad-gnn": "painted"}
STATUS_MODELS = ("status", "lang-lr", "lang-dt", "lang-rf", "lang-adaboost")
ACTION_COLUMNS = ["team", "player", "action", "time", "confidence"]


def results_of(name):
    model = STORED / f"{name}.model"
    if name == "refine":
        refined = playstate.refine_actions(INPUTS / "detections.csv", model)
        return refined.actions.select(*ACTION_COLUMNS, "edit").rows()
    if name in STATUS_MODELS:
        found = playstate.analyze(INPUTS / "match.parquet", model=model, only="status")
        each_2_s = found.status.select("time", "in_play", "probability").gather_every(10)
        return found.stoppages.select("start", "end", "restart").rows() + each_2_s.rows()
    models = [STORED / "status.model", model]
    if name in VIDEOS:
        tracking, video = (INPUTS / f"{VIDEOS[name]}.{end}" for end in ("parquet", "mp4"))
        found = playstate.analyze(tracking, model=[*models, STORED / "actions.model"], video=video)
    else:
        found = playstate.analyze(INPUTS / "match.parquet", model=models)
    actions = found.actions
    if name in TOLERANCES:
        actions = actions.filter(pl.col("confidence") > 0.8)
    return actions.select(ACTION_COLUMNS).head(30).rows()


@pytest.mark.parametrize("name", sorted(path.stem for path in STORED.glob("*.model")))
def test_a_model_in_format_1_gives_what_it_gave(name):
    expected = json.loads((STORED / "results.json").read_text())[name]
    assert len(expected) >= 3
    tolerance = TOLERANCES.get(name, 0.005)
    assert results_of(name) == [pytest.approx(tuple(row), abs=tolerance) for row in expected]


@pytest.mark.parametrize("task", ["status", "actions"])
def test_training_can_start_from_a_model_in_format_1(task, tmp_path):
    start = str(STORED / f"{task}.model")
    playstate.analyze(INPUTS / "match.parquet").write(tmp_path / "saturday")
    matches = [playstate.read_labelled(tmp_path / "saturday")]
    model = getattr(playstate, f"train_{task}")(matches, start=start, steps=1, simulated_share=0)
    assert model.card.data == ["saturday", "matches simulated by playstate"]
