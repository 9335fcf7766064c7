import numpy as np
import polars as pl
from read.reading_helpers import assert_same, saved, tracking, where

from playstate.folder.tracking import tracking_parquet, tracking_table
from playstate.read import read_match

TIME = pl.col("time")


def nameless(table):
    return table.with_columns(where(pl.col("team") == "away", player=None))


def test_each_track_keeps_one_column_through_dropouts():
    table = tracking(seconds=20, rate=25, per_team=11)
    table = table.filter((pl.int_range(pl.len()).hash(1) % 10 > 0) | (TIME == 0))
    match, named = read_match(nameless(table)), read_match(table)
    assert [(p.id, p.identified) for p in match.players[11:13]] == [("?1", False), ("?2", False)]
    ours, theirs = (m.periods[0].positions[:, 11:] for m in (match, named))
    np.testing.assert_array_equal(
        ours[:, np.argsort(ours[0, :, 0])], theirs[:, np.argsort(theirs[0, :, 0])]
    )


def test_tracks_share_a_column_only_over_a_second_apart():
    turns = {"1": (0, 2), "2": (2.2, 5), "3": (3.6, 7)}
    seen = [(pl.col("player") == id) & TIME.is_between(*span) for id, span in turns.items()]
    table = tracking(seconds=8).filter(pl.any_horizontal(pl.col("team") == "home", *seen))
    match = read_match(nameless(table))
    assert [player.id for player in match.players[3:]] == ["?1", "?2"]
    (period,) = match.periods
    np.testing.assert_array_equal(
        period.time[np.isnan(period.positions[:, 3, 0])][:7], np.arange(11, 18) / 5
    )
    assert_same(read_match(tracking_table(match)), match)


def test_a_match_folders_tracking_reads_back_as_it_was(tmp_path):
    table = nameless(tracking(periods=(1, 2))).with_columns(TIME + 5400 * (pl.col("period") - 1))
    roster = pl.DataFrame({"team": "home", "player": ["3", "1"], "role": ["GK", None]})
    match = read_match(table, roster=roster, pitch="100x64")
    assert_same(read_match(saved(tmp_path, "tracking.parquet", tracking_parquet(match))), match)
