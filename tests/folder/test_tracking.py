from dataclasses import replace

import numpy as np
from straight_runs import straight_match

from playstate.core.game import Pitch
from playstate.folder.tracking import tracking_parquet, tracking_table
from playstate.read import read_match


def filmed_match():
    match = straight_match([1.0, 2.0, 3.0], seconds=2, hide={1: [(-1, 0.05)]}, pitch=Pitch(100, 64))
    period = match.periods[0]
    ball = np.tile(np.float32([1, 2, 0.5]), (len(period.time), 1))
    boxes = np.full((len(period.time), 3, 4), np.nan, np.float32)
    boxes[:, 0] = [10, 20, 30, 40]
    players = (
        replace(match.players[0], id="9", name="Çağlar", role="goalkeeper"),
        replace(match.players[1], id="007"),
        replace(match.players[2], id="?1", identified=False),
    )
    periods = (replace(period, ball=ball, boxes=boxes), replace(period, number=2))
    return replace(match, players=players, periods=periods)


def test_a_row_for_each_object_seen():
    assert tracking_table(filmed_match()).head(3).rows() == [
        (1, 0.0, "home", "9", -1, -30, None, 10, 20, 30, 40),
        (1, 0.0, "away", "?1", -3, 30, None, None, None, None, None),
        (1, 0.0, "ball", "ball", 1, 2, 0.5, None, None, None, None),
    ]


def test_no_optional_columns_without_a_ball_or_boxes():
    columns = tracking_table(straight_match(seconds=1)).columns
    assert columns == ["period", "time", "team", "player", "x", "y"]


def test_the_file_reads_back_as_the_same_match(tmp_path):
    match = filmed_match()
    (tmp_path / "tracking.parquet").write_bytes(tracking_parquet(match))
    again = read_match(tmp_path / "tracking.parquet")
    assert (again.teams, again.players, again.pitch) == (match.teams, match.players, match.pitch)
    for field in ("time", "positions", "ball", "boxes"):
        np.testing.assert_array_equal(*(getattr(m.periods[0], field) for m in (match, again)))


def test_the_file_keeps_the_clubs_and_the_direction_that_was_set(tmp_path):
    clubs = {"home": "Beşiktaş", "away": "Köln"}
    match = replace(filmed_match(), quality={"team_names": clubs}, direction={1: -1})
    (tmp_path / "tracking.parquet").write_bytes(tracking_parquet(match))
    again = read_match(tmp_path / "tracking.parquet")
    assert (again.quality["team_names"], again.direction[1]) == (clubs, -1)
