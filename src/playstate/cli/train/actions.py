"""`playstate train actions`."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from playstate.cli.options import Encoding, PitchSize, Units
from playstate.cli.train.shared import (
    Folders,
    Licence,
    ModelFile,
    Seed,
    SimulatedShare,
    Start,
    Steps,
    given_options,
    train_on_folders,
)
from playstate.errors import require_extra


class Method(StrEnum):
    DEFAULT = "default"
    OCHIN = "ochin-gnn"


def actions(
    output: ModelFile,
    folders: Folders = None,
    method: Annotated[Method, Option(help="Ours, or a published one.")] = Method.DEFAULT,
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
    ours = {"steps": steps, "start": start, "simulated_share": simulated_share}
    options = given_options(method, ours, ours if method == Method.DEFAULT else ["steps"])
    train_on_folders(
        "actions",
        method,
        _trainer(method),
        folders or [],
        reading={"pitch": pitch, "units": units, "encoding": encoding},
        options=options | {"seed": seed},
        licence=licence,
        output=output,
    )


def _trainer(method: Method) -> Callable[..., Any]:
    require_extra("train", "torch", "onnx", source="train")
    from playstate.train.actions import train_actions
    from playstate.train.ochin import train_ochin

    return train_actions if method == Method.DEFAULT else train_ochin
