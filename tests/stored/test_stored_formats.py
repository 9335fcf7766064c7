"""What a release stored must open in every later one. Never make these files again: add others."""

import shutil
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

import playstate
from playstate.review.folder import read_folder
from playstate.review.session import Review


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
