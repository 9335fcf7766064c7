"""`playstate sync`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playstate.cli.options import (
    Columns,
    Corners,
    Direction,
    Encoding,
    Meta,
    Models,
    NoBall,
    Periods,
    PitchSize,
    Roster,
    Tracking,
    Units,
)
from playstate.cli.terminal import progress


def sync(
    tracking: Tracking,
    actions: Annotated[
        Path,
        Argument(metavar="ACTIONS", help="An actions table (CSV, Parquet) or a provider's events."),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The .csv or .parquet file to write.")
    ],
    events_meta: Annotated[
        Path | None,
        Option(metavar="FILE", help="The event provider's second file, such as its line-ups."),
    ] = None,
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
    model: Models = None,
) -> None:
    """Move a provider's event times onto the touches."""
    from playstate.sync import sync_events
    from playstate.sync.output import check_output, digest, write_events

    output = output.expanduser()
    check_output(output, [tracking, actions, events_meta, roster, *(meta or ())])
    with progress() as report:
        synced = sync_events(
            tracking,
            actions,
            events_meta=events_meta or (),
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
            model=model or (),
            progress=report,
        )
        write_events(synced.events, output)
    print(f"{digest(synced)}\nWrote {output}")
