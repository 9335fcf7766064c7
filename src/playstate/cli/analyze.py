"""`playstate analyze`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from playstate.cli.options import (
    Columns,
    Corners,
    Direction,
    Encoding,
    Meta,
    Models,
    NoBall,
    Output,
    Periods,
    PitchPoints,
    PitchSize,
    Roster,
    Tracking,
    Units,
    VideoOffsets,
    Videos,
)
from playstate.cli.terminal import progress


class Only(StrEnum):
    status = "status"


def analyze(
    tracking: Tracking,
    output: Output,
    meta: Meta = None,
    pitch: PitchSize = None,
    units: Units = None,
    roster: Roster = None,
    columns: Columns = None,
    direction: Direction = None,
    corners: Corners = None,
    periods: Periods = None,
    encoding: Encoding = "utf-8",
    no_ball: NoBall = False,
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
        meta=meta or (),
        pitch=pitch,
        units=units,
        roster=roster,
        columns=columns,
        direction=direction,
        corners=corners,
        periods=periods,
        encoding=encoding,
        use_ball=not no_ball,
        only=only and only.value,
        model=model or (),
        video=video or (),
        video_offset=video_offset or (),
        pitch_points=pitch_points,
    )


def run_analysis(source: Path, folder: Path, title: str, **options: Any) -> None:
    from playstate import analysis
    from playstate.cli.digest import digest
    from playstate.folder.write import check_folder
    from playstate.read.sources import tracking_in

    folder = folder.expanduser()
    tracking = tracking_in(source, options.get("corners"), options.get("periods"))
    check_folder(folder, tracking or source)
    with progress() as report:
        result = analysis.analyze(source, progress=report, **options)
        report("Writing the match folder")
        result.write(folder)
    print(digest(result, title, folder))
