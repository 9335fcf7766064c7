"""Which samples are real: repeats, held positions, a frozen feed, and a vest's own speed."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from damage import Tracks, jitter, real, slow_updates
from read.vest_files import as_fixes, corners, stamp, whistles

import playstate
from playstate.motion import find_motion
from playstate.read import read_match

MINUTE = real().where(slice(1500))
SECONDS = MINUTE.time - MINUTE.time[0]


def positions(tracks):
    return read_match(tracks.table(), units="metres").periods[0].positions


def one_runner(x, rate=10):
    xy = np.column_stack([x, np.full(len(x), 5.0)])[:, None]
    return Tracks(np.arange(len(x)) / rate, xy, (("home", "7"),))


@pytest.mark.parametrize("every", [2, 3, 25])
def test_repeated_frames_of_a_steady_run_are_put_where_they_belong(every):
    run = one_runner(np.linspace(-40, 40, 101))
    damaged = run.stale(np.r_[np.arange(100) % every == 1, False][:, None])
    np.testing.assert_allclose(positions(damaged), run.xy, atol=1e-3)


def test_updates_that_wait_for_the_next_row_are_not_held():
    tracks = MINUTE.where(slice(None, None, 4))
    found = positions(slow_updates(tracks, None, rate=1))[:-7]
    assert np.abs(found - tracks.xy[: len(found)]).mean() < 0.05


@pytest.mark.parametrize("rate", [0.7, 0.5, 0.2])
def test_updates_too_slow_to_show_running_are_unseen(rate):
    found = playstate.analyze(slow_updates(MINUTE, None, rate).table())
    assert found.players["distance_m"].is_null().all()
    assert found.players["m_per_minute"].is_null().all()
    assert found.summary["total"]["stopped_s"] == 0


def test_a_player_who_stands_and_then_runs_is_left_alone():
    run = one_runner(np.r_[np.arange(50), np.full(100, 50), np.arange(51, 100)] * 0.4 - 19.9)
    np.testing.assert_allclose(positions(run), run.xy, atol=1e-5)


def test_a_repeated_frame_is_mended_for_the_ball_too():
    frame = (pl.col("time") * 25).round()
    ball = MINUTE.where(columns=[4]).table().with_columns(team=pl.lit("ball"))
    table = pl.concat([MINUTE.table(), ball])
    again = table.filter(frame % 25 == 4).with_columns((pl.col("time") + 0.04).round(2))
    found = read_match(pl.concat([table.filter(frame % 25 != 5), again]))
    assert found.quality["dropped"]["repeated_positions"] > 1000
    np.testing.assert_allclose(found.periods[0].ball[:, :2], MINUTE.xy[:, 4], atol=0.05)


@pytest.mark.parametrize("span", [(20, 24), (20, 999)])
def test_a_held_position_is_unseen(span):
    tracks = real().where(slice(None, 3000, 2))
    seconds = tracks.time - tracks.time[0]
    is_held = ((seconds > span[0]) & (seconds < span[1]))[:, None] & (np.arange(22) == 3)
    assert (np.isnan(positions(tracks.stale(is_held))[..., 0]) == is_held).all()


@pytest.mark.parametrize("span", [(20, 23), (20, 45), (45, 99)])
def test_a_frozen_feed_is_unknown_time(span):
    frozen = MINUTE.stale(((span[0] < SECONDS) & (span[1] > SECONDS))[:, None])
    total = playstate.analyze(frozen.table(), only="status").summary["total"]
    assert total["stopped_s"] == 0
    assert total["effective_s"] == pytest.approx(60 - min(span[1], 60) + span[0], abs=0.5)


def test_a_feed_that_often_freezes_is_no_file_of_live_frames():
    frozen = MINUTE.stale((SECONDS % 15 > 11)[:, None])
    assert not read_match(frozen.table()).quality["live_frames_only"]


def test_players_whom_a_simulation_puts_in_place_are_seen_throughout():
    waiting = MINUTE.stale(((SECONDS > 20) & (SECONDS < 22))[:, None])
    xy = waiting.xy.copy()
    xy[(SECONDS > 20.5) & (SECONDS < 22)] *= -1
    xy[SECONDS >= 22] = -MINUTE.xy[501 : 501 + (SECONDS >= 22).sum()]
    assert not np.isnan(positions(replace(waiting, xy=xy))).any()


def as_vests(tracks):
    return as_fixes(tracks.table().with_columns(pl.col("time") - tracks.time[0]))


def from_vests(fixes, **columns):
    table = fixes.select("player", "latitude", "longitude", time=stamp(), **columns)
    return playstate.analyze(table, corners=corners(), periods=whistles(60).split(",")[0])


SQUAD = MINUTE.where(slice(None, None, 2), slice(11))
TRUE = find_motion(read_match(SQUAD.table()))[0]
SPEEDS = np.linalg.norm(np.gradient(SQUAD.xy, SQUAD.time, axis=0), axis=-1).ravel()


def test_slow_updates_are_found_where_each_vest_has_its_own_timestamps():
    fixes = as_vests(slow_updates(SQUAD, None, rate=2))
    fixes = fixes.with_columns(pl.col("clock") + pl.col("player").cast(int) / 500)
    found = from_vests(fixes).players
    assert found["distance_m"].sum() == pytest.approx(np.nansum(TRUE.speed) / 5, rel=0.02)


@pytest.mark.parametrize(
    ("heading", "unit"), [("Velocity", 1), ("Speed (km/h)", 3.6), ("speed", 2.237)]
)
def test_a_vests_own_speed_is_used_and_kept_in_the_folder(tmp_path, heading, unit):
    fixes = as_vests(jitter(SQUAD, np.random.default_rng(0), 0.4))
    found = from_vests(fixes, **{heading: pl.Series(SPEEDS * unit)})
    assert np.nanmean(np.abs(find_motion(found.match)[0].speed - TRUE.speed)) < 0.03
    found.write(tmp_path / "result")
    assert playstate.analyze(tmp_path / "result").players.equals(found.players)


@pytest.mark.parametrize("speeds", [SPEEDS * 0, SPEEDS[::-1] * 1.5, np.full(len(SPEEDS), "n/a")])
def test_a_speed_that_the_positions_contradict_is_not_used(speeds):
    found = from_vests(as_vests(SQUAD), speed=pl.Series(speeds))
    assert found.players.equals(from_vests(as_vests(SQUAD)).players)


def test_a_slow_feed_s_runner_does_not_stop_dead_after_the_last_update():
    run = one_runner(np.linspace(-40, 40, 109))
    assert positions(slow_updates(run, None, 1))[-8:] == pytest.approx(run.xy[-8:], abs=0.05)
