import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.reading_helpers import assert_same, refused, saved, tracking, where, with_rows

from playstate.read import read_match

IS_BALL = pl.col("team") == "ball"


def test_rows_become_frames_by_players():
    rows = [
        (1, 0.2, "away", "10", 5.0, 6.0),
        (1, 0.0, "away", "9", 3.0, 4.0),
        (1, 0.0, "home", "7", -20.0, 2.0),
        (1, 0.2, "ball", None, 1.0, 1.5),
        (1, 0.2, "Referee", "1", 9.0, 9.0),
        (1, 0.2, "unknown", "4", 9.0, 9.0),
        (1, 0.2, None, None, 9.0, 9.0),
    ]
    match = read_match(with_rows(tracking().clear(), *rows))
    assert [(p.team, p.id) for p in match.players] == [("home", "7"), ("away", "9"), ("away", "10")]
    (period,) = match.periods
    gap = [np.nan, np.nan]
    np.testing.assert_array_equal(period.time, [0, 0.2])
    np.testing.assert_array_equal(period.positions, [[[-20, 2], [3, 4], gap], [gap, gap, [5, 6]]])
    np.testing.assert_array_equal(period.ball, [[np.nan] * 3, [1, 1.5, np.nan]])


def test_files_and_tables_in_memory_agree(tmp_path):
    table = tracking(periods=(1, 2))
    table.write_csv(tmp_path / "a.csv")
    table.write_parquet(tmp_path / "[a].anything")
    mixed = table.to_pandas().astype({"player": object})
    mixed["player"] = [int(id) if id.isdigit() else id for id in mixed["player"]]
    indexed = table.to_pandas().set_index(["period", "time"])
    narrow = table.cast({"time": pl.Float32, "team": pl.Categorical, "period": pl.Float64})
    timed = table.with_columns(time=pl.duration(milliseconds=(pl.col("time") * 1000).round()))
    for source in (*tmp_path.iterdir(), table.lazy(), mixed, indexed, narrow, timed):
        assert_same(read_match(source), read_match(table))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.floats(0, 0.5))
def test_order_and_repeats_of_rows_do_not_matter(seed, share):
    table = tracking(periods=(1, 2)).sample(fraction=0.9, seed=seed)
    table = table.with_columns(where(pl.col("player") == "2", player=None))
    jumbled = pl.concat([table, table.sample(fraction=share, seed=seed)])
    assert_same(read_match(jumbled.sample(fraction=1, shuffle=True, seed=seed)), read_match(table))


@pytest.mark.parametrize(
    ("names", "teams"),
    [
        (("Köln", "Bayern"), ("Bayern", "Köln")),
        (("HOME", "Ajax"), ("home", "Ajax")),
        (("Us", "Other"), ("Other", "Us")),
        (("Zwolle", "Away"), ("Zwolle", "away")),
    ],
)
def test_team_names(names, teams):
    table = tracking().with_columns(pl.col("team").replace(["home", "away"], names))
    assert read_match(table).teams == read_match(table.reverse()).teams == teams


def test_one_team_alone():
    assert read_match(tracking().filter(team="away")).teams == ("away",)


def test_ids_stay_the_right_text(tmp_path):
    table = tracking().with_columns(pl.col("player").replace(["1", "2", "3"], ["07", "7.0", "NA"]))
    match = read_match(saved(tmp_path, "a.csv", table.write_csv()))
    assert [player.id for player in match.players[:3]] == ["07", "7", "NA"]
    floats = tracking().with_columns(pl.col("player").cast(pl.Float64, strict=False))
    assert_same(read_match(floats), read_match(tracking()))


def test_without_the_ball_is_exactly_a_file_without_ball_rows():
    table = tracking(seconds=8).filter(IS_BALL | ~pl.col("time").is_between(2, 3))
    table = with_rows(table, (1, 9e4, "ball", "", 1, 1), (2, 1, "ball", "", 1, 1))
    assert_same(read_match(table, use_ball=False), read_match(table.filter(~IS_BALL)))
    match = read_match(table)
    assert len(match.periods[0].time) == 40
    assert np.isnan(match.periods[0].positions[10:16]).all()
    assert match.quality["dropped"] == {"stray_ball_positions": 1}


def test_boxes():
    box = {"box_x": 10.0, "box_y": 20.0, "box_w": 3.0, "box_h": 8.0}
    on_screen = (pl.col("team") == "away") & (pl.col("time") == 0.2)
    table = tracking().with_columns(**{k: pl.when(on_screen).then(v) for k, v in box.items()})
    boxes = read_match(table).periods[0].boxes
    np.testing.assert_array_equal(boxes[1, 3:], [[10, 20, 3, 8]] * 3)
    assert np.isfinite(boxes).sum() == 12


def test_a_few_conflicting_rows_are_dropped_and_many_are_refused():
    match = read_match(with_rows(tracking(), (1, 1.0, "home", "1", 5, 5)))
    assert np.isnan(match.periods[0].positions[5, 0]).all()
    assert match.quality["dropped"] == {"conflicting_positions": 1}
    with refused("player 1 of home is in two places"):
        read_match(tracking().with_columns(pl.col("player").replace("2", "1")))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.drop("y"), "no column 'y'"),
        (lambda t: t.clear(), "no rows"),
        (lambda t: t.filter(IS_BALL), "no players"),
        (lambda t: t.with_columns(x=None), "no players"),
        (lambda t: t.with_columns(where(pl.col("player") == "1", team="blue")), "3 teams"),
        (lambda t: t.with_columns(period=pl.col("period") - 1), "not 1 to 12"),
        (lambda t: t.with_columns(period=1.5), "not a whole number"),
        (lambda t: t.with_columns(time=pl.col("time") * 1000), "seconds since"),
        (lambda t: t.with_columns(time=pl.col("time") * 5), "frames a second"),
        (lambda t: t.with_columns(time=pl.col("time") + 1.7e9), "time of day"),
        (lambda t: t.with_columns(time=pl.date(2024, 1, 1)), "dates"),
        (lambda t: t.with_columns(player=pl.int_range(pl.len())), "200 players"),
        (lambda t: t.rename({"x": "Lat", "y": "Lon"}), "latitude and longitude"),
        (lambda t: t.select("period", "time", action="team"), "events"),
        (lambda t: t.select(price="x"), "format is unknown"),
        (lambda t: t.to_dicts(), "neither a file nor a table"),
    ],
)
def test_refusals(change, cause):
    with refused(cause):
        read_match(change(tracking(periods=(1, 2))))


def test_a_table_imports_nothing_heavy(tmp_path):
    tracking().write_parquet(tmp_path / "a.parquet")
    code = "import sys, playstate.read as r; r.read_match(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, tmp_path / "a.parquet"], text=True
    )
    assert not {"kloppy", "pandas", "scipy", "pyarrow"} & set(loaded.split())
