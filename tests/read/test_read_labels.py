import json

import numpy as np
import polars as pl
import pytest
from read.reading_helpers import KLOPPY_FILES, refused, saved, tracking

from playstate.core import tables
from playstate.core.game import Pitch
from playstate.folder.labelled import read_labelled
from playstate.read.labels import read_actions, read_status, read_stoppages

ACTIONS = "period,time,team,player,action\n"


def test_labels_get_the_full_columns_in_order_of_time(tmp_path):
    text = "Period;Start;End;Restart\n1;9,5;12;Throw-in\n\n1;2;3;\n1;2;3;\n"
    found = read_stoppages(saved(tmp_path, "a.csv", text))
    assert found.schema == tables.STOPPAGES
    assert found.select("start", "end", "restart").rows() == [(2, 3, None), (9.5, 12, "throw_in")]
    assert read_stoppages(saved(tmp_path, "a.csv", "period,start,end")).is_empty()


def test_actions_as_written_keep_order_and_repeats(tmp_path):
    path = saved(
        tmp_path, "a.csv", ACTIONS + "1,5,Home,7.0,Pass\n1,5,home,7,pass\n1,2,away,09,shot"
    )
    assert read_actions(path).schema == tables.ACTIONS
    assert read_actions(path).select("team", "player").rows() == [("away", "09"), ("home", "7")]
    assert read_actions(path, as_written=True)["time"].to_list() == [5, 5, 2]


def test_the_match_clock_is_taken_off_only_where_it_is_certain():
    def starts(*times):
        return read_stoppages(pl.DataFrame({"period": 2, "start": times, "end": times}))["start"]

    assert starts(2710, 5000).to_list() == [10, 2300]
    assert starts(2710, 2800).to_list() == [2710, 2800]


def test_status(tmp_path):
    path = saved(tmp_path, "a.csv", "period,time,in_play\n1,0,TRUE\n1,1,0\n1,2,\n")
    assert read_status(path)["in_play"].to_list() == [True, False, None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("period,start\n1,2\n", "no column 'end'"),
        ("period,start,end\n1,5,4\n", "end is before start.*start 5"),
        ("period,start,end\n1,,4\n", "start is empty"),
        ("period,start,end,restart\n1,2,4,scrum\n", "restart is 'scrum'.*kick_off"),
    ],
)
def test_refusals(tmp_path, text, cause):
    with refused(cause):
        read_stoppages(saved(tmp_path, "a.csv", text))


@pytest.fixture
def folder(tmp_path):
    table = tracking(periods=(2,)).with_columns(pl.col("player").replace("1", "01"))
    table.write_csv(tmp_path / "tracking.csv")
    saved(tmp_path, "stoppages.csv", "period,start,end\n2,1,2\n")
    saved(tmp_path, "actions.csv", ACTIONS + "2,2703,HOME,1,pass\n")
    return tmp_path


def test_a_folders_labels_follow_its_tracking(folder):
    saved(folder, "summary.json", json.dumps({"pitch": {"length": 100, "width": 64}}))
    labelled = read_labelled(folder)
    assert labelled.match.pitch == Pitch(100, 64)
    assert labelled.actions.select("time", "team", "player").rows() == [(3, "home", "01")]
    assert labelled.checked is None


def test_unknown_status_is_not_checked(folder):
    time = np.arange(20) / 5
    in_play = [None if 1 <= t < 2 else True for t in time]
    pl.DataFrame({"period": 2, "time": time, "in_play": in_play}).write_parquet(
        folder / "status.parquet"
    )
    spans = [(labels, 2, *span) for span in ((0, 1), (2, 4)) for labels in ("actions", "stoppages")]
    assert sorted(read_labelled(folder).checked.rows()) == sorted(spans)
    saved(folder, "checked.csv", "labels,period,start,end\nactions,2,0.4,3\n")
    assert read_labelled(folder).checked.rows() == [("actions", 2, 0.4, 1), ("actions", 2, 2, 3)]


@pytest.mark.parametrize(
    ("who", "cause"), [("Ajax,2", "no team 'Ajax'"), ("home,9", "no player '9'")]
)
def test_strangers_in_labels_are_refused(folder, who, cause):
    saved(folder, "actions.csv", f"{ACTIONS}2,3,{who},pass\n")
    with refused(f"actions.csv: .*{cause}"):
        read_labelled(folder)


def test_a_providers_ball_status_gives_stoppages():
    labelled = read_labelled(KLOPPY_FILES / "sportec_positional.xml")
    assert labelled.stoppages.row(0)[:3] == (1, 0, 0.04)
    for period in labelled.match.periods:
        in_play = labelled.is_in_play(period.number, period.time)
        known = labelled.is_checked("stoppages", period.number, period.time)
        np.testing.assert_array_equal(np.where(known, in_play, np.nan), period.provider_in_play)


def test_sources_without_labels_are_refused(tmp_path):
    with refused("no labels"):
        read_labelled(KLOPPY_FILES / "pff_3812.jsonl")
    with refused("no tracking.parquet"):
        read_labelled(tmp_path)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("time", "2:05", "31:10"),
        ("time", "2:05", "31:10:00"),
        ("time", "02:05:00", "31:10:00"),
        ("time", "00:02:05", "00:31:10"),
        ("minute,second", "2,5", "31,10"),
        ("Minutes,Seconds", "2,5", "31,10"),
        ("minute,seconds", "2,125", "31,1870"),
    ],
)
def test_clocks_as_taggers_and_spreadsheets_write_them(header, first, second, tmp_path):
    text = f"period,{header},team,player,action\n1,{first},home,7,pass\n1,{second},home,7,shot\n"
    assert read_actions(saved(tmp_path, "a.csv", text))["time"].to_list() == [125, 1870]


@pytest.mark.parametrize(
    ("row", "cause"), [("0,5", "period is not 1 to"), ("1,402720", "time is not seconds")]
)
def test_labels_that_no_period_could_hold_are_refused(row, cause, tmp_path):
    with refused(cause):
        read_actions(saved(tmp_path, "a.csv", f"{ACTIONS}{row},home,7,pass\n"))


def test_an_unknown_action_is_refused_with_its_row():
    rows = {"period": 1, "time": [3.0, 12.5], "team": "home", "player": ["7", "9"]}
    with refused("'nutmeg', first in the row with period 1, time 12.5.*player 9.*Use drive"):
        read_actions(pl.DataFrame(rows | {"action": ["pass", "Nutmeg"]}))


@pytest.mark.parametrize(("score", "confidence"), [("0.4", 0.4), ("2-1", None)])
def test_a_detectors_score_is_its_confidence(score, confidence):
    row = {"period": 1, "time": 3.0, "team": "home", "player": "7", "action": "pass"}
    table = read_actions(pl.DataFrame(row | {"Score": score}), as_written=True)
    assert table["confidence"].to_list() == [confidence]
