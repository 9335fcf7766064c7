"""`playstate export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playstate.cli.options import VideoOffsets
from playstate.cli.terminal import printable
from playstate.export.formats import Clips, Format


def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="A match folder.")],
    format: Annotated[Format, Option(case_sensitive=False, help="The format to write.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")],
    match_id: Annotated[
        str | None, Option(metavar="ID", help="The match's id, in place of the folder's name.")
    ] = None,
    kick_off: Annotated[
        list[str] | None,
        Option(metavar="TIME", help="cdf: such as 2025-05-27T15:30+02:00. Once, or per period."),
    ] = None,
    video_offset: VideoOffsets = None,
    only: Annotated[Clips | None, Option(help="sportscode: just these clips.")] = None,
    period: Annotated[
        int | None, Option(metavar="N", help="sportscode: just this period, for its own video.")
    ] = None,
    lead: Annotated[
        float | None, Option(metavar="SECONDS", help="sportscode: how early each clip starts.")
    ] = None,
    lag: Annotated[
        float | None, Option(metavar="SECONDS", help="sportscode: how long each clip runs on.")
    ] = None,
) -> None:
    """Write a match in another tool's format."""
    from playstate.export.match import export_match

    notes = export_match(
        folder,
        format.value,
        output,
        match_id=match_id,
        kick_off=kick_off,
        video_offset=video_offset,
        only=only and only.value,
        period=period,
        lead=lead,
        lag=lag,
    )
    for line in (*(f"Note: {note}" for note in notes), f"Wrote {output}"):
        print(printable(line))
