"""Positions are checked against football itself. The play is the demo's, at 5 Hz."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from damage import Tracks, real
from read.reading_helpers import assert_same, refused
from read.vest_files import as_fixes, corners, on_the_globe, stamp

from playstate.core.game import Pitch
from playstate.demo import EXCERPT
from playstate.folder.tracking import tracking_parquet
from playstate.read import read_match

X, Y, TIME, PLAYER = pl.col("x"), pl.col("y"), pl.col("time"), pl.col("player")
PLAY = real().where(slice(None, None, 5))
TABLE = PLAY.table()
CLEAN = read_match(TABLE)
KICK_OFF_S = 520.6
# From the kick-off after the goal, as if that began the match; then the play before it.
ORDER = np.argsort(PLAY.time < KICK_OFF_S, kind="stable")
HALF = Tracks(np.arange(len(ORDER)) / 5, PLAY.xy[ORDER], PLAY.who)


@pytest.mark.parametrize(
    "written",
    [
        {"x": Y, "y": X},
        {"x": Y + 34, "y": X + 52.5},
        {"x": Y * 100, "y": X * 100},
        {"x": Y / 0.68 + 50, "y": X / 1.05 + 50},
    ],
)
@pytest.mark.parametrize("teams", [["home", "away"], ["away"]])
def test_swapped_axes_are_put_right(written, teams):
    table = TABLE.filter(pl.col("team").is_in(teams))
    found = read_match(table.with_columns(**written))
    assert_same(found, read_match(table), atol=1e-3, quality=False)
    assert "x and y were exchanged" in found.quality["notes"][0]


@pytest.mark.parametrize("seconds", [25, 110])
def test_no_excerpt_is_taken_for_swapped_or_shifted_or_trimmed(seconds):
    for start in range(398, 646 - seconds, 20):
        table = TABLE.filter(TIME.is_between(start, start + seconds))
        for part in (table, table.filter(team="home"), table.filter(PLAYER != "27", team="away")):
            assert read_match(part).quality["notes"] == []


@pytest.mark.parametrize("corner", [0, 1])
def test_yards_are_asked_about(corner):
    yards = TABLE.with_columns((X + 52.5 * corner) / 0.9144, (Y + 34 * corner) / 0.9144)
    units = "yards-from-corner" if corner else "yards"
    for pitch in (None, "105x68"):
        with refused(f"may be yards.*--units {units},"):
            read_match(yards, pitch=pitch)
    assert_same(read_match(yards, units=units), CLEAN, atol=1e-3, quality=False)


@pytest.mark.parametrize("size", [(55, 37), (40, 20), (64, 45)])
def test_a_small_pitch_from_its_corner_is_asked_about(size):
    small = TABLE.with_columns(X * size[0] / 105, Y * size[1] / 68)
    written = small.with_columns(X + size[0] / 2, Y + size[1] / 2)
    with refused("--pitch"):
        read_match(written)
    assert_same(read_match(written, pitch=size), read_match(small, pitch=size), 1e-3, False)


@pytest.mark.parametrize("size", [(91, 55), (96, 60)])
def test_a_youth_pitch_from_its_corner_is_not_taken_for_a_full_one(size):
    written = TABLE.with_columns((X / 105 + 0.5) * size[0], (Y / 68 + 0.5) * size[1])
    with refused("reach one touchline.*--pitch"):
        read_match(written, units="metres-from-corner")


def from_vests(fixes):
    table = fixes.select("player", "latitude", "longitude", time=stamp())
    return read_match(table, corners=corners(), periods="15:00:12-15:04:20")


@pytest.mark.parametrize("errors", [{"7": 18}, {"7": -4}, {"2": 3600, "11": -37}])
def test_a_vest_whose_clock_is_out_is_put_right(errors):
    fixes = as_fixes(HALF.table().filter(team="home"))
    late = fixes.with_columns(pl.col("clock") + PLAYER.replace_strict(errors, default=0))
    found, expected = from_vests(late), from_vests(fixes)
    assert expected.quality["notes"] == []
    for player, error in errors.items():
        assert any(f"clock of {player} was {abs(error)} s" in n for n in found.quality["notes"])
    assert_same(found, expected, atol=1e-3, quality=False)


@pytest.mark.parametrize("error", [18, 3600])
def test_a_squad_on_two_clocks_is_refused(error):
    fixes = as_fixes(HALF.table().filter(PLAYER != "20", team="home"))
    is_late = PLAYER.is_in(["2", "6", "11", "24", "28"])
    with refused("clocks differ by about"):
        from_vests(fixes.with_columns(pl.col("clock") + error * is_late))


@pytest.mark.parametrize("columns", [["latitude", "longitude"], ["latitude"]])
def test_four_decimals_of_a_degree_are_refused(columns):
    fixes = as_fixes(HALF.table().filter(team="home"))
    with refused("only four decimals"):
        from_vests(fixes.with_columns(pl.col(columns).round(4)))


@pytest.mark.parametrize("shift", [(6, 0), (-5, 0), (0, 6), (-6, -7)])
def test_shifted_corners_are_put_right(shift):
    fixes = as_fixes(HALF.table().with_columns(player=pl.col("team") + PLAYER))
    fixes = fixes.with_columns(team=PLAYER.str.head(4))
    table = fixes.select("team", "player", "latitude", "longitude", time=stamp())
    shifted = corners(centre=[degrees[0] for degrees in on_the_globe(*np.c_[shift].T)])
    found, expected = (
        read_match(table, corners=flags, periods="15:00:12-15:04:20")
        for flags in (shifted, corners())
    )
    assert expected.quality["notes"] == []
    assert_same(found, expected, atol=1, quality=False)


def idling(seconds, begins, x, y, radius_m):
    """Everyone goes round and round their own spot."""
    time = np.arange(seconds * 5) / 5
    turn = time[:, None] / 4 + np.arange(22)
    xy = np.stack([x + radius_m * np.cos(turn), y + radius_m * np.sin(turn)], axis=-1)
    return Tracks((time + begins).round(1), xy, PLAY.who)


def warm_up(begins, seconds=240):
    return idling(seconds, begins, np.repeat([-25, 25], 11), np.tile(np.arange(-15, 18, 3), 2), 12)


def shoot_out(begins):
    return idling(200, begins, 0, np.linspace(-8, 8, 22), 0.3)


@pytest.mark.parametrize(("period", "start"), [(1, 0), (2, 0), (2, 2700)])
def test_time_before_the_period_began_is_left_out_with_its_ball(period, start):
    half = HALF.table(period)
    long = pl.concat(half.with_columns(TIME + 249 * n) for n in range(4 if start else 1))
    early = warm_up(-600, 600).table(period)
    ball = early.filter(team="home", player="2").with_columns(team=pl.lit("ball"))
    found = read_match(pl.concat([early, ball, long]).with_columns(TIME + start))
    assert_same(found, read_match(long), quality=False)
    assert found.quality["dropped"]["not_match_time"] == len(early)


@pytest.mark.parametrize("teams", [["home", "away"], ["away"]])
def test_a_warm_up_on_the_periods_own_clock_ends_at_the_kick_off(teams):
    table = pl.concat([warm_up(0).table(), HALF.table().with_columns(TIME + 240)])
    table = table.filter(pl.col("team").is_in(teams))
    assert read_match(table).periods[0].time[[0, -1]] == pytest.approx([240, 488], abs=2)
    with refused("kicks off at 24. s.*roster"):
        read_match(table, roster=pl.DataFrame({"team": ["away"], "player": ["7"], "off": ["3"]}))


def test_a_team_that_is_pinned_back_is_not_warming_up(shared_data):
    table = pl.read_parquet(shared_data / "bundesliga" / "tracking.parquet")
    found = read_match(table.filter(TIME.is_between(780, 1046), team="away"))
    assert found.periods[0].time[0] == pytest.approx(780, abs=0.1)


@pytest.mark.parametrize("after", [shoot_out(646.2), warm_up(646.2)])
def test_what_follows_the_final_whistle_is_left_out(after):
    found = read_match(pl.concat([TABLE, after.table()]))
    assert found.periods[0].time[-1] == pytest.approx(646, abs=1.5)


@pytest.mark.parametrize(("period", "players"), [(5, 22), (3, 22), (5, 3)])
def test_a_shoot_out_is_no_period(period, players):
    kicks = shoot_out(0).where(columns=slice(players)).table(period)
    found = read_match(pl.concat([TABLE, kicks]))
    assert_same(found, CLEAN, quality=False)
    assert found.quality["dropped"]["not_match_time"] == len(kicks)


def test_a_fifth_period_of_football_stays():
    assert len(read_match(pl.concat([TABLE, PLAY.table(5)])).periods) == 2


@pytest.mark.parametrize("corner", [0, 1])
def test_substitutes_on_the_touchline_are_not_playing(corner):
    bench = idling(248, 398, np.linspace(-20, 20, 22), -36, 1.5).where(columns=slice(7, 15))
    bench = bench.table().with_columns(player="1" + PLAYER.str.zfill(2))
    table = pl.concat([TABLE, bench]).with_columns(X + 52.5 * corner, Y + 34 * corner)
    found = read_match(table)
    assert_same(found, CLEAN, atol=1e-3, quality=False)
    assert found.quality["dropped"]["substitutes"] == len(bench)


def test_a_substitute_who_warms_up_behind_the_goal_is_not_playing():
    xy = np.stack([np.full(len(PLAY.time), 57), 15 * np.sin(PLAY.time / 5)], axis=-1)
    jogger = Tracks(PLAY.time, xy[:, None], (("home", "99"),)).table()
    assert_same(read_match(pl.concat([TABLE, jogger])), CLEAN, quality=False)


@pytest.mark.parametrize("teams", [["home", "away"], ["home"]])
def test_two_halves_as_one_period_are_refused(teams):
    second = HALF.table().with_columns(-X, -Y, TIME + 249)
    with refused("change ends within period 1"):
        read_match(pl.concat([HALF.table(), second]).filter(pl.col("team").is_in(teams)))


def test_playstates_own_tracking_is_read_as_it_stands(tmp_path):
    tracks = [warm_up(-240), HALF]
    time, xy = (np.concatenate([getattr(t, name) for t in tracks]) for name in ("time", "xy"))
    period = replace(CLEAN.periods[0], time=time, positions=xy[..., ::-1].astype(np.float32))
    own = replace(CLEAN, periods=(period,), pitch=Pitch(100, 64))
    (tmp_path / "own.parquet").write_bytes(tracking_parquet(own))
    assert_same(read_match(tmp_path / "own.parquet"), own, quality=False)


WITH_BALL = pl.read_parquet(EXCERPT).filter(TIME < 460)


@pytest.mark.parametrize(("team", "player"), [("-1", "-1"), ("3", "0"), (None, None), ("B", "1")])
@pytest.mark.parametrize("teams", [["home", "away", "ball"], ["home", "ball"]])
def test_the_ball_is_known_by_how_it_moves(team, player, teams):
    table = WITH_BALL.filter(pl.col("team").is_in(teams))
    names = pl.col("team").replace({"ball": team}), PLAYER.replace({"ball": player})
    assert_same(read_match(table.with_columns(names)), read_match(table), quality=False)


def test_others_in_no_team_are_left_out_and_counted():
    one = TABLE.filter(team="home", player="6")
    others = [one.with_columns(team=pl.lit(team)) for team in ("-1", "referee")]
    found = read_match(pl.concat([TABLE, *others]))
    assert_same(found, CLEAN, quality=False)
    assert found.quality["dropped"].items() >= {("no_team", len(one)), ("not_players", len(one))}
