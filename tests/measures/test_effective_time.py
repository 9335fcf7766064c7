import json
from dataclasses import replace

import polars as pl
import pytest
from made_match import awkward, made, saved
from polars.testing import assert_frame_equal

from playstate import Refusal
from playstate.folder.read import read_results
from playstate.measures.effective_time import period_name, quarter_hours, share_in_play, time_lost


def test_a_stoppage_is_split_between_quarter_hours_and_added_time_joins_the_last():
    assert quarter_hours(made(unknown=[(2, 1790, 1830)])).rows() == [
        (1, "0–15", 900, 865, 35, 0),
        (1, "15–30", 900, 820, 80, 0),
        (1, "30–45+", 1020, 1020, 0, 0),
        (2, "45–60", 900, 842, 58, 0),
        (2, "60–75", 900, 890, 0, 10),
        (2, "75–90", 900, 870, 0, 30),
    ]


def test_short_halves_are_not_put_on_the_clock_of_long_ones():
    results = made()
    periods = [{**each, "start": 300.0, "end": 2100.0} for each in results.summary["periods"]]
    results = replace(
        results,
        summary={**results.summary, "periods": periods},
        status=results.status.filter(pl.col("time").is_between(300, 2099)),
    )
    assert quarter_hours(results)["minutes"].to_list() == ["5–15", "15–30", "30–35"] * 2
    periods.append({**periods[1], "period": 3})
    assert period_name(results, 1) == "Period 1"


def test_time_is_lost_by_the_team_that_restarts():
    lost = time_lost(made())
    assert lost.row(0) == ("away", "kick_off", 1, 60, 60)
    assert dict(lost.group_by("team").agg(pl.sum("stopped_s")).rows()) == {
        "home": 65,
        "away": 98,
        None: 10,
    }


def test_there_is_no_share_of_a_match_that_is_much_unknown():
    assert share_in_play(made().summary["total"]) == (5520 - 173) / 5520
    assert share_in_play(made(unknown=[(2, 1000, 1200)]).summary["total"]) is None


def test_a_folder_reads_back_as_it_was_and_as_a_spreadsheet_saves_it(tmp_path):
    results = awkward()
    folder = saved(results, tmp_path / "match")
    text = results.players.write_csv(separator=";", decimal_comma=True, line_terminator="\r\n")
    (folder / "players.csv").write_bytes(text.encode("utf-8-sig"))
    for name in ("stoppages", "actions", "players"):
        assert_frame_equal(getattr(read_results(folder), name), getattr(results, name))


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("summary.json", None, "no summary.json"),
        ("summary.json", lambda text: text[:50], "damaged"),
        ("summary.json", lambda text: "[]", "damaged"),
        ("summary.json", lambda t: json.dumps({**json.loads(t), "format_version": 99}), "newer"),
        ("players.csv", None, "no such file"),
        ("players.csv", lambda text: text.replace("10000.0", "far"), "far"),
        ("actions.csv", lambda text: text.replace("away", "visitors"), "no team 'visitors'"),
        ("stoppages.csv", lambda text: text.replace("\n2,", "\n3,"), "no period 3"),
    ],
)
def test_a_broken_folder_is_refused_by_name(tmp_path, file, change, cause):
    path = saved(made(), tmp_path / "match") / file
    if change:
        path.write_text(change(path.read_text()))
    else:
        path.unlink()
    with pytest.raises(Refusal, match=cause):
        read_results(path.parent)
