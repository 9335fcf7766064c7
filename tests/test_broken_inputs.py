"""Inputs that have broken other tools, from the table to the result."""

import demo_minute
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import playstate
from playstate.demo import EXCERPT
from playstate.motion import find_motion
from playstate.read import read_match

TIME, TEAM, X, Y = pl.col("time"), pl.col("team"), pl.col("x"), pl.col("y")


def notes(analysis):
    return " ".join(analysis.summary["data_quality"]["notes"])


def test_centimetres_on_the_matchs_clock_with_referees_and_a_marker_for_the_ball():
    plain = demo_minute.tracking().with_columns(period=2)
    one = plain.filter(TEAM == "home").unique("time")
    referee = one.with_columns(team=pl.lit("Referee"))
    marker = one.with_columns(team=pl.lit("ball"), x=0.0, y=0.0, z=-10.0)
    table = pl.concat([plain, referee, marker], how="diagonal_relaxed")
    found = playstate.analyze(table.with_columns(TIME + 2700, X * 100, Y * 100))
    expected = playstate.analyze(plain)
    for name in demo_minute.TABLES:
        assert_frame_equal(getattr(found, name), getattr(expected, name))


def test_players_without_identity_inform_status_and_get_no_totals():
    nameless = pl.when(TEAM == "home").then("player").alias("player")
    found = playstate.analyze(demo_minute.tracking().with_columns(nameless))
    assert found.players["team"].unique().to_list() == ["home"]
    assert (found.status["in_play"] == demo_minute.analysis().status["in_play"]).mean() > 0.9


def test_a_file_of_live_frames_has_no_effective_time():
    table = pl.read_parquet(EXCERPT).filter(TIME < 500, TIME % 30 < 20)
    found = playstate.analyze(table, only="status")
    assert found.summary["total"]["effective_s"] is None
    assert "in play" in notes(found) or "live" in notes(found)


def test_the_direction_comes_from_the_whole_period_and_can_be_set():
    table = pl.read_parquet(EXCERPT).filter((TIME * 25).round() % 5 == 0)
    turn = pl.when(TIME.min() + 60 > TIME).then(-1).otherwise(1)
    misleading = table.with_columns(X * turn, Y * turn)

    def attack(table, **options):
        return find_motion(read_match(table, **options))[0].attack[0]

    assert attack(misleading) == attack(table) == -attack(misleading.filter(TIME < 450))
    assert [attack(table, direction=way) for way in ("left", "right")] == [-1, 1]


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (TIME, "This is an excerpt: 8:45 to 10:05 of period 1."),
        (TIME - TIME.min(), "Period 2 is missing."),
    ],
)
def test_an_excerpt_is_told_from_a_lost_half(change, note):
    assert (
        notes(playstate.analyze(demo_minute.tracking().with_columns(change), only="status")) == note
    )
