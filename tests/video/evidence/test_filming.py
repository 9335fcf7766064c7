"""Joining a video to a match: offsets, boxes, a fixed camera, and what is refused."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from filmed_game import SECONDS, Camera, game, shoot, write_folder

from playstate import Refusal, read_labelled
from playstate.core.match import Filming
from playstate.folder.videos import recordings_in
from playstate.read import ReadOptions
from playstate.read.options import DEFAULTS
from playstate.read.videos.pitch_points import read_pitch_points
from playstate.read.videos.recordings import clock_seconds
from playstate.video.evidence.boxes import boxes_at
from playstate.video.evidence.filming import film, film_labelled

FIXED = Camera(zoom=1.2, pans=False)
MARKS = np.array([(0, -20, 0), (0, 34, 0), (-25, 20, 0), (20, -9, 0), (20, 9, 0)], float)


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    return {
        "whole": shoot(folder / "whole.mp4", rate=5),
        "early": shoot(folder / "early.mp4", start=-6, rate=5),
        "first": shoot(folder / "first.mp4", end=10, rate=5),
        "second": shoot(folder / "second.mp4", start=10, rate=5),
        "fixed": shoot(folder / "fixed.mp4", camera=FIXED, rate=5),
    }


def changed(match=None, **changes):
    match = match or game().match
    return replace(match, periods=(replace(match.periods[0], **changes),))


def stretch(frames, number=1, since=0):
    (whole,) = game().match.periods
    arrays = {name: getattr(whole, name)[frames] for name in ("positions", "ball", "boxes")}
    return replace(whole, number=number, time=whole.time[frames] - since, **arrays)


def halves():
    periods = (stretch(slice(250)), stretch(slice(250, None), 2, since=10))
    return replace(game().match, periods=periods)


def offsets(match, *arguments):
    return [each.offset_s for each in film(match, *arguments)[1].recordings]


def marks(places=MARKS):
    table = np.hstack([places[:, :2], FIXED.pixels(places).round()])
    return pl.DataFrame(table, ["x", "y", "pixel_x", "pixel_y"], orient="row")


def test_times_are_seconds_or_a_players_clock():
    written = ["83.5", "83,5", " 1:23.5", "1:02:40", "62:40", "-0:04", 7]
    assert list(map(clock_seconds, written)) == [83.5, 83.5, 83.5, 3760, 3760, -4, 7]
    for wrong in ("", "1:75", "1:2", "nan", "soon", float("inf")):
        with pytest.raises(Refusal, match="not a time"):
            clock_seconds(wrong)


def test_periods_are_placed_in_one_file_or_one_each(videos):
    assert offsets(halves(), [videos["whole"]]) == [0, 10]
    assert offsets(halves(), [videos["first"], videos["second"]]) == [0, 0]
    assert offsets(halves(), [videos["early"]], ["0:06", 16]) == [6, 16]


@pytest.mark.parametrize("given", [5, 6.4])
def test_an_offset_that_is_a_little_out_is_put_right(videos, given):
    match, footage = film(game().match, [videos["early"]], [given])
    assert footage.recordings[0].offset_s == pytest.approx(6, abs=0.05)
    assert f"was moved from {given} to " in match.quality["notes"][0]


def test_the_gap_between_a_slow_videos_frames_does_not_move_a_right_offset(tmp_path):
    video = shoot(tmp_path / "slow.mp4", start=-0.1, rate=5)
    assert offsets(game().match, [video], [0.1]) == [0.1]


def test_a_camera_that_starts_late_is_noted(videos):
    match, _ = film(game().match, [videos["second"]], [-10])
    assert "% of period 1 there is no picture" in match.quality["notes"][0]
    assert not film(game().match, [videos["whole"]])[0].quality["notes"]


def test_a_video_as_long_as_an_excerpt_starts_with_it(videos):
    excerpt = replace(game().match, periods=(stretch(slice(250, None)),))
    assert offsets(excerpt, [videos["second"]]) == [-10]
    assert offsets(excerpt, [videos["whole"]]) == [0]


@pytest.mark.parametrize(
    ("names", "given", "cause"),
    [
        (["first"], [], "too short for the tracking: it ends at 0:10, 0:10 before period 2"),
        (["early"], [], "wrong length: it lasts 0:26, and its tracking 0:20"),
        (["early"], [6], "2 periods, but the offsets number 1"),
        (["first"] * 3, [], "3 videos, but the tracking has 2 periods"),
        (["whole"], [-60, -50], "it shows nothing of period 1"),
        (["early"], [6, 10], "in period 2 it shows no players"),
        (["second", "first"], [], "in period 1 it shows no players"),
    ],
)
def test_a_video_that_does_not_fit_the_tracking_is_refused(videos, names, given, cause):
    with pytest.raises(Refusal, match=cause):
        film(halves(), [videos[name] for name in names], given)


@pytest.mark.parametrize(
    ("scale", "cause"),
    [
        (3, "do not fit the frame"),
        (1 / 480, "do not fit"),
        (0.5, "no players"),
        (np.nan, "has a box"),
    ],
)
def test_boxes_of_another_picture_are_refused(videos, scale, cause):
    with pytest.raises(Refusal, match=cause):
        film(changed(boxes=game().match.periods[0].boxes * scale), [videos["whole"]])


def test_boxes_in_a_stated_frame_are_scaled_to_the_video(videos):
    boxes = game().match.periods[0].boxes
    match = replace(changed(boxes=boxes * 4), filming=Filming({1: 6.0}, (1920, 1088)))
    match, footage = film(match, [videos["early"]])
    np.testing.assert_allclose(match.periods[0].boxes, boxes, rtol=1e-5)
    assert footage.recordings[0].offset_s == 6


def test_boxes_glide_between_frames_but_not_across_a_gap():
    period = stretch([0, 5, 10, 100, 105])
    boxes = np.ones_like(period.boxes) * np.array([10, 20, 30, 40, 50])[:, None, None]
    found = boxes_at(replace(period, boxes=boxes), np.array([0.05, 0.3, 0.5, 2.0, 9.0]))
    np.testing.assert_allclose(found[:, 0, 0], [12.5, 25, 30, np.nan, np.nan], rtol=1e-5)


@pytest.mark.parametrize("count", [4, 5])
def test_pitch_points_give_the_boxes_of_a_fixed_camera(videos, count):
    match, _ = film(changed(boxes=None), [videos["fixed"]], pitch_points=marks().head(count))
    found, true = match.periods[0].boxes, game(FIXED).match.periods[0].boxes
    assert (np.isnan(found) == np.isnan(true)).mean() > 0.97
    feet = [boxes[..., :2] + boxes[..., 2:] * [0.5, 1] for boxes in (found, true)]
    assert np.nanmax(abs(feet[0] - feet[1])) < 2
    assert np.nanmax(abs(found[..., 3] / true[..., 3] - 1)) < 0.15


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (marks().head(3), "only 3 points"),
        (marks(np.array([(0, -20, 0), (0, 0, 0), (0, 34, 0), (20, 9, 0.0)])), "on one line"),
        (marks().with_columns(pl.col("pixel_x").reverse()), "no camera sees"),
        (marks().with_columns(pl.col("x") + 52.5), "far off the pitch"),
        (marks().with_columns(-pl.col("x")), "no players"),
        (marks().with_columns(pl.col("y").shift()), "empty cell"),
    ],
)
def test_pitch_points_that_cannot_be_right_are_refused(videos, points, cause):
    with pytest.raises(Refusal, match=cause):
        film(game().match, [videos["fixed"]], pitch_points=points)


def test_a_training_folder_names_its_videos_and_its_camera(tmp_path, videos):
    folder = write_folder(tmp_path, replace(game(), match=changed(boxes=None)))
    with pytest.raises(Refusal, match="no video to learn from"):
        film_labelled(read_labelled(folder))

    (folder / "clips").mkdir()
    (folder / "clips" / "000250.mp4").write_bytes(videos["second"].read_bytes())
    assert [each.offset_s for each in read_labelled(folder).recordings] == [-10]

    (folder / "videos.csv").write_text(f"path;period;offset_s\n{videos['fixed']};1;0:00\n")
    marks().write_csv(folder / "pitch_points.csv")
    labelled, footage = film_labelled(read_labelled(folder))
    assert footage.spans(1).tolist() == [[0, pytest.approx(SECONDS)]]
    assert np.isfinite(labelled.match.periods[0].boxes).mean() > 0.5

    (folder / "videos.csv").write_text("path,period,offset_s\na.mp4,1,\n")
    with pytest.raises(Refusal, match="lacks its path, its period or an offset_s"):
        read_labelled(folder)


def test_videos_csv_comes_before_video_mp4_however_it_was_saved(tmp_path):
    (tmp_path / "video.mp4").touch()
    text = "path;period;offset_s\nfilm\\Köln.mp4;1;83,5 s\nfilm\\Köln.mp4;2;1.203,25\n"
    (tmp_path / "videos.csv").write_text(text, "cp1252")
    found = recordings_in(tmp_path, halves(), ReadOptions(encoding="cp1252"))
    assert [each.offset_s for each in found] == [83.5, 1203.25]
    assert {each.path for each in found} == {tmp_path / "film" / "Köln.mp4"}
    with pytest.raises(Refusal, match="period 2, which the tracking does not have"):
        recordings_in(tmp_path, game().match, ReadOptions(encoding="cp1252"))


@pytest.mark.parametrize(
    ("written", "read"),
    [("412 1.918 395 3,431", [412, 1918, 395, 3431]), ("412.5 1.918 9 7", [412.5, 1.918, 9, 7])],
)
def test_pixels_may_have_their_thousands_grouped(written, read):
    points = pl.DataFrame({"x": range(4), "y": 0, "pixel_x": written.split(), "pixel_y": 20.5})
    assert read_pitch_points(points, 1, DEFAULTS)[:, 2].tolist() == read


@pytest.mark.parametrize(("name", "point"), [("centre", (0.5, 0.5)), ("bottom centre", (0.5, 1))])
def test_boxes_given_by_another_point_are_put_right(videos, name, point):
    boxes = game().match.periods[0].boxes
    moved = boxes + np.pad(boxes[..., 2:] * np.float32(point), [(0, 0), (0, 0), (0, 2)])
    match, _ = film(changed(boxes=moved), [videos["whole"]])
    np.testing.assert_allclose(match.periods[0].boxes, boxes, atol=1e-3)
    assert f"The boxes of period 1 were given by their {name}." in match.quality["notes"]
