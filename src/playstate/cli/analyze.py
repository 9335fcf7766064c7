"""`playstate analyze`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from playstate.cli.options import Models, Output, PitchPoints, Tracking, VideoOffsets, Videos
from playstate.cli.reading import OPTIONS, Reading, with_reading_options
from playstate.cli.terminal import progress


class Only(StrEnum):
    status = "status"


@with_reading_options(*OPTIONS)
def analyze(
    tracking: Tracking,
    output: Output,
    reading: Reading,
    only: Annotated[
        Only | None, Option(help="Write just status.parquet, stoppages.csv and summary.json.")
    ] = None,
    model: Models = None,
    video: Videos = None,
    video_offset: VideoOffsets = None,
    pitch_points: PitchPoints = None,
) -> None:
    """Find a match's stoppages, actions and running."""
    run_analysis(
        tracking,
        output,
        tracking.absolute().name,
        reading,
        only=only and only.value,
        model=model or (),
        video=video or (),
        video_offset=video_offset or (),
        pitch_points=pitch_points,
    )


def run_analysis(source: Path, folder: Path, title: str, reading: Reading, **options: Any) -> None:
    from playstate import analysis
    from playstate.cli.digest import digest
    from playstate.folder.write import check_folder
    from playstate.read import ReadOptions
    from playstate.read.sources import tracking_in

    folder = folder.expanduser()
    tracking = tracking_in(source, ReadOptions(**reading))
    check_folder(folder, tracking or source)
    with progress() as report:
        result = analysis.analyze(source, progress=report, **reading, **options)
        report("Writing the match folder")
        result.write(folder)
    print(digest(result, title, folder))
