"""Tables that are kept in Excel, and CSV files that Excel will open."""

from datetime import time, timedelta

import demo_minute
import openpyxl
import polars as pl
import pytest
from read.reading_helpers import assert_same, refused, saved, tracking
from read.vest_files import as_fixes, corners, stamp

import playstate
from playstate.core.csv_text import csv_bytes
from playstate.core.game import Pitch
from playstate.folder.read import read_results
from playstate.read import read_match
from playstate.read.labels import read_stoppages
from playstate.read.options import DEFAULTS
from playstate.read.vests.ground import read_ground
from playstate.season.fixtures import read_fixtures
from playstate.season.inputs import MatchInput


def workbook(path, *rows):
    """With a sheet of notes first, and a title above the table."""
    book = openpyxl.Workbook()
    book.active.append(["Kept by the club"])
    book.create_sheet("Empty")
    sheet = book.create_sheet("Table")
    for row in (["Saturday"], [], *rows):
        sheet.append([None, *row])
    book.save(path)
    return path


def test_corners_in_a_workbook_need_no_header(tmp_path):
    book = openpyxl.Workbook()
    for corner in corners():
        book.active.append(corner)
    book.save(tmp_path / "ground.xlsx")
    assert read_ground("vests", tmp_path / "ground.xlsx", DEFAULTS).pitch == Pitch()


def test_a_folder_of_workbooks_reads_as_one_of_csv_files(tmp_path):
    squad = tracking(seconds=70, per_team=5, ball=False).filter(team="home")
    fixes = as_fixes(squad.with_columns(pl.col("x", "y") * 0.9))
    fixes = fixes.select("player", "latitude", "longitude", time=stamp(None))
    workbook(tmp_path / "gps.xlsx", fixes.columns, *fixes.rows())
    workbook(tmp_path / "corners.xlsx", ["Latitude", "Longitude"], *corners())
    workbook(
        tmp_path / "periods.xlsx", ["Period", "Start", "End"], [1, time(15, 0, 12), time(15, 1, 22)]
    )
    workbook(tmp_path / "roster.xlsx", ["Player", "Name", "Off"], [2, "Jörg", 0.5])
    roster = pl.DataFrame({"player": ["2"], "name": ["Jörg"], "off": ["0:30"]})
    expected = read_match(fixes, corners=corners(), periods="15:00:12-15:01:22", roster=roster)
    assert expected.quality["dropped"]["outside_roster_times"] == 200
    assert_same(read_match(tmp_path), expected, atol=2e-3)


def test_clocks_that_excel_took_for_hours_and_minutes(tmp_path):
    spans = [[2, timedelta(hours=50, minutes=5), timedelta(hours=62, minutes=30)]]
    table = read_stoppages(workbook(tmp_path / "tags.xlsx", ["period", "start", "end"], *spans))
    assert table.select("start", "end").rows() == [(3005, 3750)]


def test_fixtures(tmp_path):
    workbook(tmp_path / "fixtures.xlsx", ["Match", "Home", "Away"], [1, "Ajax", "Brest"])
    matches = {"1": MatchInput("1", tmp_path / "1.csv", "1.csv", ())}
    assert read_fixtures(tmp_path, matches, DEFAULTS, [])["1"].away == "Brest"


def test_a_workbook_that_is_empty_or_cut_off(tmp_path):
    openpyxl.Workbook().save(tmp_path / "empty.xlsx")
    with refused("empty"):
        read_match(tmp_path / "empty.xlsx")
    with refused("cut off"):
        read_match(saved(tmp_path, "cut.xlsx", (tmp_path / "empty.xlsx").read_bytes()[:2000]))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("=1+1", "'=1+1"),
        ("@a", "'@a"),
        ("-1+1", "'-1+1"),
        ("+a", "'+a"),
        ("-1.5", "-1.5"),
        ("a=", "a="),
    ],
)
def test_only_text_that_would_run_is_guarded(text, written):
    assert (
        csv_bytes(pl.DataFrame({text: [text], "x": [-2.0]}))
        == f"{written},x\n{written},-2.0\n".encode()
    )


def test_a_name_like_a_formula_is_guarded_in_csv_and_exact_elsewhere(tmp_path):
    found = playstate.analyze(
        demo_minute.tracking().with_columns(pl.col("team").replace("home", "=1+1"))
    )
    found.write(tmp_path / "result")
    playstate.export_match(tmp_path / "result", "spadl", tmp_path / "result" / "spadl.csv")
    for name in ("players", "actions", "spadl"):
        text = (tmp_path / "result" / f"{name}.csv").read_text()
        assert text.count("=1+1") == text.count("'=1+1") > 0
    assert "=1+1" in found.summary["teams"] and "=1+1" in found.players["team"]
    assert "=1+1" in pl.read_parquet(tmp_path / "result" / "tracking.parquet")["team"]
    assert read_results(tmp_path / "result").players.equals(found.players)
