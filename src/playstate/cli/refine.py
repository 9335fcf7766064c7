"""`playstate refine`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playstate.cli.reading import Reading, with_reading_options


@with_reading_options("encoding")
def refine(
    detections: Annotated[
        Path,
        Argument(metavar="DETECTIONS", help="FOOTPASS JSON, an actions table or a match folder."),
    ],
    model: Annotated[
        Path, Option("--model", metavar="MODEL", help="From `train refine`, for this detector.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="Written in the format that was read.")
    ],
    candidates: Annotated[
        bool, Option("--candidates", help="Add the less likely actions, for review.")
    ] = False,
    *,
    reading: Reading,
) -> None:
    """Make a detector's actions a legal, likely play-by-play."""
    from playstate.refine import refine_actions
    from playstate.refine.edits import EDITS

    refined = refine_actions(detections, model.expanduser(), **reading)
    refined.write(output, candidates=candidates)
    counts = {edit: (refined.actions["edit"] == edit).sum() for edit in EDITS}
    given = refined.source.rows.height
    counts["dropped"] = given - refined.actions.height + counts["inserted"]
    print(f"Made {refined.actions.height:,} actions of {given:,} detections:")
    print("  " + ", ".join(f"{count:,} {edit}" for edit, count in counts.items()))
    if unscored := refined.source.rows["confidence"].null_count():
        print(f"Detections with no score: {unscored:,}.")
    print(f"Wrote {output}" + f", with {refined.candidates.height:,} candidates" * candidates)
