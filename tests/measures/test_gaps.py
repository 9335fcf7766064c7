"""Totals and rates where a player is not always seen."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from damage import real
from measures.test_players import players
from straight_runs import straight_match

import playstate
from playstate.folder.read import current_results


def with_speeds(match, speeds):
    (period,) = match.periods
    positions = period.positions.copy()
    positions[:, 0, 0] += np.cumsum(speeds(period.time)) / 10
    return replace(match, periods=(replace(period, positions=positions),))


@pytest.mark.parametrize(("gap", "metres"), [((10, 20), 30), ((45, 55), 10)])
def test_a_long_gap_is_made_good_at_the_players_own_rate_in_that_state(gap, metres):
    def row(hide):
        match = with_speeds(straight_match([0.0, 1.0], hide=hide), lambda t: np.where(t < 40, 3, 1))
        return players(match, stopped=[(40, 61)])["0"]

    found, whole = row({0: [gap]}), row({})
    assert (found["estimated_m"], whole["estimated_m"]) == (pytest.approx(metres, abs=0.2), 0)
    for name in ("distance_m", "effective_distance_m", "m_per_minute", "m_per_effective_minute"):
        assert found[name] == pytest.approx(whole[name], abs=0.3)
    assert (found["seen_minutes"], found["rates_over"]) == (0.83, "minutes")


def test_a_short_gap_keeps_the_sprint_that_its_ends_show():
    def row(hide):
        match = straight_match([0.0, 1.0], hide=hide)
        return players(with_speeds(match, lambda t: 1 + 7.5 * np.exp(-(((t - 30) / 4) ** 2))))["0"]

    assert row({0: [(28, 32)]})["sprinting_m"] == pytest.approx(row({})["sprinting_m"], rel=0.08)


def test_a_jump_across_a_gap_is_no_sprint():
    match = straight_match([1.0, 1.0], hide={0: [(28, 31)]})
    match.periods[0].positions[300:, 0, 1] += 20
    row = players(match)["0"]
    assert (row["distance_m"], row["sprinting_m"]) == (60, 0)


def test_a_player_seen_for_half_the_time_has_rates_over_that_time():
    row = players(straight_match([2.0, 1.0], hide={0: [(15, 45)]}), stopped=[(0, 10)])["0"]
    assert (row["distance_m"], row["estimated_m"]) == (None, None)
    assert (row["m_per_minute"], row["m_per_effective_minute"]) == (120, 120)
    assert row["rates_over"] == "seen_minutes"


HOME = real().where(slice(None, None, 5), slice(11)).table()
BATTERY_DIES = HOME.filter((pl.col("player") != "7") | (pl.col("time") < 600))


def seven(analysis):
    return analysis.players.row(by_predicate=pl.col("player") == "7", named=True)


def notes(analysis):
    return " ".join(analysis.summary["data_quality"]["notes"])


@pytest.mark.parametrize(("off", "minutes"), [(None, 4.13), ("FT", 4.13), ("10:40", 4.03)])
def test_the_roster_decides_the_minutes_of_a_dead_battery(tmp_path, off, minutes):
    roster = pl.DataFrame({"player": ["7"], "name": ["Ada"], "on": [None], "off": [off]})
    found = playstate.analyze(BATTERY_DIES, roster=roster)
    row = seven(found)
    assert (row["minutes"], row["seen_minutes"]) == (minutes, 3.36)
    assert row["estimated_m"] > 80
    assert "7 Ada of home is not seen after 10:00 of period 1, but is on the pitch" in notes(found)
    found.write(tmp_path / "result")
    assert playstate.analyze(tmp_path / "result").players.equals(found.players)


def test_without_a_roster_a_note_names_whoever_is_lost_and_not_replaced():
    found = playstate.analyze(BATTERY_DIES)
    assert seven(found)["minutes"] == 3.36
    assert "7 of home is not seen after 10:00 of period 1, and nobody comes on" in notes(found)
    stand_in = pl.when(pl.col("player") == "7", pl.col("time") >= 600).then(pl.lit("17"))
    replaced = HOME.with_columns(player=pl.coalesce(stand_in, "player"))
    assert "not seen after" not in notes(playstate.analyze(replaced, only="status"))


LATE_FIX = HOME.filter((pl.col("player") != "7") | (pl.col("time") >= 470))
ALL_ON = pl.DataFrame({"player": ["7", "17"], "on": [None, None], "off": [None, None]})


def test_a_starter_whose_tracking_begins_late_is_on_by_the_roster():
    found = playstate.analyze(LATE_FIX, roster=ALL_ON.head(1))
    assert (seven(found)["minutes"], seven(found)["seen_minutes"]) == (4.13, 2.93)
    assert "7 of home is not seen until 7:50 of period 1, but is on the pitch" in notes(found)


def test_without_a_roster_a_note_names_whoever_is_found_late():
    found = playstate.analyze(LATE_FIX, only="status")
    assert "7 of home is not seen until 7:50 of period 1, and nobody goes off" in notes(found)


def test_a_substitute_with_no_times_in_the_roster_is_no_starter():
    stand_in = pl.when(pl.col("player") == "7", pl.col("time") >= 600).then(pl.lit("17"))
    found = playstate.analyze(
        HOME.with_columns(player=pl.coalesce(stand_in, "player")), roster=ALL_ON
    )
    assert ("home", "17") not in found.match.spells
    assert "not seen until" not in notes(found)


@pytest.mark.parametrize(("is_replaced", "minutes"), [(False, 8.27), (True, 6.8)])
def test_a_gap_that_spans_half_time_is_the_bench_only_if_somebody_stands_in(is_replaced, minutes):
    second = HOME.with_columns(-pl.col("x", "y"), period=pl.col("period") + 1)
    is_lost = pl.when(period=1).then(pl.col("time") >= 600).otherwise(pl.col("time") < 440)
    stand_in = pl.when(is_lost, player="7").then(pl.lit("17"))
    table = pl.concat([HOME, second]).with_columns(player=pl.coalesce(stand_in, "player"))
    row = seven(playstate.analyze(table if is_replaced else table.filter(pl.col("player") != "17")))
    assert row["minutes"] == pytest.approx(minutes, abs=0.02)
    assert (row["estimated_m"] > 150) != is_replaced


@pytest.mark.parametrize("span", [(398, 438), (606, 999)])
def test_a_feed_frozen_at_either_end_is_unknown_time_and_is_made_good(tmp_path, span):
    play = real().where(slice(None, None, 5), slice(11))
    frozen = play.stale(((play.time > span[0]) & (play.time < span[1]))[:, None])
    found = playstate.analyze(frozen.table())
    total = found.summary["total"]
    assert (total["duration_s"], total["unknown_s"]) == pytest.approx((248, 40), abs=0.7)
    assert (found.players["minutes"] == 4.13).all()
    assert (found.players["estimated_m"] > 0.1 * found.players["distance_m"]).all()
    assert "not seen" not in notes(found)
    found.write(tmp_path / "result")
    assert playstate.analyze(tmp_path / "result").players.equals(found.players)


def test_a_folder_from_before_gaps_were_made_good_has_rates_over_the_time_seen(tmp_path):
    found = playstate.analyze(HOME.filter((pl.col("player") != "7") | (pl.col("time") % 20 > 3)))
    found.write(tmp_path / "old")
    earlier = found.players.with_columns(pl.col("distance_m") - pl.col("estimated_m"))
    earlier[:, : earlier.columns.index("name") + 1].write_csv(tmp_path / "old" / "players.csv")
    row = seven(current_results(tmp_path / "old", said := []))
    assert (row["estimated_m"], row["rates_over"]) == (0, "seen_minutes")
    assert row["m_per_minute"] == pytest.approx(row["distance_m"] / row["seen_minutes"], abs=0.1)
    assert "the totals of 1 player leave out time" in said[0]
