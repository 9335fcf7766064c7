"""`playstate train status`."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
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
    given_options,
    train_on_folders,
)
from playstate.errors import require_extra


class Method(StrEnum):
    DEFAULT = "default"
    LANG_LR = "lang-lr"
    LANG_DT = "lang-dt"
    LANG_RF = "lang-rf"
    LANG_ADABOOST = "lang-adaboost"


def status(
    output: ModelFile,
    folders: Folders = None,
    method: Annotated[Method, Option(help="Ours, or a published one.")] = Method.DEFAULT,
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
    ours = {"steps": steps, "start": start, "simulated_share": simulated_share}
    langs = {"every_nth_frame": every_nth_frame, "trials": trials}
    options = given_options(method, ours | langs, ours if method == Method.DEFAULT else langs)
    train_on_folders(
        "status",
        method,
        _trainer(method),
        folders or [],
        reading={"meta": meta or (), "pitch": pitch, "units": units, "encoding": encoding},
        options=options | {"seed": seed},
        licence=licence,
        output=output,
    )


def _trainer(method: Method) -> Callable[..., Any]:
    if method == Method.DEFAULT:
        require_extra("train", "torch", "onnx", "sklearn", source="train")
        from playstate.train.status import train_status

        return train_status
    require_extra("train", "sklearn", source="train")
    from playstate.train.lang import train_lang

    return partial(train_lang, method=method.value)
