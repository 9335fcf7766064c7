import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from straight_runs import given_status, straight_match

from playstate.measures.summary import summarise
from playstate.measures.timeline import status_table
from playstate.motion import find_motion


def results(match, **status):
    motions = find_motion(match)
    statuses = [given_status(motion, **status) for motion in motions]
    table = status_table(match, statuses)
    summary = summarise(match, motions, statuses, table, [])
    return table, json.loads(json.dumps(summary, allow_nan=False))


def without_frames(match, start, end):
    period = match.periods[0]
    kept = (period.time <= start) | (period.time >= end)
    return replace(
        match, periods=(replace(period, time=period.time[kept], positions=period.positions[kept]),)
    )


def notes(match):
    return " ".join(results(match)[1]["data_quality"]["notes"])


def test_status_is_at_the_frames_and_dead_from_start_up_to_end():
    match = straight_match(rate=25)
    table, _ = results(match, stopped=[(10.0, 20.0)])
    assert table["time"].to_list() == match.periods[0].time.tolist()
    dead = table.filter(~pl.col("in_play"))["time"]
    assert (dead.min(), dead.max(), len(dead)) == (10.0, 19.96, 250)
    assert table["probability"].to_numpy() == pytest.approx(table["time"].to_numpy() / 100)


def test_a_gap_in_the_frames_gets_even_rows_of_unknown_status():
    table, summary = results(without_frames(straight_match(), 20, 30))
    assert np.diff(table["time"]) == pytest.approx(0.1)
    unknown = table.filter(pl.col("in_play").is_null())
    assert (unknown["time"].min(), unknown["time"].max()) == (20.1, 29.9)
    assert unknown["probability"].null_count() == len(unknown) == 99
    assert summary["total"]["unknown_s"] == 9.9


def test_a_few_dropped_frames_are_no_gap():
    table, summary = results(without_frames(straight_match(), 20, 20.5))
    assert len(table) == 597
    assert (summary["total"]["effective_s"], summary["total"]["unknown_s"]) == (60.1, 0)


def test_time_is_split_three_ways():
    _, summary = results(straight_match(rate=5), stopped=[(10, 20)], unknown=[(40, 46)])
    times = {"duration_s": 60.2, "effective_s": 44.2, "stopped_s": 10, "unknown_s": 6}
    assert summary["periods"] == [{"period": 1, "start": 0, "end": 60.2, **times, "stoppages": 1}]
    assert summary["pitch"] == {"length": 105, "width": 68}


def test_live_frames_alone_give_no_effective_time_and_the_reason():
    match = straight_match(quality={"live_frames_only": True})
    _, summary = results(match)
    assert summary["periods"][0]["effective_s"] is summary["total"]["effective_s"] is None
    assert "only frames with the ball in play" in notes(match)


def test_disagreements_with_the_provider_over_two_seconds_are_listed():
    match = straight_match()
    time = match.periods[0].time
    provider = np.where((time >= 11) & (time < 25), 0.0, 1.0)
    provider[time >= 50] = np.nan
    match = replace(match, periods=(replace(match.periods[0], provider_in_play=provider),))
    assert results(match, stopped=[(10, 20), (30, 33), (52, 58)])[1]["provider_status"] == {
        "compared_s": 50,
        "disagreed_s": 9,
        "spans": [
            {"period": 1, "start": 20, "end": 25, "provider_in_play": False},
            {"period": 1, "start": 30, "end": 33, "provider_in_play": True},
        ],
    }


@pytest.mark.parametrize("side", [6, 15])
def test_an_odd_number_of_players_is_said_in_words(side):
    assert f"home usually has {side} players" in notes(straight_match([1.0] * 2 * side))


def test_a_missing_half_or_team_is_said_in_words():
    assert notes(straight_match()) == "Period 2 is missing."
    hide = {column: [(-1, 99)] for column in range(11)}
    assert "no player of home is seen" in notes(straight_match(hide=hide))
