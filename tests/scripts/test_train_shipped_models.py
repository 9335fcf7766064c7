"""The command's own work. The trainers and the scores that its recipes call are tested apart."""

import subprocess
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from playstate.core.disk import file_checksum
from playstate.models.file import SHIPPED, load_model

ROOT = Path(__file__).parents[2]


@pytest.fixture
def command(monkeypatch):
    for folder in ("scripts", "benchmarks"):
        monkeypatch.syspath_prepend(ROOT / folder)
    return import_module("shipped.command")


def test_each_shipped_model_has_a_recipe_after_those_that_it_needs(command):
    names = list(command.RECIPES)
    assert set(names) == {path.stem for path in SHIPPED.glob("*.model")}
    for place, recipe in enumerate(command.RECIPES.values()):
        assert set(recipe.needs) <= set(names[:place])


def test_the_card_records_what_went_in(command, tmp_path, monkeypatch):
    data, output = tmp_path / "data", tmp_path / "models"
    (data / "games" / "first").mkdir(parents=True)
    for name in ("games/first/actions.csv", "games/notes.txt"):
        (data / name).write_text(name)
    rows = [{"measure": "Frames right", "value": 0.5, "data": "two games"}]
    recipes = {
        "status-simulated": {"train": lambda build: load_model("rendered-status")},
        "status": {
            "train": lambda build: build.model("status-simulated"),
            "score": lambda build, model: rows,
            "data": ("games",),
        },
    }
    for name, changes in recipes.items():
        monkeypatch.setitem(command.RECIPES, name, replace(command.RECIPES[name], **changes))
    monkeypatch.setattr(command, "current_commit", lambda: "abc123")
    command.main(["status", "status-simulated", "--data", str(data), "-o", str(output)])

    model = load_model(output / "status.model")
    assert model.parts == load_model("rendered-status").parts
    assert model.card.command == "python scripts/train_shipped_models status"
    assert model.card.scores == {"headlines": rows}
    listing = "sha256sum first/actions.csv notes.txt | sha256sum"
    printed = subprocess.check_output(listing, shell=True, cwd=data / "games", text=True)
    assert model.card.built_from == {
        "commit": "abc123",
        "data": {"games": printed.split()[0]},
        "models": {"status-simulated": file_checksum(output / "status-simulated.model")},
    }


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--steps", "2"], "must not replace the shipped models"),
        (["--steps", "0"], "must be 1 or more"),
        (["passes"], "no model passes"),
        (["status", "--data", "nowhere"], "has no bundesliga: docs/method/models.md says"),
    ],
)
def test_a_run_that_cannot_end_well_does_not_begin(command, capsys, words, cause):
    with pytest.raises(SystemExit, match="2"):
        command.main(words)
    assert cause in capsys.readouterr().err


def test_an_output_that_is_no_folder_is_refused_before_training(command, tmp_path, monkeypatch):
    recipe = replace(command.RECIPES["status-simulated"], train=lambda _: pytest.fail("trained"))
    monkeypatch.setitem(command.RECIPES, "status-simulated", recipe)
    (tmp_path / "models").touch()
    with pytest.raises(SystemExit, match="File exists"):
        command.main(["status-simulated", "-o", str(tmp_path / "models")])


def test_rescoring_changes_only_the_scores_and_says_so(command, tmp_path, monkeypatch):
    rows = [{"measure": "F1", "value": 0.5, "data": "two games"}]
    recipe = replace(command.RECIPES["actions"], train=None, score=lambda *_: rows, data=())
    monkeypatch.setitem(command.RECIPES, "actions", recipe)
    monkeypatch.setattr(command, "current_commit", lambda: "abc123")
    command.main(["actions", "--rescore", "-o", str(tmp_path)])
    shipped, model = load_model("actions"), load_model(tmp_path / "actions.model")
    assert model.parts == shipped.parts
    rescored = model.card.built_from["rescored"]
    assert rescored["commit"] == "abc123"
    assert rescored["models"]["status"] == file_checksum(SHIPPED / "status.model")
    built_from = shipped.card.built_from | {"rescored": rescored}
    assert model.card == replace(shipped.card, scores={"headlines": rows}, built_from=built_from)
