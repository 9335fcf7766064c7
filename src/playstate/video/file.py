"""One video file: its size and length, and its frames at any times."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from playstate.core.arrays import Floats, Picture, Size
from playstate.core.errors import Refusal
from playstate.core.files import PICTURE_ENDINGS

_SEEK_BEYOND_S = 12.0  # over a shorter gap, decoding on is as quick as going back to a key frame
_KEY_FRAMES_BEYOND_S = 5.0
_MOST_MISSING_S = 1.0
_LONGEST_FRAME_S = 2.0
_COPY_AGAIN = "Copy or export the video again"
# Before version 19, PyAV fails on a tag that is not UTF-8 unless it is told otherwise.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)


@dataclass(frozen=True)
class Video:
    """Times count from the first frame. The size is as a player shows it, turned upright."""

    path: Path
    size: Size
    duration_s: float
    rate_hz: float
    first_timestamp_s: float
    pixel_shape: float = 1.0  # a pixel's width over its height, as a player shows it

    def frames(self, times: Floats, size: Size | None = None) -> Iterator[Picture]:
        """The frame nearest to each of the rising `times`. Only two are held at once."""
        scaler = VideoReformatter()
        shown, image = None, None
        with opened(self.path) as container:
            for frame in self.nearest_frames(container, times):
                if image is None or frame is not shown:
                    shown, image = frame, upright(frame, size or self.size, scaler)
                yield image

    @property
    def is_still(self) -> bool:
        return self.duration_s * self.rate_hz < 1.5

    def glimpses(self, times: Floats, size: Size) -> Iterator[Picture]:
        """Frames near the rising `times`: far apart, the key frames, which are quick to reach."""
        if self.is_still or (
            np.diff(times).min(initial=np.inf) < _KEY_FRAMES_BEYOND_S and len(times) > 1
        ):
            yield from self.frames(times[:1] * 0 if self.is_still else times, size)
            return
        scaler = VideoReformatter()
        with opened(self.path) as container:
            for time in (times + self.first_timestamp_s).tolist():
                if frame := _decode_from(container, time, self.first_timestamp_s)[1]:
                    yield upright(frame, size, scaler)

    def sampled(
        self, start: float, end: float, step_s: float, size: Size
    ) -> Iterator[tuple[float, Picture]]:
        """A frame for about every `step_s`, each with its own time, however uneven the frames are.

        Which frames those are does not depend on `start`, so stretches can be read separately.
        """
        scaler, slack_s = VideoReformatter(), 0.4 / self.rate_hz
        with opened(self.path) as container:
            decoded, last_step = _decoded(container), -1.0
            if start > step_s:
                first_s = self.first_timestamp_s
                decoded, first = _decode_from(container, first_s + start - step_s, first_s)
                decoded = chain([first] if first else [], decoded)
            for frame in decoded:
                time = round(_time_s(frame) - self.first_timestamp_s, 6)
                if time >= end:
                    break
                if (step := (time + slack_s) // step_s) > last_step:
                    last_step = step
                    if time >= start:
                        yield time, upright(frame, size, scaler)

    def nearest_frames(self, container: InputContainer, times: Floats) -> Iterator[av.VideoFrame]:
        decoded = _decoded(container)
        before = after = None
        for time in (times + self.first_timestamp_s).tolist():
            reached = self.first_timestamp_s if after is None else _time_s(after)
            if time - reached > (1 / self.rate_hz if after is None else _SEEK_BEYOND_S):
                decoded, after = _decode_from(container, time, self.first_timestamp_s)
                before = None
            while after is None or _time_s(after) < time:
                if (following := next(decoded, None)) is None:
                    break
                before, after = after, following
            is_before = before and after and time - _time_s(before) < _time_s(after) - time
            frame = before if is_before else after
            if frame is None or abs(_time_s(frame) - time) > _LONGEST_FRAME_S:
                cause = f"the video has no picture at {time - self.first_timestamp_s:.0f} s"
                raise Refusal(self.path, f"{cause}, so it is damaged or cut off", _COPY_AGAIN)
            yield frame


def open_video(path: Path) -> Video:
    """Reads only the two ends of the file."""
    with opened(path) as container:
        stream = container.streams.video[0]
        first = next(container.decode(stream), None)
        if first is None:
            raise Refusal(path, "the video has no pictures", _COPY_AGAIN)
        if first.pts is None:
            cause = "this is a bare stream, whose frames have no times"
            raise Refusal(path, cause, "Give a video file, such as an MP4")
        first_s = _time_s(first)
        size = (first.height, first.width) if first.rotation % 180 else (first.width, first.height)
        shape = float(stream.sample_aspect_ratio or 1) ** (-1 if first.rotation % 180 else 1)
        if path.suffix.lower() in PICTURE_ENDINGS:
            return Video(path, size, 1.0, 1.0, first_s)
        rate_hz = float(stream.average_rate or stream.guessed_rate or 25)
        stated_s = _stated_end_s(container)
        end_s = _last_timestamp_s(container, stated_s, first_s) + 1 / rate_hz
        if stated_s - end_s > _MOST_MISSING_S:
            cause = (
                f"the video is cut off: it should last {stated_s - first_s:.0f} s, "
                f"and ends after {end_s - first_s:.0f} s"
            )
            raise Refusal(path, cause, _COPY_AGAIN)
        return Video(path, size, end_s - first_s, rate_hz, first_s, shape)


def tags_of(path: Path) -> dict[str, str]:
    with opened(path) as container:
        return dict(container.metadata)


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    if not path.is_file():
        raise Refusal(path, "there is no such file", "Check the video's name")
    try:
        # A playlist names other files and addresses. FFmpeg must not follow it onto the network.
        options = {"protocol_whitelist": "file"}
        with av.open(str(path.absolute()), options=options, **_ANY_TAGS) as container:
            if not container.streams.video:
                raise Refusal(path, "this file holds no video", "Give the match's video")
            container.streams.video[0].codec_context.thread_type = "AUTO"
            yield container
    except av.FFmpegError as error:
        cause = f"this is no video, or it is damaged or cut off ({error.strerror})"
        raise Refusal(path, cause, _COPY_AGAIN) from error


def _stated_end_s(container: InputContainer) -> float:
    """By the file's header; 0 if it does not say. Sound may run on after the pictures."""
    stream = container.streams.video[0]
    assert stream.time_base is not None
    if stream.duration:
        ticks = max(stream.duration, stream.frames if container.format.name == "avi" else 0)
        return float(((stream.start_time or 0) + ticks) * stream.time_base)
    if clock := stream.metadata.get("DURATION"):  # Matroska's, as hours:minutes:seconds
        return float(np.polyval([float(part) for part in clock.split(":")], 60))
    return (container.duration or 0) / av.time_base


def _last_timestamp_s(container: InputContainer, stated_s: float, first_s: float) -> float:
    stream = container.streams.video[0]
    assert stream.time_base is not None
    # A file that is cut off has nothing near its stated end, and is then read through.
    for start_s in (max(first_s, stated_s - _SEEK_BEYOND_S), first_s):
        container.seek(int(start_s / stream.time_base), stream=stream)
        stamps = (packet.pts or packet.dts or 0 for packet in container.demux(stream))
        if last := max(stamps, default=0):
            return float(last * stream.time_base)
    return first_s


def _decoded(container: InputContainer) -> Iterator[av.VideoFrame]:
    """Goes on past a damaged packet, as a player does: one in an hour is usual in a recording."""
    for packet in container.demux(video=0):
        with suppress(av.InvalidDataError):
            yield from (frame for frame in packet.decode() if frame.pts is not None)


def _time_s(frame: av.VideoFrame) -> float:
    assert frame.time is not None  # frames with no timestamp are skipped or refused
    return frame.time


def _decode_from(
    container: InputContainer, time_s: float, first_s: float
) -> tuple[Iterator[av.VideoFrame], av.VideoFrame | None]:
    """Goes to a frame no later than `time_s`. A file with no index overshoots, so it backs off."""
    stream = container.streams.video[0]
    assert stream.time_base is not None
    back_s = 0.0
    while True:
        container.seek(int((time_s - back_s) / stream.time_base), stream=stream)
        decoded = _decoded(container)
        frame = next(decoded, None)
        if (frame is not None and _time_s(frame) <= time_s) or time_s - back_s < first_s:
            return decoded, frame
        back_s = 2 * back_s + 1


def upright(frame: av.VideoFrame, size: Size, scaler: VideoReformatter) -> Picture:
    turns = round(frame.rotation / 90)
    width, height = size[::-1] if turns % 2 else size
    scaled = scaler.reformat(frame, width, height, "rgb24", interpolation="AREA")
    return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), turns), np.uint8)
