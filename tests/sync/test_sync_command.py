from pathlib import Path

import demo_minute
import polars as pl
import pytest

from playstate.cli import main
from playstate.sync import sync_events


@pytest.fixture(autouse=True)
def in_a_folder_with_tracking_and_events(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo_minute.tracking(ball=True).write_parquet("match.parquet")
    events = kicks().with_columns(pl.col("time") + 20.6, pl.lit("007, 1.50").alias("My note"))
    events.write_csv("events.csv")


def kicks():
    actions = demo_minute.analysis(ball=True).actions
    return actions.filter(action="pass").select("period", "time", "team", "player", "action")


def status_of(options):
    with pytest.raises(SystemExit) as ending:
        main(f"sync match.parquet events.csv {options}".split())
    return ending.value.code


def test_the_command_writes_the_events_with_their_new_times(capsys):
    Path("synced.csv").write_text("an earlier result")
    assert status_of("-o synced.csv") == 0
    given, synced = pl.read_csv("events.csv"), pl.read_csv("synced.csv")
    assert synced["time"].equals(kicks()["time"])
    assert synced["provider_time"].equals(given["time"])
    assert synced.select(given.columns).drop("time").equals(given.drop("time"))
    printed = capsys.readouterr().out
    assert f"Placed {given.height} of {given.height} " in printed
    assert "20.60 s late" in printed


def test_it_works_without_the_ball_and_writes_parquet():
    assert status_of("--no-ball -o new/synced.parquet") == 0
    error = pl.read_parquet("new/synced.parquet")["time"] - kicks()["time"]
    assert (error.abs() < 0.5).mean() > 0.6
    assert (error != 0).any()


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("events.csv", "is an input"),
        ("./match.parquet", "is an input"),
        ("link.csv", "is an input"),
        (".", "is a folder"),
        ("synced.xlsx", ".csv or .parquet"),
        ("events.csv/synced.csv", "cannot be written"),
    ],
)
def test_a_bad_output_is_refused_and_nothing_is_lost(output, cause, tmp_path, capsys):
    Path("link.csv").symlink_to("events.csv")
    before = demo_minute.files(tmp_path)
    assert status_of(f"-o {output}") == 2
    assert cause in capsys.readouterr().err
    assert demo_minute.files(tmp_path) == before


def test_a_providers_real_times_land_on_the_annotated_kicks(shared_data):
    folder = shared_data / "bundesliga"
    true = pl.read_csv(folder / "excerpt_kicks.csv").drop_nulls()
    events = true.drop("time").rename({"provider_time": "time"})
    synced = sync_events(folder / "excerpt_25hz.parquet", events).events
    assert ((synced["time"] - true["time"]).abs() < 0.201).sum() >= 48
