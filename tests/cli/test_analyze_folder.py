"""`playstate analyze` of a match folder."""

import demo_minute
import polars as pl
import pytest

import playstate
from playstate.cli import main
from playstate.read import read_match


def run(*words):
    with pytest.raises(SystemExit) as stop:
        main(["analyze", *map(str, words)])
    return stop.value.code


@pytest.fixture
def folder(tmp_path):
    demo_minute.analysis(ball=True).write(tmp_path / "saturday")
    return tmp_path / "saturday"


def test_a_result_gives_the_same_tables_again(folder, tmp_path):
    demo_minute.analysis().actions.write_csv(folder / "synced.csv")
    assert run(folder, "-o", tmp_path / "again") == 0
    before, after = demo_minute.files(folder), demo_minute.files(tmp_path / "again")
    assert all(after[name] == before[name] for name in ("stoppages.csv", "actions.csv"))


@pytest.mark.parametrize("options", [["--no-ball"], ["--only", "status"]])
def test_a_folder_analysed_into_itself_keeps_its_tracking(folder, options):
    tracking = (folder / "tracking.parquet").read_bytes()
    assert run(folder, *options, "-o", folder) == 0
    assert (folder / "tracking.parquet").read_bytes() == tracking


def test_a_labelled_folder_gives_its_tracking_roster_and_pitch(tmp_path):
    demo_minute.tracking().write_csv(tmp_path / "tracking.csv")
    (tmp_path / "stoppages.csv").write_text("period,start,end,x,y\n1,540,553,0,34\n")
    (tmp_path / "roster.csv").write_text("team,player,name\nhome,7,Seven\n")
    (tmp_path / "summary.json").write_text('{"pitch": {"length": 106, "width": 69}}')
    match = read_match(tmp_path)
    assert (match.pitch.length, match.players[0].name) == (106, "Seven")
    assert match.source == playstate.read_labelled(tmp_path).match.source == "tracking.csv"


def test_vests_beside_their_own_result_are_read_again(folder):
    vest = demo_minute.tracking().filter(team="home").with_columns(pl.col("time") - 500)
    vest.write_csv(folder / "squad.csv")
    assert read_match(folder).teams == ("home",)


def test_a_result_without_tracking_is_refused(folder, tmp_path, capsys):
    (folder / "tracking.parquet").unlink()
    assert run(folder, "-o", tmp_path / "again") == 2
    assert "Name the match's tracking file" in capsys.readouterr().err
