"""`playstate train`."""

import shlex
from collections.abc import Callable
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from playstate.cli.options import Encoding, Meta, PitchSize, Units
from playstate.cli.terminal import progress
from playstate.errors import Refusal

if TYPE_CHECKING:
    from playstate.models.file import Model

app = typer.Typer(help="Train a model on your own matches.", no_args_is_help=True)

FROM_NOTHING = "nothing"


class StatusMethod(StrEnum):
    DEFAULT = "default"
    LANG_LR = "lang-lr"
    LANG_DT = "lang-dt"
    LANG_RF = "lang-rf"
    LANG_ADABOOST = "lang-adaboost"


class ActionMethod(StrEnum):
    DEFAULT = "default"
    OCHIN = "ochin-gnn"


Folders = Annotated[
    list[Path] | None,
    Argument(
        metavar="FOLDER...", help="Match folders, or providers' files that carry ball status."
    ),
]
ModelFile = Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")]
Steps = Annotated[
    int | None, Option(min=1, help="Training steps of a network. Give more for more matches.")
]
Start = Annotated[
    str | None,
    Option(
        "--from",
        metavar="NAME_OR_PATH",
        help="The default method's starting point: a model, or `nothing`. "
        "Unless given, the shipped one that has seen only simulated matches.",
    ),
]
SimulatedShare = Annotated[
    float | None,
    Option(min=0, max=0.9, help="Of the default method's batches. It falls as matches are added."),
]
Seed = Annotated[int, Option(min=0, max=2**31, help="The same seed gives the same model.")]
Licence = Annotated[str | None, Option(metavar="TEXT", help="Recorded in the model.")]


@app.command()
def status(
    output: ModelFile,
    folders: Folders = None,
    method: Annotated[
        StatusMethod, Option(help="Ours, or a published one.")
    ] = StatusMethod.DEFAULT,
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
    options = _options_for(method, *((ours, langs) if method == "default" else (langs, ours)))

    def trainer() -> Callable[..., "Model"]:
        if method == "default":
            from playstate.train.status import train_status

            return train_status
        from playstate.train.lang import train_lang

        return lambda matches, **options: train_lang(matches, method.value, **options)

    reading = {"meta": meta or (), "pitch": pitch, "units": units, "encoding": encoding}
    _train(
        "status", method, trainer, folders or [], reading, options | {"seed": seed}, licence, output
    )


@app.command()
def actions(
    output: ModelFile,
    folders: Folders = None,
    method: Annotated[
        ActionMethod, Option(help="Ours, or a published one.")
    ] = ActionMethod.DEFAULT,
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
    options = _options_for(
        method,
        *(
            (ours, {})
            if method == "default"
            else ({"steps": steps}, {"start": start, "simulated_share": simulated_share})
        ),
    )

    def trainer() -> Callable[..., "Model"]:
        if method == "default":
            from playstate.train.actions import train_actions

            return train_actions
        from playstate.train.ochin import train_ochin

        return train_ochin

    reading = {"pitch": pitch, "units": units, "encoding": encoding}
    _train(
        "actions",
        method,
        trainer,
        folders or [],
        reading,
        options | {"seed": seed},
        licence,
        output,
    )


def _flag(name: str) -> str:
    return "--from" if name == "start" else "--" + name.replace("_", "-")


def _options_for(method: str, used: dict[str, Any], unused: dict[str, Any]) -> dict[str, Any]:
    for name, value in unused.items():
        if value is not None:
            raise Refusal(_flag(name), f"the method {method} has no use for it", "Leave it out")
    return {name: value for name, value in used.items() if value is not None}


def _train(
    task: str,
    method: str,
    trainer: Callable[[], Callable[..., "Model"]],
    folders: list[Path],
    reading: dict[str, Any],
    options: dict[str, Any],
    licence: str | None,
    output: Path,
) -> None:
    from dataclasses import replace

    from playstate.models.file import check_destination
    from playstate.read.folder import read_labelled

    needed = ["sklearn"] if method.startswith("lang-") else ["torch", "onnx"]
    if not all(find_spec(package) for package in needed):
        remedy = 'Install it: pip install ".[train]" in a checkout'
        raise Refusal(f"train {task}", "this needs the `train` extra", remedy)
    if not folders and options.get("start") != FROM_NOTHING:
        raise Refusal(f"train {task}", "no match was given", "Name one or more match folders")
    check_destination(output)

    # Only names go into the model, which may be shared: never this machine's paths.
    words = ["playstate", "train", task, *(folder.resolve().name for folder in folders)]
    words += ["--method", method] if method != "default" else []
    for name, value in options.items():
        words += [_flag(name), Path(str(value)).name]
    if options.get("start") == FROM_NOTHING:
        options["start"] = None

    with progress() as report:
        matches = []
        for index, folder in enumerate(folders):
            report("Reading the matches", index, len(folders))
            matches.append(read_labelled(folder, **reading))
        model = trainer()(matches, progress=report, **options)
    command = shlex.join([*words, "-o", output.name])
    card = replace(model.card, command=command, licence=licence or model.card.licence)
    replace(model, card=card).save(output)
    print(f"Done. Use it with: playstate analyze TRACKING --model {shlex.quote(str(output))}")
