import h5py
import numpy as np
import pytest
from footpass_layout import SECOND_HALF_FRAME, write_footpass
from painted_match import touches, tracks

from playstate.core.errors import Refusal
from playstate.folder.labelled import read_labelled
from playstate.read import read_match
from playstate.read.providers.footpass import each_match
from playstate.video.evidence.filming import film_labelled


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_footpass(tmp_path_factory.mktemp("footpass"), "val", games=(18, 9))


def changed(file, path, change):
    with h5py.File(file) as source, h5py.File(path, "w") as copy:
        for key in ("game_18_H1", "game_18_H2"):
            copy[key] = change(source[key][:])
    return path


def with_value(column, value):
    def change(rows):
        rows[5, column] = value
        return rows

    return change


def test_a_club_keeps_its_players_when_it_changes_sides(file):
    match = read_match(file / "game_18")
    positions, _ = tracks(200)
    assert [(player.team, player.id, player.role) for player in match.players] == [
        ("starts_left", "1", "goalkeeper"),
        ("starts_left", "2", None),
        ("starts_right", "1", "goalkeeper"),
        ("starts_right", "2", None),
    ]
    for period in match.periods:
        assert period.time[[0, -1]].tolist() == [0, 7.96]
        assert np.allclose(period.positions, positions, atol=1e-3)


def test_actions_boxes_and_video_share_each_halfs_clock(file):
    game = read_labelled(file / "game_18")
    assert [(each.period, each.offset_s) for each in game.recordings] == [
        (1, 0),
        (2, SECOND_HALF_FRAME / 25),
    ]
    expected = [
        (frame / 25, game.match.players[column].team, game.match.players[column].id, action)
        for frame, column, action in touches(200)
    ]
    game, footage = film_labelled(game)
    for period in game.match.periods:
        actions = game.actions.filter(period=period.number)
        assert actions.select("time", "team", "player", "action").rows() == expected
        boxes = period.boxes
        assert np.allclose(boxes, tracks(200)[1], atol=1e-3, equal_nan=True)
        frame, column, _ = touches(200)[0]
        (picture,) = footage.frames(period.number, period.time[[frame]])
        x, y = boxes[frame, column, :2].astype(int) + 5
        assert picture[y, x, 0] > 200


def test_a_file_stands_for_its_games(file, tmp_path):
    assert each_match([tmp_path, file]) == [tmp_path, file / "game_9", file / "game_18"]
    with pytest.raises(Refusal, match=r"holds 2 matches.*val_tactical_data.h5.game_9"):
        read_match(file)
    with pytest.raises(Refusal, match=r"no game_7.*game_9, game_18"):
        read_match(file / "game_7")


def test_the_challenge_split_can_be_analysed_but_not_learnt_from(file, tmp_path):
    challenge = changed(file, tmp_path / "challenge.h5", lambda rows: rows[:, :13])
    assert len(read_match(challenge).periods) == 2
    with pytest.raises(Refusal, match="no class column"):
        read_labelled(challenge)


def test_the_order_of_rows_and_their_precision_do_not_matter(file, tmp_path):
    other = changed(file, tmp_path / "other.h5", lambda rows: rows[::-1].astype("f8"))
    clean, game = read_labelled(file / "game_18"), read_labelled(other)
    assert game.actions.equals(clean.actions)
    assert np.array_equal(game.match.periods[1].positions, clean.match.periods[1].positions)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[:, :9], "not a table of 13 or 14 columns"),
        (lambda rows: rows[:0], "is empty"),
        (with_value(13, 9), "has the class 9"),
        (with_value(2, -1), "has the left-to-right -1"),
        (with_value(0, np.nan), "has the frame nan"),
    ],
)
def test_another_layout_is_refused(file, tmp_path, change, cause):
    with pytest.raises(Refusal, match=cause):
        read_match(changed(file, tmp_path / "wrong.h5", change))


def test_a_file_that_is_cut_off_is_refused(file, tmp_path):
    (cut := tmp_path / "cut.h5").write_bytes(file.read_bytes()[:30_000])
    with pytest.raises(Refusal, match="cut off or damaged"):
        read_match(cut)
