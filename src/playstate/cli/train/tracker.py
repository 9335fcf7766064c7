"""`playstate train tracker`."""

import shlex
import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playstate.cli.reading import Reading, with_reading_options
from playstate.cli.terminal import progress
from playstate.cli.train.shared import (
    FROM_NOTHING,
    Device,
    Licence,
    ModelFile,
    Seed,
    choose_method,
    option_words,
    save_trained,
)
from playstate.models.file import check_destination
from playstate.models.methods import DEFAULT


@with_reading_options("encoding")
def tracker(
    folders: Annotated[
        list[Path],
        Argument(
            metavar="FOLDER...",
            help="Pictures with boxes.csv or marks.csv, or in YOLO's layout; "
            "or match folders with boxes and a video.",
        ),
    ],
    output: ModelFile,
    start: Annotated[
        str | None,
        Option(
            "--from",
            metavar="NAME_OR_PATH",
            help="A tracker to start from, or `nothing`. Unless given, the shipped one.",
        ),
    ] = None,
    steps: Annotated[
        int | None,
        Option(min=1, help="Of the detector: 2,000 unless given, or 32,000 from nothing."),
    ] = None,
    device: Device = None,
    seed: Seed = 0,
    licence: Licence = None,
    *,
    reading: Reading,
) -> None:
    """Learn to find people, the ball and the pitch, from labelled pictures.

    Run the same command again to carry on after it was stopped.
    """
    method, options = choose_method(
        "tracker", DEFAULT, {"start": start, "steps": steps, "device": device}
    )
    options |= {"seed": seed}
    words = [
        "playstate",
        "train",
        "tracker",
        *(each.resolve().name for each in folders),
        *option_words(options),
    ]
    train = method.trainer()
    check_destination(output)
    checkpoints = output.with_name(f"{output.name}.checkpoints")
    if start == FROM_NOTHING:
        options["start"] = None
    with progress() as report:
        model = train(folders, **options, **reading, checkpoints=checkpoints, progress=report)
    save_trained(model, words, licence, output)
    shutil.rmtree(checkpoints)
    print(f"Done. Use it with: playstate analyze VIDEO --model {shlex.quote(str(output))}")
