import json

import demo_minute
import polars as pl
import pytest
from demo_minute import files

from playstate.cli import main
from playstate.folder.layout import FILES


@pytest.fixture(autouse=True)
def in_a_folder_with_tracking(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo_minute.tracking(ball=True).write_parquet("match.parquet")


@pytest.fixture
def run(capsys):
    def run(command, status=0):
        with pytest.raises(SystemExit) as ending:
            main(command.split())
        printed = capsys.readouterr()
        assert ending.value.code == status, printed.err
        return printed

    return run


def test_the_demo_analyses_the_whole_excerpt_and_owns_up(run, tmp_path):
    words = " ".join(run("demo").out.split())
    assert "trained on this match" in words and "DFL" in words and "CC BY 4.0" in words
    assert set(files(tmp_path / "playstate-demo")) == set(FILES)
    assert len(pl.read_parquet("playstate-demo/status.parquet")) == 6201
    assert pl.read_csv("playstate-demo/players.csv")["distance_m"].is_between(50, 900).sum() == 22


def test_no_ball_gives_the_files_of_tracking_without_one(run, tmp_path):
    table = demo_minute.tracking(ball=True)
    ball_alone = pl.col("time") > demo_minute.END - 3
    table = table.filter(~ball_alone | (pl.col("team") == "ball"))
    table.write_parquet("match.parquet")
    table.filter(pl.col("team") != "ball").write_parquet("players.parquet")
    run("analyze match.parquet --no-ball -o ignored")
    run("analyze players.parquet -o absent")
    assert files(tmp_path / "ignored") == files(tmp_path / "absent")


def test_only_status_writes_three_files_and_progress_stays_off_the_output(run, tmp_path):
    printed = run("analyze match.parquet --only status -o out")
    assert set(files(tmp_path / "out")) == {"status.parquet", "stoppages.csv", "summary.json"}
    assert "Finding stoppages" in printed.err and "Finding" not in printed.out
    assert "In play" in printed.out


def test_no_score_is_claimed_where_no_play_was_seen(run, tmp_path):
    table = demo_minute.tracking()
    few = table.filter(team="home")["player"].unique().sort()[:3].implode()
    table.filter(pl.col("player").is_in(few), team="home").write_parquet("few.parquet")
    printed = run("analyze few.parquet --pitch 105x68 --units metres --direction right -o out").out
    for text in (printed, (tmp_path / "out" / "report.html").read_text()):
        assert "0–0" not in text and "Too few players were seen to tell the score" in text
    assert "home 0–0 away" in run("analyze match.parquet -o seen").out


def test_a_folder_can_be_analysed_into_itself(run, tmp_path):
    run("analyze match.parquet -o out")
    tracking = files(tmp_path / "out")["tracking.parquet"]
    run("analyze out/tracking.parquet --no-ball -o out")
    assert files(tmp_path / "out")["tracking.parquet"] == tracking
    assert not json.loads(files(tmp_path / "out")["summary.json"])["ball_used"]


def test_users_text_stays_intact(run, tmp_path):
    names = {"home": "Beşiktaş[bold]", "away": "=1+1"}
    table = demo_minute.tracking().with_columns(pl.col("team").replace(names))
    table.with_columns(player="\x1b[2J" + pl.col("player")).write_csv("match.csv")
    printed = run("analyze match.csv -o out").out
    written = files(tmp_path / "out")
    for text in (printed, written["players.csv"].decode(), written["summary.json"].decode()):
        assert all(name in text for name in names.values())
    assert "\x1b" not in printed


def test_a_refusal_is_one_message_and_harms_no_earlier_result(run, tmp_path):
    run("analyze match.parquet --only status -o out")
    before = files(tmp_path / "out")
    demo_minute.tracking().drop("y").write_csv("broken.csv")
    message = run("analyze broken.csv -o out", status=2).err.splitlines()[-1]
    assert message.startswith("playstate: broken.csv: ")
    assert files(tmp_path / "out") == before


def test_the_output_is_checked_before_any_work(run):
    printed = run("analyze match.parquet -o match.parquet", status=2)
    assert printed.err.startswith("playstate: match.parquet: this is not a folder.")
