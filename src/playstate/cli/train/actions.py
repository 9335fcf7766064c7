"""`playstate train actions`."""

from typing import Annotated, Any

from playstate.cli.options import Encoding, PitchSize, Units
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


def actions(
    output: ModelFile,
    folders: Folders = None,
    method: Annotated[str, method_option("actions")] = DEFAULT,
    steps: Steps = None,
    start: Start = None,
    simulated_share: SimulatedShare = None,
    seed: Seed = 0,
    licence: Licence = None,
    pitch: PitchSize = None,
    units: Units = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Learn who does what, from each folder's actions.csv."""
    given: dict[str, Any] = {"steps": steps, "start": start, "simulated_share": simulated_share}
    chosen, options = choose_method("actions", method, given)
    train_on_folders(
        chosen,
        folders or [],
        reading={"pitch": pitch, "units": units, "encoding": encoding},
        options=options | {"seed": seed},
        licence=licence,
        output=output,
    )
