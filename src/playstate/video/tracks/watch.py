"""Gets through one video: finds its camera, then scans it in chunks on all cores, and resumably."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from threading import Event, Lock

import numpy as np
import polars as pl

from playstate import __version__
from playstate.core.arrays import Floats, Picture, Size
from playstate.core.disk import checksum, refusing_os_errors, replace_file
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.parallel import in_step
from playstate.models.file import Model
from playstate.models.network import Network
from playstate.video.camera.fixed import FixedCamera, check_on_lines, fixed_camera
from playstate.video.camera.follow import Follower
from playstate.video.camera.maps import pitch_maps
from playstate.video.camera.paint import whiteness
from playstate.video.camera.survey import Survey, View, survey_of, view_of
from playstate.video.detection.search import QUICK, THOROUGH
from playstate.video.file import Video
from playstate.video.tracks.scan import CameraSource, scan
from playstate.video.tracks.sightings import Sightings

Span = tuple[float, float]

_CHUNK_S = (3.0, 30.0)
_LEAD_IN_S = 1.0
_SURVEY_VIEWS, _SURVEY_APART_S = (5, 40), 3.0
_FEWEST_VIEWS = 3
_MOST_THREADS = 16
_MARKS_FRAMES = 5
_WIDER = "Give a wide view of a match from beside the pitch; or, for a fixed camera, --pitch-points"
_CHECKPOINT_ENDING = ".sightings"


class NoPitch(Refusal):
    """Beside tracking, this need not end the analysis."""


@dataclass(frozen=True)
class Rates:
    """About how many frames a second are looked at."""

    whole_hz: float
    ball_hz: float

    def steps_s(self, video: Video) -> tuple[float, float]:
        """The same as times, each a whole number of frames."""
        ball_s = max(round(video.rate_hz / self.ball_hz), 1) / video.rate_hz
        return max(round(1 / (ball_s * self.whole_hz)), 1) * ball_s, ball_s


ALONE = Rates(8, 8)
WITH_TOUCHES = Rates(8, 25)
BESIDE_TRACKING = Rates(4, 25)  # the tracks know how people move between snapshots


@dataclass(frozen=True, eq=False)
class Stretch:
    """A part of a video that is to be scanned, with the camera that will be followed through it."""

    video: Video
    span: Span
    camera: Survey | Floats  # or one that is fixed

    @property
    def size(self) -> Size:
        return square_size(self.video)

    @property
    def chunks(self) -> list[Span]:
        seconds = self.span[1] - self.span[0]
        count = max(round(seconds / np.clip(seconds / 4, *_CHUNK_S)), 1)
        return list(pairwise(np.linspace(*self.span, count + 1).tolist()))


def square_size(video: Video) -> Size:
    """The size at which the video's pixels are square, as the networks need them."""
    return round(video.size[0] * video.pixel_shape), video.size[1]


def surveyed(video: Video, span: Span, model: Model) -> Survey:
    """Looks at frames from all through the span, and at more if few of them show the pitch."""
    network = Network(model.parts["pitch.onnx"])
    seconds = span[1] - span[0]
    count = int(
        min(np.clip(seconds / _SURVEY_APART_S, *_SURVEY_VIEWS), max(seconds * video.rate_hz, 1))
    )
    views: list[View] = []
    for snapshots in (count, 3 * count)[: 1 + (count > 1)]:
        pictures = video.glimpses(_spread_over(span, snapshots), square_size(video))
        found = in_step(lambda each: view_of(pitch_maps(network, each), whiteness(each)), pictures)
        views = [view for view in found if view] or views
        if len(views) >= min(_FEWEST_VIEWS, count):
            break
    if not views:
        raise NoPitch(video.path, "no football pitch can be made out in it", _WIDER)
    return survey_of(views)


def fitted_to_marks(
    video: Video, span: Span, source: str, marks: Floats, model: Model, pitch: Pitch
) -> Floats:
    """On the median of a few frames, in which the players are gone from the lines."""
    pictures = list(video.glimpses(_spread_over(span, _MARKS_FRAMES), square_size(video)))
    still = np.sort(pictures, axis=0)[len(pictures) // 2]
    camera = fixed_camera(source, marks * [1, 1, video.pixel_shape, 1], still, pitch)
    network = Network(model.parts["pitch.onnx"])
    check_on_lines(source, camera, (pitch_maps(network, each) for each in pictures))
    return camera


def watch(
    stretches: Sequence[Stretch],
    model: Model,
    checkpoints: Path | None,
    report: Callable[[float], None],
    rates: Rates = ALONE,
) -> list[Sightings]:
    """`report` is told how many seconds are done. Chunks in `checkpoints` are not redone."""
    detector, pitch_network = (
        Network(model.parts[f"{name}.onnx"]) for name in ("detector", "pitch")
    )
    digest = checksum(model.parts["detector.onnx"] + model.parts["pitch.onnx"])
    stopped, lock, done_s = Event(), Lock(), 0.0

    def advance(seconds: float) -> None:
        nonlocal done_s
        with lock:
            done_s += seconds

    def frames(
        stretch: Stretch, chunk: Span, step_s: float, lead_out_s: float
    ) -> Iterator[tuple[float, Picture]]:
        reached = chunk[0]
        start = chunk[0] - _LEAD_IN_S * isinstance(stretch.camera, Survey)
        for time, picture in stretch.video.sampled(
            start, chunk[1] + lead_out_s, step_s, stretch.size
        ):
            if stopped.is_set():
                raise InterruptedError
            reached, before = float(np.clip(time, reached, chunk[1])), reached
            advance(reached - before)
            yield time, picture
        advance(chunk[1] - reached)

    def scanned(stretch: Stretch, chunk: Span) -> Sightings:
        path = (
            checkpoints
            and checkpoints / f"{_key(stretch, chunk, digest, rates)}{_CHECKPOINT_ENDING}"
        )
        if path and path.exists():
            advance(chunk[1] - chunk[0])
            return Sightings.from_bytes(path.read_bytes())
        camera = stretch.camera
        source: CameraSource = (
            Follower(pitch_network, camera, stretch.size)
            if isinstance(camera, Survey)
            else FixedCamera(camera)
        )
        effort = THOROUGH if stretch.video.is_still else QUICK
        whole_s, ball_s = rates.steps_s(stretch.video)
        snapshot_every_s = whole_s * (whole_s > ball_s)
        # The ball is followed from one snapshot to the next, so the last needs one after it.
        pictures = frames(stretch, chunk, ball_s, snapshot_every_s)
        found = scan(pictures, stretch.size, source, detector, effort, snapshot_every_s, chunk[0])
        found = found.between(*chunk)
        if path:
            with refusing_os_errors(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(path, found.to_bytes())
        return found

    cores = pl.thread_pool_size()  # which a season shares out between its matches
    with ThreadPoolExecutor(min(cores, _MOST_THREADS)) as pool:
        try:
            work = [
                [pool.submit(scanned, each, chunk) for chunk in each.chunks] for each in stretches
            ]
            for future in (future for futures in work for future in futures):
                while not wait([future], timeout=0.2).done:
                    report(done_s)
                future.result()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
    return [Sightings.joined([future.result() for future in futures]) for futures in work]


def remove_checkpoints(folder: Path) -> None:
    """And the folder, unless it holds anything else."""
    for path in folder.glob(f"*{_CHECKPOINT_ENDING}*"):
        path.unlink()
    with suppress(OSError):
        folder.rmdir()


def _spread_over(span: Span, count: int) -> Floats:
    return span[0] + (np.arange(count) + 0.5) / count * (span[1] - span[0])


def _key(stretch: Stretch, chunk: Span, model_digest: str, rates: Rates) -> str:
    """Everything that a chunk's result depends on."""
    stat, camera = stretch.video.path.stat(), stretch.camera
    cameras = [stand.camera for stand in camera.stands] if isinstance(camera, Survey) else [camera]
    facts = [
        __version__,
        model_digest,
        stat.st_size,
        stat.st_mtime_ns,
        chunk,
        rates.steps_s(stretch.video),
        np.round(cameras, 3).tolist(),
    ]
    return checksum(json.dumps(facts).encode())[:24]
