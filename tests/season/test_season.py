import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing

import demo_minute
import polars as pl
import psutil
import pytest
from demo_minute import files
from distributed import LocalCluster

import playstate
from playstate.cli import main
from playstate.folder.layout import FILES, REVIEW
from playstate.review.commands import Command
from playstate.review.folder import read_folder
from playstate.review.session import Review
from playstate.season.pools import on_local_cores

TABLES = ("matches", "teams", "team_matches", "players", "player_matches")


def short(seconds):
    return demo_minute.tracking().filter(pl.col("time") < demo_minute.START + seconds)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("season")
    (folder / "in").mkdir()
    short(40).write_parquet(folder / "in" / "a.parquet")
    short(30).write_csv(folder / "in" / "b.csv")
    return folder, playstate.analyze_season(folder / "in", folder / "out", jobs=2)


@pytest.fixture
def season(first_run, tmp_path, monkeypatch):
    """A copy of the first run, as the working directory. Calling it runs the season again."""
    shutil.copytree(first_run[0], tmp_path, dirs_exist_ok=True, copy_function=shutil.copy)
    monkeypatch.chdir(tmp_path)
    return lambda output="out", **options: playstate.analyze_season("in", output, **options)


def tables_in(folder):
    return {name: (folder / f"{name}.csv").read_bytes() for name in TABLES}


def test_each_match_is_as_analyze_writes_it(first_run, tmp_path):
    folder, result = first_run
    assert (result.analysed, result.failed) == (["a", "b"], {})
    alone = playstate.analyze(folder / "in" / "b.csv")
    alone.write(tmp_path)
    assert files(folder / "out" / "matches" / "b") == files(tmp_path)
    assert result.matches["effective_s"][1] == alone.summary["total"]["effective_s"]
    assert result.player_matches.filter(match="b")["distance_m"].equals(alone.players["distance_m"])
    assert tables_in(folder / "out")["players"] == result.players.write_csv().encode()


def test_a_moved_and_copied_season_is_unchanged(season, first_run, tmp_path):
    assert season().unchanged == ["a", "b"]
    assert tables_in(tmp_path / "out") == tables_in(first_run[0] / "out")


def test_what_changed_is_done_again_and_a_bad_match_stops_no_other(season, tmp_path, capsys):
    file = tmp_path / "in" / "b.csv"
    season()
    before = file.stat()
    file.write_text(file.read_text().replace("home", "Hull"))  # the same size, and date
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    (tmp_path / "in" / "ab.parquet").write_bytes(b"PAR1 cut off")
    with pytest.raises(SystemExit, match="1"):
        main(["season", "in", "-o", "out", "--jobs", "1"])
    printed = capsys.readouterr()
    assert "3 matches: 1 analysed, 1 unchanged, 1 failed" in printed.out
    assert "Analysed b (100%)" in printed.err and "ab is left out" in printed.err
    assert "Hull" in pl.read_csv("out/teams.csv")["team"]
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "ab is left out" in report and str(tmp_path) not in report
    assert list(json.loads((tmp_path / "out" / "season.json").read_text())["failed"]) == ["ab"]


def test_other_settings_or_a_lost_file_mean_work(season, tmp_path):
    (tmp_path / "in" / "fixtures.csv").write_text("match,pitch\nb,104x67\n")
    (tmp_path / "out" / "matches" / "a" / "actions.csv").unlink()
    assert season(jobs=1).analysed == ["b", "a"]  # in the order of the fixtures


def test_a_review_is_counted_and_never_overwritten(season, tmp_path):
    match = tmp_path / "out" / "matches" / "a"
    (match / REVIEW).touch()
    actions = pl.read_csv(match / "actions.csv")
    actions.with_columns(action=pl.lit("shot")).write_csv(match / "actions.csv")
    before = files(match)
    short(20).write_parquet("in/a.parquet")
    result = season()
    assert result.reviewed == ["a"] and files(match) == before
    assert result.team_matches.filter(match="a")["shot_count"].sum() == len(actions) > 0
    assert any("a has changed" in note for note in result.notes)

    shutil.move(match, "in/c")
    (tmp_path / "in" / "a.parquet").unlink()
    assert season().reviewed == ["c"] and files(tmp_path / "in" / "c") == before


def test_a_file_beside_its_own_match_folder_counts_once_with_its_review(season, tmp_path):
    match = shutil.copytree(tmp_path / "out" / "matches" / "a", tmp_path / "in" / "a")
    with closing(Review(read_folder(match))) as review:
        review.edit(Command(version=review.version, do="stop", period=1, start=demo_minute.START))
    stopped_s = json.loads((match / "summary.json").read_text())["total"]["stopped_s"]
    shutil.copytree("out/matches/b", "in/bare", ignore=shutil.ignore_patterns("tracking.*"))
    shutil.copy("in/a.parquet", "in/c.parquet")
    result = season()
    assert result.matches["match", "reviewed"].rows() == [("a", "partly"), ("b", "no"), ("c", "no")]
    assert result.notes[2].endswith("each counts as a match: a, c.")
    assert result.matches["stopped_s"][0] == stopped_s
    assert "--only status: bare" in result.notes[0] and "counts once" in result.notes[1]


def test_a_table_that_someone_has_edited_is_not_replaced(season, tmp_path):
    (tmp_path / "out" / "players.csv").write_text("my notes")
    with pytest.raises(playstate.Refusal, match=r"players\.csv"):
        season()
    assert (tmp_path / "out" / "players.csv").read_text() == "my notes"
    with pytest.raises(playstate.Refusal, match="mixed with the matches"):
        season("in")


def test_a_killed_run_leaves_no_worker_and_resumes(season, first_run, tmp_path):
    command = [sys.executable, "-m", "playstate", "season", "in", "-o", "new", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if line.startswith("Analysed a"))
        workers = psutil.Process(run.pid).children()
        run.kill()
    assert workers
    for _ in range(300):
        if not (workers := [worker for worker in workers if is_alive(worker)]):
            break
        time.sleep(0.1)
    assert not workers
    assert all(set(files(match)) == set(FILES) for match in tmp_path.glob("new/matches/[!.]*"))
    assert "a" in season("new").unchanged
    assert tables_in(tmp_path / "new") == tables_in(first_run[0] / "out")
    assert not list(tmp_path.rglob(".playstate-unfinished*"))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_worker_that_dies_or_fails_takes_only_its_own_task():
    def work(task):
        if task == "dies":
            os._exit(9)
        return {"fine": None}[task]

    problems = dict(on_local_cores(work, ["dies", "fails", "fine"], jobs=1))
    assert "died" in problems["dies"] and "KeyError" in problems["fails"]
    assert problems["fine"] is None


def test_a_dask_cluster_gives_the_same_season(season, first_run, tmp_path):
    (tmp_path / "in" / "c.csv").write_text("period,time\n1,0\n")
    options = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0}
    options |= {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        result = season("new", scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks == 3
    assert result.analysed == ["a", "b"] and "there is no column" in result.failed["c"]
    assert tables_in(tmp_path / "new") == tables_in(first_run[0] / "out")
