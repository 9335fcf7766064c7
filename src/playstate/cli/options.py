"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Tracking = Annotated[
    Path,
    Argument(
        metavar="TRACKING",
        help="A tracking table (CSV, Parquet), a provider's file, a match folder or a GPS folder.",
    ),
]
Output = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The match folder to write.")]
Meta = Annotated[
    list[Path] | None, Option("--meta", metavar="FILE", help="A provider's other file. Repeatable.")
]
PitchSize = Annotated[
    str | None, Option("--pitch", metavar="105x68", help="The pitch's length and width in metres.")
]
Units = Annotated[
    str | None,
    Option(
        "--units",
        metavar="NAME",
        help="The units of a table's positions, where they are ambiguous: metres, centimetres, "
        "metres-from-corner, centimetres-from-corner, 0-1 or 0-100.",
    ),
]
Roster = Annotated[
    Path | None,
    Option("--roster", metavar="FILE", help="Team, player and any of name, role, on, off."),
]
Columns = Annotated[
    str | None,
    Option("--columns", metavar="time=Clock,...", help="A table's own names for our columns."),
]
Direction = Annotated[
    str | None,
    Option(
        "--direction",
        metavar="right|left",
        help="Which way the first team attacks in period 1, or a list with one for each period. "
        "Without it, the positions tell.",
    ),
]
Corners = Annotated[
    str | None,
    Option("--corners", metavar="FILE", help="For GPS: the corner flags' latitude and longitude."),
]
Periods = Annotated[
    str | None,
    Option(
        "--periods",
        metavar="15:00-15:47,...",
        help="For times of day: each period's kick-off and end, or a file of period, start, end.",
    ),
]
Encoding = Annotated[str, Option("--encoding", metavar="NAME", help="The text files' encoding.")]
NoBall = Annotated[bool, Option("--no-ball", help="Ignore the ball track.")]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="NAME_OR_PATH",
        help="A model to use in place of the shipped one for its task. Repeatable.",
    ),
]
Videos = Annotated[
    list[Path] | None,
    Option("--video", metavar="FILE", help="The match's video. Repeat it for one per period."),
]
VideoOffsets = Annotated[
    list[str] | None,
    Option(
        "--video-offset",
        metavar="TIME",
        help="The video's time when a period starts, such as 83.5 or 1:02:40. Once per period.",
    ),
]
PitchPoints = Annotated[
    Path | None,
    Option(
        "--pitch-points",
        metavar="FILE",
        help="For a fixed camera and no boxes: four or more rows of x, y, pixel_x, pixel_y.",
    ),
]
