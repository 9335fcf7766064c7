"""A folder that lacks a measure stands for one written before that measure existed."""

import demo_minute
import polars as pl
import pytest
from demo_minute import files
from polars.testing import assert_frame_equal

import playstate
from playstate.folder.read import current_results

LATER = ["effective_high_speed_m", "pass_count"]


@pytest.fixture
def folder(tmp_path):
    analysis = demo_minute.analysis()
    analysis.write(tmp_path / "saturday")
    earlier = analysis.players.drop(LATER).with_columns(pl.col("distance_m") + 100)
    earlier.write_csv(tmp_path / "saturday" / "players.csv")
    return tmp_path / "saturday"


def test_it_gains_the_measure_and_keeps_its_own_figures_and_files(folder):
    before, notes = files(folder), []
    expected = demo_minute.analysis().players.with_columns(pl.col("distance_m") + 100)
    assert expected["pass_count"].sum() > 5
    assert_frame_equal(current_results(folder, notes).players, expected)
    assert notes == []
    assert files(folder) == before


def test_without_its_tracking_it_opens_and_says_what_is_empty(folder, tmp_path):
    (folder / "tracking.parquet").unlink()
    players = current_results(folder, notes := []).players
    assert players.schema == demo_minute.analysis().players.schema
    assert players.select(LATER).count().row(0) == (0, 0)
    assert players["distance_m"].count() == 22
    (note,) = notes
    assert "saturday has no effective_high_speed_m, pass_count" in note
    assert note in playstate.export_match(folder, "xlsx", tmp_path / "match.xlsx")
    assert b"match report" in playstate.report_of(folder)
