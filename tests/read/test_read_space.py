import numpy as np
import polars as pl
import pytest
from read.reading_helpers import assert_same, refused, tracking, where

from playstate.core.game import Pitch
from playstate.read import read_match

X, Y, TIME = pl.col("x"), pl.col("y"), pl.col("time")
WRITTEN_AS = {
    "centimetres": {"x": X * 100, "y": Y * 100, "z": pl.col("z") * 100},
    "centimetres-from-corner": {"x": (X + 52.5) * 100, "y": (Y + 34) * 100},
    "metres-from-corner": {"x": X + 52.5, "y": Y + 34},
    "0-1": {"x": X / 105 + 0.5, "y": Y / 68 + 0.5},
    "0-100": {"x": X / 1.05 + 50, "y": Y / 0.68 + 50},
}


@pytest.fixture(scope="module")
def real(shared_data):
    table = pl.read_parquet(shared_data / "bundesliga" / "tracking.parquet")
    return table.filter((TIME * 12.5).round() % 4 == 0)


@pytest.mark.parametrize("units", WRITTEN_AS)
def test_units_are_recognised(units):
    table = tracking(seconds=8, per_team=40)
    found = read_match(table.with_columns(**WRITTEN_AS[units]))
    assert_same(found, read_match(table), quality=False)


@pytest.mark.parametrize("units", WRITTEN_AS)
def test_units_are_recognised_in_a_real_match(real, units):
    found = read_match(real.with_columns(**WRITTEN_AS[units]))
    assert_same(found, read_match(real), quality=False)


def test_positions_that_fit_two_units_need_the_option():
    table = tracking().with_columns(X * 0.8)
    written = table.with_columns(**WRITTEN_AS["metres-from-corner"])
    with refused("fit both.*--units"):
        read_match(written)
    assert_same(read_match(written, units="meters-from-corner"), read_match(table), atol=1e-4)
    with refused("'furlongs'.*--units"):
        read_match(written, units="furlongs")


def test_degrees_and_other_scales_are_refused():
    with refused("latitude"):
        read_match(tracking().with_columns(X / 70_000 + 6.87, Y / 111_000 + 50.93))
    with refused("far off the pitch"):
        read_match(tracking().with_columns(X * 1000, Y * 1000))


@pytest.mark.parametrize("marker", [(0, 0, -10), (0, 0, 0), (0, 0, None), (None, None, None)])
def test_a_marker_is_a_missing_ball(marker):
    lost = (pl.col("team") == "ball") & TIME.is_between(1, 2)
    marked = tracking().with_columns(where(lost, **dict(zip("xyz", marker, strict=True))))
    assert_same(read_match(marked), read_match(tracking().filter(~lost)))


def test_a_ball_on_the_centre_spot_is_no_marker():
    rolled = pl.when(pl.col("team") == "ball").then((TIME - 2).clip(0) * 5).otherwise(X)
    table = tracking().with_columns(where(pl.col("team") == "ball", y=0.0)).with_columns(x=rolled)
    assert np.isfinite(read_match(table).periods[0].ball).all()


def test_a_player_parked_at_zero_is_missing():
    parked = (pl.col("player") == "1") & (TIME < 2)
    match = read_match(tracking().with_columns(where(parked, x=0.0, y=0.0)))
    assert_same(match, read_match(tracking().filter(~parked)), quality=False)
    assert match.quality["dropped"] == {"missing_markers": 20}


@pytest.mark.parametrize("given", ["100x64.5", "100 × 64,5 m", (100, 64.5), Pitch(100, 64.5)])
def test_a_given_pitch(given):
    assert read_match(tracking(), pitch=given).pitch == Pitch(100, 64.5)


@pytest.mark.parametrize("given", ["big", "105", "68x105", "10500x6800", "nanxnan"])
def test_a_wrong_pitch(given):
    with refused("--pitch"):
        read_match(tracking(), pitch=given)


@pytest.mark.parametrize("seconds", [10, 60, 300, 1200])
def test_no_excerpt_of_a_standard_pitch_is_misjudged(real, seconds):
    for start in range(0, 1201 - seconds, max(seconds, 150)):
        excerpt = real.filter(TIME.is_between(start, start + seconds))
        no_keeper = excerpt.filter(pl.col("team") == "away", pl.col("player") != "27")
        assert read_match(excerpt).pitch == read_match(no_keeper).pitch == Pitch()


@pytest.mark.parametrize("size", [(70, 45), (90, 55), (96, 60), (100, 64), (105, 64), (110, 75)])
def test_another_pitch_is_estimated_whichever_way_round(real, size):
    table = real.with_columns(X * size[0] / 105, Y * size[1] / 68)
    match = read_match(table)
    assert (match.pitch.length, match.pitch.width) == pytest.approx(size, abs=1.5)
    assert "estimated" in match.quality["notes"][0]
    assert read_match(table.with_columns(-X, -Y)).pitch == match.pitch


def test_another_pitch_is_refused_where_too_little_is_seen(real):
    with refused("does not seem to be 105 × 68.*--pitch"):
        read_match(real.filter(TIME < 240).with_columns(X * 0.6, Y * 0.6))


def test_a_match_with_x_across_the_pitch_is_turned(real):
    assert_same(read_match(real.with_columns(x=Y, y=X)), read_match(real), quality=False)


def test_the_bench_does_not_widen_the_pitch(real):
    bench = real.filter(team="home", player="2").with_columns(player=pl.lit("99"), y=-41.0)
    assert read_match(pl.concat([real, bench])).pitch == Pitch()


def test_play_that_seldom_nears_the_touchlines_does_not_narrow_the_pitch(shared_data):
    game = pl.scan_parquet(shared_data / "rendered" / "train" / "game-21" / "tracking.parquet")
    game = game.select("period", "time", "team", "player", "x", "y")
    assert read_match(game.filter((TIME * 25).round() % 10 == 0)).pitch == Pitch()


def test_players_who_stay_put_show_no_pitch():
    table = tracking(seconds=900, rate=3, per_team=11).with_columns(X / 2, Y / 2)
    assert read_match(table).pitch == Pitch()


@pytest.mark.parametrize("start", [0, 300, 600])
def test_throw_ins_show_a_narrow_pitch_in_ten_minutes(real, start):
    table = real.filter(TIME.is_between(start, start + 600))
    match = read_match(table.with_columns(X * 100 / 105, Y * 64 / 68))
    assert (match.pitch.length, match.pitch.width) == pytest.approx((100, 64), abs=2)


@pytest.mark.parametrize("part", [pl.col("team") == "home", TIME < 300])
def test_a_narrow_pitch_is_refused_where_only_throw_ins_show_it(real, part):
    read_match(real.filter(part, TIME < 900))
    with refused("does not seem to be 105 × 68.*--pitch"):
        read_match(real.filter(part, TIME < 900).with_columns(X * 100 / 105, Y * 64 / 68))


def test_pixels_are_not_taken_for_centimetres():
    pixels = tracking().with_columns((X + 52.5) * 10, (Y + 34) * 10)
    with refused("like pixels.*--columns"):
        read_match(pixels)


@pytest.mark.parametrize(("unit", "metres"), [("mm", 0.001), ("yd", 0.9144), ("ft", 0.3048)])
def test_a_length_in_the_header_is_converted(unit, metres):
    table = tracking().with_columns(X / metres, Y / metres)
    found = read_match(table.rename({"x": f"x ({unit})", "y": f"y_{unit}"}))
    assert_same(found, read_match(tracking()), atol=1e-4)
