"""A match's video as the tracking table: in Python, as a file, and as a Match to analyse."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from playstate.core.csv_text import csv_bytes
from playstate.core.disk import replace_file, replacing
from playstate.core.errors import Refusal
from playstate.core.files import UTF_8
from playstate.core.match import Match
from playstate.core.progress import Progress, as_progress, silent
from playstate.folder.output import output_file
from playstate.models.choice import ModelChoice, choose_models
from playstate.models.file import Model
from playstate.models.methods import method_of
from playstate.read.options import Paths, ReadOptions, as_paths
from playstate.read.tracking.assemble import assemble
from playstate.read.tracking.direction import parse_direction
from playstate.read.tracking.long_table import open_tracking, read_tracking_table

if TYPE_CHECKING:
    from playstate.video.tracks.tracker import Tracked

_HEADER = b"period,time,team,player,x,y,z,box_x,box_y,box_w,box_h\n"
_NOT_FOR_VIDEO = ("meta", "units", "roster", "columns", "corners")


def track(
    video: Paths,
    *,
    periods: Any = None,
    pitch: Any = None,
    pitch_points: Any = None,
    teams: Any = None,
    model: ModelChoice | Iterable[ModelChoice] = (),
    output: str | PathLike[str] | None = None,
    overlay: str | PathLike[str] | None = None,
    checkpoints: str | PathLike[str] | None = None,
    encoding: str = UTF_8,
    progress: Callable[..., object] = silent,
) -> pl.DataFrame:
    """The players and the ball in a match's video, as the tracking table.

    Args:
        video: One file for the match, or one for each period. A picture is a video of one frame.
        periods: Each period's start and end in the video: "2:10-49:30,1:04:05-1:52:00", pairs, or
            a table. Without it they are found.
        pitch: The size in metres, such as "100x64". Without it, it is measured.
        pitch_points: For a fixed camera, a table of `x, y, pixel_x, pixel_y`.
        teams: Names by shirt colour, {"red": "Rovers", "white": "City"}; or two names, first the
            team that starts on the left. Without it, teams are called by their colours.
        model: A tracker from `train_tracker`, or its path.
        output: A file to write the table to, ending in .parquet or .csv.
        overlay: An MP4 file in which to draw what was found, or a PNG file for the first frame.
        checkpoints: A folder in which finished work is kept, so that a call that was stopped can
            be repeated quickly. It is removed on success.
        encoding: That of the text files.
        progress: As for `analyze`.

    Raises:
        Refusal: The input cannot be used. The message has the file, the cause and the remedy.
    """
    options = ReadOptions(periods=periods, pitch=pitch, encoding=encoding)
    given = {
        "teams": teams,
        "pitch_points": pitch_points,
        "overlay": overlay,
        "checkpoints": checkpoints,
    }
    return track_to_file(video, output, model, options, as_progress(progress), **given).table


def track_to_file(
    video: Paths,
    output: str | PathLike[str] | None,
    model: ModelChoice | Iterable[ModelChoice],
    options: ReadOptions,
    progress: Progress,
    **given: Any,
) -> "Tracked":
    tracker = choose_models(model, ["tracker"])["tracker"]
    with ExitStack() as stack:
        target = output and stack.enter_context(_table_file(Path(output).expanduser()))
        tracked = stack.enter_context(tracking(video, tracker, options, progress, **given))
        if target:
            replace_file(target, _as_file(tracked, target))
    return tracked


@contextmanager
def tracking(
    video: Paths,
    tracker: Model,
    options: ReadOptions,
    progress: Progress,
    *,
    overlay: str | PathLike[str] | None,
    checkpoints: str | PathLike[str] | None,
    **tracker_options: Any,
) -> Iterator["Tracked"]:
    """The checkpoints last until the caller has done with the result."""
    for name in _NOT_FOR_VIDEO:
        if getattr(options, name) not in (None, ()):
            raise Refusal(f"--{name}", "it has no use with a video", "Leave it out")
    paths = [path.expanduser() for path in as_paths(video)]
    kept = Path(checkpoints).expanduser() if checkpoints else None
    with ExitStack() as stack:
        target = overlay and stack.enter_context(_overlay_file(Path(overlay).expanduser(), paths))
        run = method_of(tracker).runner()
        tracked = run(
            paths, tracker, options, checkpoints=kept, progress=progress, **tracker_options
        )
        if target:
            _draw(tracked, target, progress)
    yield tracked
    if kept:
        from playstate.video.tracks.watch import remove_checkpoints

        remove_checkpoints(kept)


def as_match(tracked: "Tracked", options: ReadOptions) -> Match:
    """What reading the tracked table's Parquet file would give."""
    name = tracked.periods[0].video.path.name
    table = replace(open_tracking(tracked.table), source=name, metadata=_metadata(tracked))
    match = assemble(read_tracking_table(table, {}), ReadOptions(use_ball=options.use_ball))
    return replace(match, direction=parse_direction(options.direction) or match.direction)


def _metadata(tracked: "Tracked") -> dict[str, str]:
    about: dict[str, Any] = {
        "pitch": asdict(tracked.pitch),
        "players": [],
        "from_video": tracked.facts(),
    }
    about["videos"] = [each.as_json() for each in tracked.recordings]
    return {"playstate": json.dumps(about)}


def _as_file(tracked: "Tracked", path: Path) -> bytes:
    if path.suffix.lower() == ".csv":
        return csv_bytes(tracked.table)
    tracked.table.write_parquet(file := io.BytesIO(), metadata=_metadata(tracked))
    return file.getvalue()


def _table_file(path: Path) -> Any:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise Refusal(
            path, "this ending is no kind of table", "Give -o a name that ends in .parquet or .csv"
        )
    return output_file(path, "table from a video", _is_tracked_table)


def _is_tracked_table(path: Path) -> bool:
    with path.open("rb") as file, suppress(pl.exceptions.PolarsError):
        head = file.read(4096)
        if head.startswith(b"PAR1"):
            return "from_video" in pl.read_parquet_metadata(path).get("playstate", "")
        return not head or (head.startswith(_HEADER) and b",?" in head)
    return False


def _overlay_file(path: Path, videos: list[Path]) -> Any:
    from playstate.video.file import tags_of
    from playstate.video.overlay import TAG

    def has_tag(file: Path) -> bool:
        with file.open("rb") as stream:
            head = stream.read(200)
        return (
            TAG.encode() in head
            if head.startswith(b"\x89PNG")
            else tags_of(file).get("comment") == TAG
        )

    def is_earlier(file: Path) -> bool:
        with suppress(Refusal):
            is_input = any(video.exists() and file.samefile(video) for video in videos)
            return not is_input and (not file.stat().st_size or has_tag(file))
        return False

    if path.suffix.lower() not in (".mp4", ".png"):
        remedy = "Give --overlay a name that ends in .mp4, or in .png for the first frame"
        raise Refusal(path, "this ending is no kind of overlay", remedy)
    return output_file(path, "overlay", is_earlier, "--overlay")


def _draw(tracked: "Tracked", path: Path, progress: Progress) -> None:
    from playstate.video.overlay import write_overlay, write_still

    with replacing(path) as unfinished:
        if path.suffix.lower() == ".png":
            write_still(tracked, unfinished)
        else:
            write_overlay(tracked, unfinished, progress)
