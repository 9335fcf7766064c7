import numpy as np
import polars as pl
import pytest
from read.reading_helpers import assert_same, tracking, with_rows

from playstate.read import read_match

TIME = pl.col("time")


@pytest.mark.parametrize("rate", [3, 3.57, 25, 29.97, 50])
def test_the_rate_comes_from_the_timestamps(rate):
    table = tracking(rate=rate)
    match = read_match(table)
    assert 1 / match.periods[0].frame_s == pytest.approx(rate, rel=1e-4)
    np.testing.assert_array_equal(match.periods[0].time, table["time"].unique())


def test_uneven_timestamps_stay():
    table = tracking(rate=25).with_columns(time=(TIME + 0.008 * (TIME * 99).sin()).round(4))
    np.testing.assert_array_equal(read_match(table).periods[0].time, table["time"].unique())


def test_only_a_nominal_start_is_taken_off():
    table = tracking(periods=(1, 2, 3)).with_columns(TIME + 400)
    start = pl.col("period").replace_strict({1: 0, 2: 2700, 3: 5400})
    match = read_match(table.with_columns(TIME + start))
    assert_same(match, read_match(table))
    assert [period.time[0] for period in match.periods] == [400] * 3


def test_strays_are_dropped_and_counted():
    table = tracking(seconds=60)
    times = [(1, time, "home", "1", 1, 1) for time in (1e12, -1e9, 5000, np.inf, None)]
    places = [(1, 60, "home", "1", 1e30, 1), (1, 60, "home", "2", 1, -400)]
    match = read_match(with_rows(table, *times, (7, 1, "home", "1", 1, 1), *places))
    assert_same(match, read_match(table), quality=False)
    assert match.quality["dropped"] == {"stray_timestamps": 6, "stray_positions": 2}


def test_a_long_gap_is_no_stray():
    table = tracking(seconds=20).with_columns(TIME + 600 * (TIME >= 10))
    assert len(read_match(table).periods[0].time) == 100


def test_players_on_their_own_timestamps_share_one_clock():
    offset = pl.struct("team", "player").rank("dense") * 0.0131
    table = tracking(rate=10).with_columns(TIME + offset).with_columns(x=2 * TIME - 20)
    (period,) = read_match(table).periods
    np.testing.assert_allclose(period.time, np.arange(1, 40) / 10)
    expected = np.broadcast_to(2 * period.time[:, None] - 20, (39, 6))
    np.testing.assert_allclose(period.positions[..., 0], expected, atol=1e-4)
    np.testing.assert_allclose(period.ball[:, 0], expected[:, 0], atol=1e-4)


def test_a_faster_ball_leaves_the_players_frames_alone():
    players, ball = tracking(rate=25, ball=False), tracking(rate=50).filter(team="ball")
    assert_same(read_match(pl.concat([players, ball])), read_match(tracking(rate=25)))


def test_live_frames_only_is_noticed():
    table = tracking(seconds=150, rate=3, per_team=11)
    live = table.filter(TIME % 40 < 28)
    assert read_match(live).quality["live_frames_only"]
    ball_goes_on = table.filter((TIME % 40 < 28) | (pl.col("team") == "ball"))
    broadcast = live.filter(pl.col("player").str.len_chars() == 1)
    one_gap = table.filter(~TIME.is_between(30, 90))
    assert not any(
        read_match(t).quality["live_frames_only"] for t in (table, broadcast, one_gap, ball_goes_on)
    )


def test_real_dropouts_are_told_from_real_stoppages_that_were_cut_out(shared_data):
    table = pl.read_parquet(shared_data / "bundesliga" / "tracking.parquet")
    stoppages = pl.read_csv(shared_data / "bundesliga" / "stoppages.csv")["start", "end"]
    is_dead = pl.any_horizontal(TIME.is_between(*span) for span in stoppages.rows())
    assert read_match(table.filter(~is_dead)).quality["live_frames_only"]
    for cycle_s, kept_s in (120, 100), (60, 50), (60, 20):
        assert not read_match(table.filter(TIME % cycle_s < kept_s)).quality["live_frames_only"]
