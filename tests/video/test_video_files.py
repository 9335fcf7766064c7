from fractions import Fraction

import numpy as np
import pytest
from filmed_game import write_video

from playstate import Refusal
from playstate.core.recording import Recording
from playstate.video.evidence.footage import Footage
from playstate.video.file import open_video


def counting(frames, first=0):
    """Each picture shows its own number, in binary stripes."""
    for number in range(first, first + frames):
        bits = (number >> np.arange(12)) & 1
        yield np.tile(np.repeat(255 * bits, 8).astype(np.uint8)[:, None], (32, 1, 3))


def numbers(images):
    return [int((image[16, 4::8, 1] > 128) @ (1 << np.arange(12))) for image in images]


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.mp4", "libx264", 25),
        ("a.mov", "mpeg4", Fraction(30000, 1001)),
        ("a.mkv", "libx264", 50),
        ("a.webm", "libvpx", 10),
        ("a.ts", "mpeg2video", 25),
        ("a.avi", "mpeg4", 30),
    ],
)
def test_the_frame_at_a_time_is_found_in_any_container(tmp_path, name, codec, rate):
    video = open_video(write_video(tmp_path / name, counting(round(30 * rate)), rate, codec))
    assert video.size == (96, 32)
    assert video.duration_s == pytest.approx(30, abs=0.11)
    for times in ([0, 0.4, 0.4, 1.0, 25.0, 29.8], [17.2]):
        assert numbers(video.frames(np.array(times))) == [round(time * rate) for time in times]


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})]
)
def test_a_file_that_is_cut_off_is_refused(tmp_path, name, options):
    path = write_video(tmp_path / name, counting(750), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(Refusal, match="cut off"):
        open_video(path)


@pytest.mark.parametrize("content", [None, b"", b"period,time\n1,0\n"])
def test_what_is_no_video_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(Refusal, match=r"no such file|no video") as refusal:
        open_video(tmp_path / "a.mp4")
    assert refusal.value.source.endswith("a.mp4")


def test_clips_lie_on_the_periods_clock_with_black_between(tmp_path):
    clips = [
        Recording(write_video(tmp_path / f"{first}.mp4", counting(25, first)), 2, -first / 25)
        for first in (250, 100)
    ]
    footage, times = Footage(clips), np.array([3.9, 4.0, 4.96, 5.0, 10.2])
    assert footage.covers(2, times).tolist() == [False, True, True, False, True]
    assert numbers(footage.frames(2, times)) == [0, 100, 124, 0, 255]
    assert not footage.shows(1)
