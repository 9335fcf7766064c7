"""Two consumers with an environment of their own, which `scripts/install_consumers` makes."""

import json
import subprocess
from pathlib import Path

import demo_minute
import pytest
from made_match import awkward, made, saved

import playstate

PYTHON = Path(__file__).parents[2] / "build" / "consumers" / "bin" / "python"
pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="scripts/install_consumers has not run")

SOCCERACTION = """
import json, pandas as pd
from socceraction import spadl
from socceraction.atomic.spadl import convert_to_atomic

read = {name: pd.read_csv(f"{name}.csv") for name in ("made", "awkward", "demo")}
valid = {name: spadl.SPADLSchema.validate(table) for name, table in read.items()}
assert len(convert_to_atomic(valid["demo"])) > len(valid["demo"])
named = spadl.add_names(spadl.play_left_to_right(valid["made"], "home"))
print(json.dumps(named[["type_name", "result_name", "bodypart_name", "start_x"]].values.tolist()))
"""
SOCCERNET = """
import json, sys
from SoccerNet.Evaluation.ActionSpotting import evaluate

labels = {label: k for k, label in enumerate(sys.argv[1:])}
options = dict(label_files="Labels-ball.json", dataset=None, EVENT_DICTIONARY=labels)
scores = evaluate("truth", "found", metric="at1", framerate=2, **options)
print(json.dumps(list(scores["a_mAP_per_class"])))
"""


def consume(folder, script, *arguments):
    return json.loads(subprocess.check_output([PYTHON, "-I", "-c", script, *arguments], cwd=folder))


def test_socceraction_validates_names_and_turns_the_actions(tmp_path):
    for name, results in (("made", made()), ("awkward", awkward())):
        playstate.export_match(saved(results, tmp_path / name), "spadl", tmp_path / f"{name}.csv")
    playstate.export_match(demo_minute.analysis(ball=True), "spadl", tmp_path / "demo.csv")
    rows = consume(tmp_path, SOCCERACTION)
    assert " ".join(row[0] for row in rows) == (
        "pass dribble pass throw_in dribble tackle corner_crossed shot cross interception "
        "shot_freekick goalkick"
    )
    assert rows[7] == ["shot", "success", "head", 96.6] and rows[11][3] == 5.25


def test_soccernets_evaluator_finds_each_spot_within_a_second(tmp_path):
    truth = [(1, 7, "DRIVE"), (1, 42, "DRIVE"), (1, 924, "GOAL"), (2, 50, "CROSS")]
    truth += [(2, 130, "FREE KICK"), (1, 45, "THROW IN")]  # the throw-in was at 40 s
    annotations = [
        {"gameTime": f"{half} - 00:00", "position": str(1000 * seconds), "label": label}
        for half, seconds, label in truth
    ]
    (tmp_path / "truth" / "derby").mkdir(parents=True)
    (tmp_path / "truth/derby/Labels-ball.json").write_text(json.dumps({"annotations": annotations}))
    folder = saved(made(), tmp_path / "derby")
    playstate.export_match(folder, "soccernet", tmp_path / "found/derby/results_spotting.json")
    scores = consume(tmp_path, SOCCERNET, "DRIVE", "GOAL", "CROSS", "FREE KICK", "THROW IN")
    assert scores == pytest.approx([1, 1, 1, 1, 0])
