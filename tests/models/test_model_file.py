import json
import zipfile

import pytest

from playstate.core.errors import Refusal
from playstate.models.file import SHIPPED, Card, Model, check_destination, load_model

MODEL = Model(Card("status", "default", ["a match"], settings={"steps": 3}), {"part": b"\0\1"})


def test_a_saved_model_loads_the_same(tmp_path):
    MODEL.save(tmp_path / "new" / "club.model")
    loaded = load_model(tmp_path / "new" / "club.model")
    assert (loaded.card, loaded.parts, loaded.name) == (MODEL.card, MODEL.parts, "club")


def test_a_missing_cut_off_or_newer_model_is_refused(tmp_path):
    path = tmp_path / "club.model"
    with pytest.raises(Refusal, match="no such model"):
        load_model(path)
    MODEL.save(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(Refusal, match="not a whole"):
        load_model(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("card.json", json.dumps({"format_version": 99}))
    with pytest.raises(Refusal, match="newer"):
        load_model(path)


def test_only_a_model_may_be_replaced(tmp_path):
    MODEL.save(tmp_path / "old.model")
    check_destination(tmp_path / "old.model")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(Refusal, match="not a model"):
        check_destination(tmp_path / "notes.txt")


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.model")), ids=lambda path: path.stem)
def test_a_shipped_model_holds_no_pickle_and_says_where_it_came_from(path):
    model = load_model(path)
    assert {name.rpartition(".")[2] for name in model.parts} <= {"onnx", "npz"}
    assert model.card.command.startswith(("playstate train ", "python scripts/train_"))
    assert model.card.licence != Card.licence
    assert model.card.data
    assert not [name for name in model.card.data if "metrica" in name or "footpass" in name]
