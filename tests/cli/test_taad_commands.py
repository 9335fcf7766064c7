import json

import polars as pl
import pytest
from footpass_layout import write_footpass
from painted_match import TILES, touches

from playstate.cli import main
from playstate.models.file import load_model
from playstate.published.ochin.taad.sizes import SIZES
from playstate.review.folder import read_folder


def run(command):
    with pytest.raises(SystemExit) as ending:
        main(command.split())
    assert ending.value.code == 0


def test_footpass_is_trained_on_and_analysed_as_it_stands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(SIZES, "small", TILES)
    write_footpass(tmp_path, "train", games=(1, 2))
    write_footpass(tmp_path, "val", games=(18,))

    run("train video data/train_tactical_data.h5 --method taad --size small --epochs 9 -o a.model")
    assert "Training TAAD from random weights" in capsys.readouterr().err
    assert load_model(tmp_path / "a.model").card.data == ["game_1", "game_2"]
    assert not (tmp_path / "a.model.checkpoint").exists()

    game = "data/val_tactical_data.h5/game_18"
    run(f"analyze {game} --video videos/game_18.mp4 --model a.model -o result")
    summary = json.loads((tmp_path / "result" / "summary.json").read_text())
    assert [video["offset_s"] for video in summary["videos"]] == [0, 9.2]
    # The default action model had no part in it, so its accuracy is not quoted.
    assert [card["task"] for card in summary["models"]] == ["status", "video"]
    assert "Kick F1" not in capsys.readouterr().out
    assert "actions" in read_folder(tmp_path / "result").labels  # so they can be reviewed
    found = pl.read_csv(tmp_path / "result" / "actions.csv")
    for period in (1, 2):
        rows = found.filter(period=period)
        assert rows["action"].to_list() == [action for *_, action in touches(200)]
        assert rows["time"].to_list() == pytest.approx(
            [frame / 25 for frame, *_ in touches(200)], abs=0.1
        )
