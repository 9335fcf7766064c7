"""`playstate track`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playstate.cli.options import Models, Overlay, PitchPoints, Teams, checkpoints_beside
from playstate.cli.reading import Reading, with_reading_options
from playstate.cli.terminal import printable, progress


@with_reading_options("periods", "pitch", "encoding")
def track(
    videos: Annotated[
        list[Path],
        Argument(
            metavar="VIDEO...", help="One file for the match or one for each period, or a picture."
        ),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The table to write: .parquet or .csv.")
    ],
    *,
    reading: Reading,
    teams: Teams = None,
    pitch_points: PitchPoints = None,
    overlay: Overlay = None,
    model: Models = None,
) -> None:
    """Find the players and the ball in a match's video.

    Run the same command again to carry on after it was stopped.
    """
    from playstate.cli.digest import tracking_digest
    from playstate.read import ReadOptions
    from playstate.tracking import track_to_file

    given = {"teams": teams, "pitch_points": pitch_points, "overlay": overlay}
    with progress() as report:
        tracked = track_to_file(
            videos,
            output,
            model or (),
            ReadOptions(**reading),
            report,
            checkpoints=checkpoints_beside(output),
            **given,
        )
    print(tracking_digest(tracked))
    for path in filter(None, (output, overlay)):
        print(printable(f"Written to {path}"))
