"""`track` and `analyze VIDEO` with the shipped model, on drawn videos of real play."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np
import polars as pl
import pytest
from review_page import Tab, served
from seen_match import Play, boxes_at, picture_of, real_play, write_video

import playstate
from playstate import Refusal
from playstate.cli import main
from playstate.core.game import Pitch
from playstate.read import read_match
from playstate.video.camera import geometry
from playstate.video.tracks import watch

SIZE = (960, 540)
RATE = 8  # so that every frame is tracked, and few need drawing


@dataclass(frozen=True)
class Film:
    path: Path
    play: Play
    cameras: np.ndarray
    pictures: list


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    play = real_play().between(40, 46)
    cameras = play.cameras(focal=1.1)
    pictures = [picture_of(play, frame, camera, SIZE) for frame, camera in enumerate(cameras)]
    path = write_video(tmp_path_factory.mktemp("film") / "match.mp4", pictures, play.time, RATE)
    return Film(path, play, cameras, pictures)


@pytest.fixture(scope="module")
def folder(film):
    overlay, folder = film.path.with_name("overlay.mp4"), film.path.with_name("match")
    assert command("analyze", film.path, "-o", folder, "--overlay", overlay) == 0
    return folder


def command(*words):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, words)))
    return stop.value.code


def checked(table, play, start=0.0):
    """The players' rows, with who each is nearest to and how far."""
    rows = table.filter(pl.col("team") != "ball")
    frames = np.abs(rows["time"].to_numpy()[:, None] + start - play.time).argmin(axis=1)
    apart = np.linalg.norm(play.places[frames] - rows["x", "y"].to_numpy()[:, None], axis=-1)
    return rows.with_columns(frame=frames, person=apart.argmin(axis=1), error=apart.min(axis=1))


def still(film, folder, frame=0):
    cv2.imwrite(str(path := folder / "still.png"), film.pictures[frame][..., ::-1])
    return path


def test_a_video_alone_gives_the_players_their_teams_and_the_ball(film, folder):
    table, play = pl.read_parquet(folder / "tracking.parquet"), film.play
    rows = checked(table, play)
    in_view = [
        geometry.is_in_picture(geometry.project(c, p[:22]), SIZE).sum()
        for c, p in zip(film.cameras, play.places, strict=True)
    ]
    assert 0.93 < len(rows) / sum(in_view) < 1.02
    assert rows["error"].median() < 0.3 and rows["error"].max() < 2
    assert (
        rows["team"] == np.array(["red", "white", ""])[play.teams[rows["person"]]]
    ).mean() > 0.97
    assert rows["player"].str.starts_with("?").all()
    ball = table.filter(team="ball")
    errors = (
        ball["x", "y"].to_numpy() - play.ball[np.searchsorted(play.time, ball["time"] - 1e-3), :2]
    )
    assert len(ball) > 0.4 * len(play.time)  # in half of these frames it is on a boot or a line
    assert np.median(np.linalg.norm(errors, axis=1)) < 0.4


def test_the_folder_says_that_it_came_from_video_and_how_much_was_seen(film, folder):
    summary, report = (
        json.loads((folder / "summary.json").read_text()),
        (folder / "report.html").read_text(),
    )
    assert summary["videos"] == [{"path": str(film.path), "period": 1, "offset_s": 0.0}]
    assert summary["data_quality"]["reading"]["from_video"]["pitch_in_view_share"] == 1
    assert "Tracked from video. The pitch was in view for 100% of the time" in report
    assert "<h2>Teams</h2>" in report and "Passing networks" not in report
    quoted = [each["data"] for each in summary["input"]["accuracy"]]
    assert quoted and all(each.endswith("real video is likely to be worse") for each in quoted)
    assert "simulated" in report
    assert report.count("Metrica") == sum("Metrica" in each for each in quoted)
    assert sorted(path.name for path in folder.parent.iterdir()) == [
        "match",
        "match.mp4",
        "overlay.mp4",
    ]
    # Analysed again, it is still known to be from video.
    assert playstate.analyze(folder).summary["data_quality"] == summary["data_quality"]


def test_running_is_that_of_the_players_in_view(film, folder):
    rows = checked(pl.read_parquet(folder / "tracking.parquet"), film.play).filter(
        pl.col("player") != "?GK"
    )
    speeds = np.linalg.norm(np.gradient(film.play.places, film.play.time, axis=0), axis=-1)
    for team in json.loads((folder / "summary.json").read_text())["running_in_view"]:
        own = rows.filter(team=team["team"])
        assert team["m_per_minute"] == pytest.approx(
            60 * speeds[own["frame"], own["person"]].mean(), rel=0.08
        )


def test_the_overlay_draws_a_box_on_each_player(film, folder):
    with av.open(str(folder.with_name("overlay.mp4"))) as container:
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    assert len(frames) == len(film.pictures)
    plain = cv2.resize(film.pictures[10], frames[10].shape[1::-1])
    change = cv2.dilate(cv2.absdiff(frames[10], plain).max(axis=-1), np.ones((3, 3)))
    rows = pl.read_parquet(folder / "tracking.parquet").filter(
        pl.col("team") != "ball", time=film.play.time[10]
    )
    corners = (
        (rows["box_x", "box_y"].to_numpy() * frames[10].shape[1] / SIZE[0]).round().astype(int)
    )
    assert (change[corners[:, 1], corners[:, 0]] > 35).all()
    assert (change > 35).mean() < 0.25


def test_review_plays_the_video_with_everyones_box(folder, browser, tmp_path):
    with served(shutil.copytree(folder, tmp_path / "match")) as server:
        tab = Tab(browser, server.address)
        tab.page.wait_for_function(
            """() => { const canvas = document.querySelector("#film canvas");
            const { width, height } = canvas, columns = new Set();
            const pixels = canvas.getContext("2d").getImageData(0, 0, width, height).data;
            for (let at = 0; at < width * height; at++)
              if (pixels[4 * at + 3]) columns.add((at % width) >> 5);
            return columns.size > 8; }"""
        )
        assert tab.page.evaluate("document.querySelector('#film video').videoWidth") == SIZE[0]


def test_a_picture_is_a_video_of_one_frame_and_needs_no_pytorch(film, tmp_path):
    code = (
        "import playstate, sys; "
        "playstate.track(sys.argv[1], output=sys.argv[2], teams='white=City,Rovers'); "
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", code, still(film, tmp_path), tmp_path / "still.csv"], check=True
    )
    rows = checked(pl.read_csv(tmp_path / "still.csv"), film.play)
    assert len(rows) >= 15 and set(rows["time"]) == {0}
    assert (
        rows["team"] == np.array(["Rovers", "City", ""])[film.play.teams[rows["person"]]]
    ).mean() > 0.9
    true = boxes_at(film.cameras[0], film.play.places[0], SIZE)[rows["person"]]
    assert rows.select(
        "box_y", bottom=pl.col("box_y") + pl.col("box_h")
    ).to_numpy() == pytest.approx(true[:, [1, 3]], abs=5)


def test_a_phones_rotation_uneven_frames_and_narrow_pixels_change_nothing(film, tmp_path):
    frames = [0, 1, 3, 4, 5, 7, 8, 9]
    squeezed = [
        cv2.resize(film.pictures[at], (720, 540), interpolation=cv2.INTER_AREA) for at in frames
    ]
    path = write_video(tmp_path / "phone.mov", squeezed, film.play.time[frames], RATE, 90, "3/4")
    rows = checked(playstate.track(path), film.play)
    assert rows["time"].unique().sort().to_list() == pytest.approx(film.play.time[frames])
    assert rows["error"].median() < 0.35
    true = boxes_at(film.cameras[0], film.play.places[0], SIZE)[rows.filter(time=0)["person"]]
    assert rows.filter(time=0)["box_x"].to_numpy() == pytest.approx(0.75 * true[:, 0], abs=6)


def test_a_crowd_shot_a_close_up_and_a_replay_from_elsewhere_give_no_rows(film, tmp_path):
    play, pictures = film.play, list(film.pictures)
    crowd = cv2.resize(np.random.default_rng(0).integers(0, 255, (90, 160, 3), np.uint8), SIZE)
    for frame in range(10, 14):
        close_up = geometry.aimed_camera(
            film.cameras[0][geometry.PLACE], play.places[frame, 5], 14, Pitch()
        )
        replay = geometry.aimed_camera(np.array([40, -45, 9.0]), play.ball[frame, :2], 1.2, Pitch())
        pictures[frame], pictures[frame + 4] = crowd, picture_of(play, frame, close_up, SIZE)
        pictures[frame + 8] = picture_of(play, frame - 10, replay, SIZE)
    rows = checked(
        playstate.track(write_video(tmp_path / "cuts.mp4", pictures, play.time, RATE)), play
    )
    assert not set(rows["frame"]) & set(range(10, 22))
    assert set(rows["frame"]) >= {*range(9), *range(25, len(pictures))}
    assert rows["error"].max() < 2


def test_given_periods_have_their_own_clocks(film):
    table = playstate.track(film.path, periods="0:00.6-0:01.5, 4.2-5.1")
    for period, start in ((1, 0.6), (2, 4.2)):
        rows = checked(table.filter(period=period), film.play, start)
        assert rows["time"].min() == pytest.approx(0) and rows["time"].max() < 0.9
        assert rows["error"].median() < 0.3


def test_a_tracked_table_is_known_for_one_by_every_route(film, tmp_path):
    parquet, csv = tmp_path / "tracks.parquet", tmp_path / "tracks.csv"
    table = playstate.track(
        film.path, periods="1.2-3.6", output=parquet, overlay=tmp_path / "first.png"
    )
    table.write_csv(csv)
    summaries = [playstate.analyze(each).summary for each in (parquet, csv, table)]
    for summary in summaries:
        assert summary["teams"] == ["red", "white"]
        assert summary["data_quality"]["notes"][0].startswith("Tracked from video")
    assert summaries[0]["videos"] == [{"path": str(film.path), "period": 1, "offset_s": 1.2}]
    assert cv2.imread(str(tmp_path / "first.png")).shape[1::-1] == SIZE


@pytest.mark.parametrize(
    ("scale", "cause"),
    [(1, "the camera moves"), (0.67, "on the paint"), (2, "outside the picture")],
)
def test_marks_that_do_not_fit_the_video_are_refused(film, scale, cause):
    camera = film.cameras[len(film.cameras) // 2]
    points = geometry.picture_grid(SIZE, 170)[5:]
    marks = np.hstack(
        [geometry.on_ground(camera, points), scale * geometry.to_pixels(points, SIZE)]
    )
    marks = pl.DataFrame(marks.round(2), ["x", "y", "pixel_x", "pixel_y"], orient="row")
    with pytest.raises(Refusal, match=cause):
        playstate.track(film.path, pitch_points=marks)


def test_a_small_pitch_is_measured(tmp_path):
    play, pitch = real_play().between(0, 1), Pitch(96, 60)
    camera = geometry.aimed_camera(np.array([0, -62.0, 22]), np.array([20, -5.0]), 0.8, pitch)
    path = write_video(
        tmp_path / "small.mp4",
        [picture_of(play, at, camera, SIZE) for at in range(6)],
        play.time[:6],
        RATE,
    )
    analysis = playstate.analyze(path)
    assert list(analysis.summary["pitch"].values()) == pytest.approx([96, 60], abs=1)
    assert checked(analysis.tracking, play)["error"].median() < 0.5


def test_marks_place_a_fixed_wide_lens(tmp_path):
    play, size = real_play().between(40, 41), (1920, 1080)
    camera = geometry.aimed_camera(np.array([0, -48.0, 14]), np.array([0, -10.0]), 0.42, Pitch())
    camera[geometry.BARREL] = -1.6
    cv2.imwrite(str(tmp_path / "wide.png"), picture_of(play, 0, camera, size)[..., ::-1])
    ground = np.array([(-52.5, 34), (52.5, 34), (36, -20.16), (-36, -20.16), (0, -34.0)])
    pixels = geometry.to_pixels(geometry.project(camera, ground), size).round()
    marks = pl.DataFrame(
        np.hstack([ground, pixels]), ["x", "y", "pixel_x", "pixel_y"], orient="row"
    )
    rows = checked(playstate.track(tmp_path / "wide.png", pitch_points=marks), play)
    assert len(rows) >= 17 and rows["error"].median() < 0.5


def test_a_stopped_run_carries_on_from_its_finished_chunks(film, folder, tmp_path, monkeypatch):
    starts, scan, kept = [], watch.scan, tmp_path / "kept"

    def stops_once(*arguments):
        starts.append(arguments[-1])
        found = scan(*arguments)
        if arguments[-1] > 0 and len(starts) <= 2:
            raise KeyboardInterrupt
        return found

    monkeypatch.setattr(watch, "scan", stops_once)
    with pytest.raises(KeyboardInterrupt):
        playstate.track(film.path, checkpoints=kept)
    resumed = playstate.analyze(film.path, checkpoints=kept)
    assert sorted(starts) == [0, max(starts), max(starts)]
    assert resumed.tracking.equals(pl.read_parquet(folder / "tracking.parquet"))
    assert not kept.exists()


def test_a_season_tracks_its_videos_and_names_the_clubs_by_their_kits(film, tmp_path):
    (tmp_path / "in").mkdir()
    for half, frames in ((1, slice(0, 12)), (2, slice(12, 24))):
        write_video(
            tmp_path / "in" / f"cup half {half}.mp4",
            film.pictures[frames],
            film.play.time[:12],
            RATE,
        )
    (tmp_path / "in" / "fixtures.csv").write_text(
        "match,home,away,home_kit\ncup,City,Rovers,white\n"
    )
    season = playstate.analyze_season(tmp_path / "in", tmp_path / "out", jobs=1)
    assert season.team_matches["team", "distance_m"].rows() == [("City", None), ("Rovers", None)]
    table = pl.read_parquet(tmp_path / "out" / "matches" / "cup" / "tracking.parquet")
    rows = checked(table.filter(period=2, team="home"), film.play, film.play.time[12])
    assert (film.play.teams[rows["person"]] == 1).mean() > 0.9
    assert playstate.analyze_season(tmp_path / "in", tmp_path / "out").unchanged == ["cup"]


def test_a_long_video_with_no_pitch_is_refused_before_it_is_tracked(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (20, 18, 32, 3), np.uint8)
    path = write_video(
        tmp_path / "concert.mp4", [cv2.resize(each, (320, 180)) for each in noise], np.arange(20), 1
    )
    steps = []
    with pytest.raises(Refusal, match="no football pitch"):
        playstate.track(path, progress=steps.append)
    assert steps == ["Looking for the pitch"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("track VIDEO -o mine.csv", "not an earlier table from a video"),
        ("track VIDEO -o out.xlsx", "ends in .parquet or .csv"),
        ("track VIDEO -o out.csv --overlay VIDEO", "not an earlier overlay"),
        ("track VIDEO VIDEO -o out.csv", "given twice"),
        ("track VIDEO -o out.csv --periods 0:00-45:00", "past the video's end, at 0:06"),
        ("track VIDEO -o out.csv --periods 3-1", "ends before it starts"),
        ("track VIDEO -o out.csv --periods 0-3,2-5", "overlaps"),
        ("track mine.csv -o out.csv", "this is no video"),
        ("analyze VIDEO -o out --roster mine.csv", "no use with a video"),
        ("analyze mine.csv VIDEO -o out", "only videos"),
        ("analyze mine.csv -o out --teams A,B", "does not name the tracking's teams"),
    ],
)
def test_what_cannot_end_well_is_refused_and_costs_no_file(
    film, tmp_path, monkeypatch, capsys, words, cause
):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text("period,time,team,player,x,y\n1,0,home,1,0,0\n")
    assert command(*(film.path if word == "VIDEO" else word for word in words.split())) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.csv"]


def test_thousands_of_tracks_are_read_back_into_a_few_columns():
    time, player = np.meshgrid(np.arange(3000) / 5, np.arange(10), indexing="ij")
    table = pl.DataFrame(
        {
            "period": 1,
            "time": time.ravel(),
            "team": np.where(player < 5, "red", "white").ravel(),
            "number": (10 * (time // 2) + player).astype(int).ravel(),
            "x": (9 * player - 40 + np.sin(time)).ravel(),
            "y": 30 * np.cos(time / 9 + player).ravel(),
        }
    )
    table = table.with_columns(player="?" + pl.col("number").cast(str)).drop("number")
    match = read_match(table, pitch="105x68", units="metres")
    assert table["player"].n_unique() == 3000 and len(match.players) <= 20
    assert np.isfinite(match.periods[0].positions[..., 0]).sum() == len(table)


def test_a_real_clip_gives_both_teams_and_nothing_in_its_close_up(shared_data):
    table = playstate.track(shared_data / "clips" / "ends-on-close-up.mp4")
    in_view = table.filter(pl.col("team") != "ball").group_by("time", "team").len()
    assert 7.5 < table["time"].max() < 8.3
    assert (
        in_view["team"].n_unique() == 2
        and in_view["len"].median() >= 5
        and in_view["len"].max() <= 11
    )
    assert table.filter(player="?GK")["x"].mean() < -45
