"""Vest files as a sports scientist keeps them, and the slips that would pass unseen."""

import polars as pl
import pytest
from read.reading_helpers import assert_same, refused, saved, tracking
from read.vest_files import as_fixes, corners, on_the_globe, stamp, whistles

from playstate.read import read_match

SQUAD = tracking(seconds=20, periods=(1, 2), per_team=5, ball=False).filter(team="home")
FIXES = as_fixes(SQUAD.with_columns(pl.col("x", "y") * 0.9))
GIVEN = {"corners": corners(), "periods": whistles(20)}


def units(folder, fixes=FIXES, write=pl.DataFrame.write_csv):
    folder.mkdir(exist_ok=True)
    for (player,), own in fixes.group_by("player"):
        text = write(own.select(stamp().alias("time"), "latitude", "longitude"))
        saved(folder, f"match_{player}_raw.csv", text)
    return folder


def one_table(fixes):
    return fixes.select("player", "latitude", "longitude", time=stamp())


@pytest.fixture(scope="module")
def clean():
    return read_match(one_table(FIXES), **GIVEN)


@pytest.fixture(scope="module")
def real(shared_data):
    table = pl.read_parquet(shared_data / "bundesliga" / "tracking.parquet")
    return table.filter((pl.col("time") * 12.5).round() % 4 == 0, team="home")


HEADINGS = {"time": "GPS Time", "latitude": "GPS Lat (deg)", "longitude": "GPS Long (deg)"}
HABITS = {
    "headings with spaces": lambda rows: rows.rename(HEADINGS).write_csv(),
    "an id that counts the rows": lambda rows: rows.with_row_index("ID").write_csv(),
    "dashes for no fix": lambda rows: rows.write_csv() + "17:00:00.0,----,----\n",
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_vendors_habit_changes_nothing(habit, clean, tmp_path):
    assert_same(read_match(units(tmp_path, write=HABITS[habit]), **GIVEN), clean)


def test_a_file_that_was_downloaded_twice_is_one_player(clean, tmp_path):
    saved(units(tmp_path), "match_2_raw (1).csv", (tmp_path / "match_2_raw.csv").read_bytes())
    match = read_match(tmp_path, **GIVEN)
    assert_same(match, clean, quality=False)
    assert "copies of other files: match_2_raw (1).csv" in match.quality["notes"][0]


def test_a_result_beside_the_vests_is_no_vest(clean, tmp_path):
    saved(tmp_path, "summary.json", "{}")
    saved(tmp_path, "stoppages.csv", "period,start,end,x,y\n1,2,5,0,34\n")
    SQUAD.write_parquet(tmp_path / "tracking.parquet")
    assert read_match(tmp_path).source == "tracking.parquet"
    assert_same(read_match(units(tmp_path), **GIVEN), clean)


def test_a_unit_on_another_clock_is_named():
    late = FIXES.with_columns(pl.col("clock") + 7200 * (pl.col("player") == "3"))
    notes = read_match(one_table(late), **GIVEN).quality["notes"]
    assert notes == ["Never on the pitch in the periods: 3."]


def test_corners_copied_from_a_map_need_no_header(clean, tmp_path):
    path = saved(tmp_path, "ground.txt", "".join(f"{a}, {b}\r\n" for a, b in corners()))
    assert_same(read_match(one_table(FIXES), **GIVEN | {"corners": path}), clean)


@pytest.mark.parametrize(
    "text",
    [
        "Start,End\n15:00:12,15:00:32\n16:03:00,16:03:20\n",
        "Period Name,Start Time,End Time\nSession,14:00,17:00\nWarm Up,14:20,14:50\n"
        "1st Half,15:00:12,15:00:32\nHalf-time,15:01,16:02\n2nd Half,16:03:00,16:03:20\n",
    ],
)
def test_periods_as_a_vendor_lists_them(text, clean, tmp_path):
    periods = saved(tmp_path, "a.csv", text)
    assert_same(read_match(one_table(FIXES), **GIVEN | {"periods": periods}), clean)


def test_one_teams_roster_needs_no_team():
    roster = pl.DataFrame({"No.": [4], "Name": ["Ana"], "Pos": ["GK"]})
    first = read_match(one_table(FIXES), roster=roster, **GIVEN).players[0]
    assert (first.team, first.id, first.name, first.role) == ("home", "4", "Ana", "goalkeeper")


def test_both_halves_as_one_period_are_refused(real):
    given = {"corners": corners(), "periods": "15:00:12-15:20:12"}
    assert len(read_match(one_table(as_fixes(real)), **given).players) == 11
    turned = real.with_columns(pl.col("x", "y") * (600.01 - pl.col("time")).sign())
    with refused("change ends within period 1"):
        read_match(one_table(as_fixes(turned)), **given)


def test_corners_that_lie_beside_the_play_are_put_right(real):
    def read(flags):
        return read_match(one_table(as_fixes(real)), corners=flags, periods="15:00:12-15:20:12")

    beside = corners(centre=[degrees[0] for degrees in on_the_globe([0], [10])])
    assert_same(read(beside), read(corners()), atol=0.8, quality=False)


def test_corners_that_are_askew_are_refused(real):
    with refused("running is well outside the lines.*--corners"):
        read_match(
            one_table(as_fixes(real)), corners=corners(bearing=110), periods="15:00:12-15:20:12"
        )
