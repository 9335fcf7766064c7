"""What a release stored must open in every later one. Never make these files again: add others."""

import shutil
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import playstate
from playstate.review.folder import read_folder
from playstate.review.session import Review
from playstate.season.task import Task


@pytest.fixture
def folder(tmp_path):
    """42 simulated seconds, analysed and then reviewed with three edits, in format 1."""
    shutil.unpack_archive(Path(__file__).parent / "reviewed-folder-1.zip", tmp_path / "match")
    return tmp_path / "match"


def test_a_review_in_format_1_keeps_its_decisions(folder):
    with closing(Review(read_folder(folder))) as review:
        decided = [item for item in review.items.values() if item.is_decided]
    assert sorted((round(item.start, 1), item.kind, item.state) for item in decided) == [
        (1.2, "action", "accepted"),
        (5.6, "action", "rejected"),
        (28.7, "stoppage", "accepted"),
    ]


def test_a_match_folder_in_format_1_reads_reports_and_exports(folder, tmp_path):
    labelled = playstate.read_labelled(folder)
    assert (len(labelled.match.players), len(labelled.actions), len(labelled.stoppages)) == (
        22,
        15,
        1,
    )
    assert b"Partly reviewed" in playstate.report_of(folder)
    playstate.export_match(folder, "spadl", tmp_path / "spadl.csv")
    assert len(pl.read_csv(tmp_path / "spadl.csv")) == 15


@pytest.fixture
def season(tmp_path):
    """Two simulated half minutes in `tracking`, and their season in format 1."""
    shutil.unpack_archive(Path(__file__).parent / "season-1.zip", tmp_path)
    return tmp_path / "season"


def test_a_season_in_format_1_is_added_up_as_before_and_not_analysed_again(season, monkeypatch):
    # New models or a new version are a reason to analyse again. A changed file still is.
    monkeypatch.setattr(Task, "is_done", lambda task: not task.has_changed_files())
    before = {path.name: pl.read_csv(path) for path in season.glob("*.csv")}
    again = playstate.analyze_season(season.parent / "tracking", season, jobs=1)
    assert (again.unchanged, again.analysed, again.failed) == (["first", "second"], [], {})
    assert len(before) == 5
    for name, table in before.items():
        assert_frame_equal(pl.read_csv(season / name).select(table.columns), table)


def test_a_season_in_format_1_is_analysed_over_with_other_options(season):
    again = playstate.analyze_season(season.parent / "tracking", season, jobs=1, use_ball=False)
    assert (again.analysed, again.failed) == (["first", "second"], {})
