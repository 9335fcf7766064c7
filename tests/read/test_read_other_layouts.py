"""Wide tables, other names for the columns, and the direction of play."""

import os

import polars as pl
import pytest
from kloppy import tracab
from read.reading_helpers import KLOPPY_FILES, assert_same, refused, saved, tracking

from playstate.motion import find_motion
from playstate.read import read_match
from playstate.read.labels import read_actions, read_stoppages

LONG = tracking(periods=(1, 2))
TIME, PERIOD = pl.col("time"), pl.col("period")


def wide(heading, ball="ball_{axis}", table=LONG):
    rows = table.select("period", "time").unique(maintain_order=True)
    for (team, id), own in table.group_by("team", "player", maintain_order=True):
        for axis in "xyz" if team == "ball" else "xy":
            names = {"team": team, "t": team[0].upper(), "id": id, "axis": axis}
            name = (ball if team == "ball" else heading).format(AXIS=axis.upper(), **names)
            rows = rows.with_columns(own[axis].alias(name))
    return rows


@pytest.mark.parametrize(
    ("heading", "ball"),
    [
        ("{team}_{id}_{axis}", "ball_{axis}"),
        ("{team} {id} {AXIS} (m)", "Ball {AXIS} (m)"),
        ("{axis}_{team}_{id}", "{axis}_ball"),
        ("{t}{id}{axis}", "ball{AXIS}"),
        ("{team}_player_{id}.{axis}", "ball.{axis}"),
    ],
)
def test_wide_tables(heading, ball, tmp_path):
    others = dict.fromkeys(("home_1_vx", "home_1_speed", "home_1_vel_x", "ref_1_x", "ref_1_y"), 1.0)
    table = wide(heading, ball).with_columns(**others)
    text = "Our match\n" + table.reverse().write_csv(separator=";", decimal_comma=True)
    for source in (table, table.to_pandas(), saved(tmp_path, "a.csv", text)):
        assert_same(read_match(source), read_match(LONG))


def test_a_wide_table_with_clubs_names_or_none():
    clubs = LONG.with_columns(pl.col("team").replace(["home", "away"], ["FC Köln", "Bayern"]))
    assert_same(read_match(wide("{team}_{id}_{axis}", table=clubs)), read_match(clubs))
    alone = LONG.filter(pl.col("team") != "away")
    for heading in ("{id}_{axis}", "Player{id}_{AXIS}", "{axis}{id}"):
        assert_same(read_match(wide(heading, table=alone)), read_match(alone))
    with refused("home_1 has only one of the columns"):
        read_match(wide("{team}_{id}_{axis}").drop("home_1_y"))


def test_kloppys_own_table_takes_its_teams_from_the_roster(tmp_path):
    files = KLOPPY_FILES / "tracab_meta.xml", KLOPPY_FILES / "tracab_raw.dat"
    dataset = tracab.load(*files, coordinates="secondspectrum")
    sheet = [
        (team.ground.value, p.player_id) for team in dataset.metadata.teams for p in team.players
    ]
    roster = pl.DataFrame(sheet, ["team", "player"], orient="row")
    expected = read_match(dataset)
    for source in (dataset.to_df(), saved(tmp_path, "a.csv", dataset.to_df().to_csv())):
        with refused("22 players.*--roster"):
            read_match(source)
        found = read_match(source, roster=roster)
        assert [p.id for p in found.players] == [p.provider_id for p in expected.players]
        assert found.periods[1].time == pytest.approx(expected.periods[1].time)
        assert found.periods[0].positions == pytest.approx(
            expected.periods[0].positions, nan_ok=True
        )


@pytest.mark.parametrize(
    "names",
    [
        "period_id timestamp team_id player_id pos_x pos_y pos_z",
        "Half gameClock Side jerseyNumber positionX positionY positionZ",
        "period time_s team shirt x_m y_m z_m",
    ],
)
def test_common_names(names, tmp_path):
    table = LONG.rename(dict(zip(LONG.columns, names.split(), strict=True))).with_columns(id=7)
    assert_same(read_match(saved(tmp_path, "a.csv", table.write_csv())), read_match(LONG))


def test_our_own_names_come_first():
    assert_same(read_match(LONG.with_columns(timestamp=0, player_id=1, half=9)), read_match(LONG))


@pytest.mark.parametrize("periods", [("1st Half", "2nd Half"), ("H1", "H2"), ("First", "Second")])
def test_periods_in_words(periods):
    table = LONG.with_columns(PERIOD.replace_strict([1, 2], periods))
    assert_same(read_match(table), read_match(LONG))


def test_milliseconds_named_in_the_header():
    table = LONG.with_columns((TIME * 1000).round()).rename({"time": "Time (ms)"})
    assert_same(read_match(table), read_match(LONG))


def test_any_other_names(tmp_path):
    table = LONG.rename({"time": "Zeit, gesamt", "x": "y", "y": "x", "team": "Mannschaft"})
    path = saved(tmp_path, "a.csv", "Spiel\n" + table.write_csv())
    with refused("no column 'time', 'team'.*--columns time=NAME"):
        read_match(path)
    as_text = "time=Zeit, gesamt,team=mannschaft, x=y; y=x"
    as_mapping = {"time": "Zeit, gesamt", "team": "Mannschaft", "x": "y", "y": "x"}
    for columns in (as_text, as_mapping):
        assert_same(read_match(path, columns=columns), read_match(LONG))
    for columns, cause in (
        ("time=Uhr", "no column 'Uhr'"),
        ("Uhr=time", "'uhr' is no"),
        ("x", "list"),
    ):
        with refused(cause):
            read_match(path, columns=columns)


@pytest.mark.parametrize("first_frames", [(0, 0), (1, 70_001), (1_848_508, 1_942_114)])
def test_frame_numbers_that_run_on(first_frames):
    frame = (TIME * 5).round() + PERIOD.replace_strict([1, 2], first_frames)
    table = LONG.with_columns(Frame=frame.cast(pl.Int64)).drop("time")
    with refused("--columns time=Frame/25"):
        read_match(table)
    assert_same(read_match(table, columns="time=Frame/5"), read_match(LONG))


def test_labels_have_common_names_too():
    actions = {"period_id": [1], "time_seconds": 2.5, "team_id": "home", "player_id": 7}
    found = read_actions(pl.DataFrame(actions | {"type_name": "pass"}))
    assert found.select("time", "player", "action").row(0) == (2.5, "7", "pass")
    stoppages = read_stoppages(pl.DataFrame({"Half": [2], "From": "1:05", "To": "1:30"}))
    assert stoppages.row(0)[:3] == (2, 65, 90)


@pytest.mark.parametrize(
    ("given", "direction"),
    [
        (None, {}),
        ("right", {1: 1, 2: -1}),
        ("Left", {1: -1, 2: 1}),
        ("right,right", {1: 1, 2: 1}),
        (["+x", "-x", "-x"], {1: 1, 2: -1, 3: -1, 4: 1}),
    ],
)
def test_the_direction_of_play_can_be_set(given, direction):
    match = read_match(LONG, direction=given)
    assert match.direction == direction
    for motion in find_motion(match) if direction else ():
        assert motion.attack[[0, -1]].tolist() == [
            direction[motion.period],
            -direction[motion.period],
        ]


def test_a_direction_that_is_none_is_refused():
    with refused("--direction: 'up'"):
        read_match(LONG, direction="up")


def test_a_ball_in_columns_beside_each_player(tmp_path):
    ball = LONG.filter(team="ball").select("period", "time", ball_x="x", ball_y="y", ball_z="z")
    table = LONG.filter(pl.col("team") != "ball").drop("z").join(ball, on=["period", "time"])
    assert_same(read_match(table), read_match(LONG))
    assert_same(read_match(saved(tmp_path, "a.csv", table.write_csv())), read_match(LONG))


def test_football_is_the_ball_only_beside_two_teams():
    table = LONG.with_columns(pl.col("team", "player").replace({"ball": "football"}))
    assert_same(read_match(table), read_match(LONG))
    squad = LONG.filter(team="home").with_columns(team=pl.lit("Football"))
    assert read_match(squad, units="metres").teams == ("Football",)


@pytest.mark.parametrize("name", [b"k\xf6ln.parquet", b"round[1]*.parquet"])
def test_a_parquet_file_may_have_any_name(name, tmp_path):
    LONG.write_parquet(tmp_path / "a.parquet")
    try:
        path = (tmp_path / "a.parquet").rename(tmp_path / os.fsdecode(name))
    except OSError:
        pytest.skip("this file system allows no such name")
    assert_same(read_match(path), read_match(LONG))
