import gzip
from pathlib import Path

import kloppy
import numpy as np
import polars as pl
import pytest

from playstate.core.errors import Refusal
from playstate.read.labels.events import MOST_EVENTS, read_events

FILES = Path(kloppy.__file__).parent / "tests" / "files"


def first_pass(events):
    return events.table.filter(action="pass").select("time", "team", "player").row(0)


@pytest.mark.parametrize(
    ("names", "rows", "expected"),
    [
        ("datafactory_events.json", 1027, (3.0, "away", "17")),
        ("impect_events.json impect_players.json impect_lineups.json", 3321, (0.0, "home", "9")),
        ("metrica_events.json epts_metrica_metadata.xml", 3594, (-3.56, "home", None)),
        ("opta_f24.xml opta_f7.xml", 39, (0.431, "home", "14")),
        ("sportec_events.xml sportec_meta.xml", 29, (0.0, "away", "13")),
        ("statsbomb_event.json statsbomb_lineup.json", 4061, (0.098, "away", "23")),
        ("statsperform_event_ma3.json statsperform_event_ma1.json", 1643, (0.03, "home", "19")),
        ("statsperform_event_ma3.xml statsperform_event_ma1.xml", 1643, (0.03, "home", "19")),
        ("wyscout_events_v2.json", 1835, (2.643377, "home", None)),
        ("wyscout_events_v3.json", 1896, (3.0, "away", "9")),
    ],
)
def test_each_providers_file_is_recognised(names, rows, expected):
    path, *meta = (FILES / name for name in names.split())
    events = read_events(path, meta)
    assert events.table.height == rows
    assert first_pass(events) == expected


def test_a_kloppy_dataset_and_a_packed_file_give_what_the_file_gives(tmp_path):
    from kloppy import sportec

    path, meta = FILES / "sportec_events.xml", FILES / "sportec_meta.xml"
    packed = tmp_path / "events.gz"
    packed.write_bytes(gzip.compress(path.read_bytes()))
    expected = read_events(path, [meta]).table
    assert {"throw_in", "header", "shot", "card"} < set(expected["action"])
    assert read_events(sportec.load_event(path, meta, coordinates="sportec")).table.equals(expected)
    assert read_events(packed, [meta]).table.equals(expected)


def test_a_missing_second_file_is_named():
    with pytest.raises(Refusal, match=r"Opta.s F7 match sheet\. Name it with --events-meta"):
        read_events(FILES / "opta_f24.xml", [FILES / "sportec_meta.xml"])


def test_line_ups_in_place_of_events_are_refused():
    with pytest.raises(Refusal, match="no event file"):
        read_events(FILES / "statsbomb_lineup.json")


def test_a_file_that_is_cut_off_is_refused(tmp_path):
    path = tmp_path / "events.json"
    path.write_bytes((FILES / "wyscout_events_v2.json").read_bytes()[:5000])
    with pytest.raises(Refusal, match="Wyscout event data, but is cut off"):
        read_events(path)


def test_the_providers_time_is_taken_where_a_table_has_one(tmp_path):
    path = tmp_path / "events.csv"
    path.write_text("period,time,team,player,provider_time\n1,4,home,7,5.5\n1,6,home,8,\n")
    assert read_events(path).facts["time"].to_list() == [5.5, 6]


@pytest.mark.parametrize(("rows", "cause"), [(0, "no events"), (MOST_EVENTS + 1, "one match")])
def test_too_few_or_too_many_events_are_refused(rows, cause):
    table = pl.DataFrame({"time": np.arange(rows)}).with_columns(period=1, team=1, player=1)
    with pytest.raises(Refusal, match=cause):
        read_events(table)


def test_the_column_of_actions_keeps_its_own_name():
    row = {"period": [1], "time": 2.0, "team": "home", "player": "7", "Type": " pass"}
    events = read_events(pl.DataFrame(row))
    assert (events.table.columns, events.facts["action"][0]) == (list(row), "pass")
