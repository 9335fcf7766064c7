"""`playstate train status`."""

from typing import Annotated, Any

from typer import Option

from playstate.cli.options import Encoding, Meta, PitchSize, Units
from playstate.cli.train.shared import (
    Folders,
    Licence,
    ModelFile,
    Seed,
    SimulatedShare,
    Start,
    Steps,
    choose_method,
    method_option,
    train_on_folders,
)
from playstate.models.methods import DEFAULT


def status(
    output: ModelFile,
    folders: Folders = None,
    method: Annotated[str, method_option("status")] = DEFAULT,
    steps: Steps = None,
    start: Start = None,
    simulated_share: SimulatedShare = None,
    every_nth_frame: Annotated[
        int | None, Option(min=1, help="lang-*: learn from every nth frame at 25 Hz.")
    ] = None,
    trials: Annotated[int | None, Option(min=1, help="lang-*: tries of a random search.")] = None,
    seed: Seed = 0,
    licence: Licence = None,
    meta: Meta = None,
    pitch: PitchSize = None,
    units: Units = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Learn when the ball is in play, from each folder's stoppages.csv."""
    given: dict[str, Any] = {"steps": steps, "start": start, "simulated_share": simulated_share}
    given |= {"every_nth_frame": every_nth_frame, "trials": trials}
    chosen, options = choose_method("status", method, given)
    train_on_folders(
        chosen,
        folders or [],
        reading={"meta": meta or (), "pitch": pitch, "units": units, "encoding": encoding},
        options=options | {"seed": seed},
        licence=licence,
        output=output,
    )
