"""What the training commands share: their options, and the way from folders to a model file."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from playstate.cli.terminal import progress
from playstate.errors import Refusal

if TYPE_CHECKING:
    from collections.abc import Callable

    from playstate.models.file import Model

FROM_NOTHING = "nothing"

Folders = Annotated[
    list[Path] | None,
    Argument(metavar="FOLDER...", help="Match folders, or providers' files with ball status."),
]
ModelFile = Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")]
Steps = Annotated[
    int | None, Option(min=1, help="Training steps of a network. Ours takes more for more matches.")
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


def given_options(method: str, options: dict[str, Any], usable: Iterable[str]) -> dict[str, Any]:
    """Those that were set. One that the method would ignore is refused."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - set(usable):
        raise Refusal(_flag(name), f"the method {method} has no use for it", "Leave it out")
    return given


def train_on_folders(
    task: str,
    method: str,
    train: "Callable[..., Model]",
    folders: Sequence[Path],
    *,
    reading: dict[str, Any],
    options: dict[str, Any],
    licence: str | None,
    output: Path,
) -> None:
    """Calls `train(matches, progress=..., **options)`, and saves the model with its command."""
    from playstate.models.file import check_destination
    from playstate.read.folder import read_labelled
    from playstate.read.footpass_tracking import each_match

    is_from_nothing = options.get("start") == FROM_NOTHING
    if not folders and not is_from_nothing:
        raise Refusal(f"train {task}", "no match was given", "Name one or more match folders")
    check_destination(output)

    # Only names go into the model, which may be shared: never this machine's paths.
    words = ["playstate", "train", task, *(folder.resolve().name for folder in folders)]
    words += ["--method", method] if method != "default" else []
    for name, value in options.items():
        words += [_flag(name), Path(str(value)).name]

    with progress() as report:
        matches, paths = [], each_match(folders)
        for index, path in enumerate(paths):
            report("Reading the matches", index, len(paths))
            matches.append(read_labelled(path, **reading))
        options = options | {"start": None} if is_from_nothing else options
        model = train(matches, progress=report, **options)
    save_trained(model, words, licence, output)
    print(f"Done. Use it with: playstate analyze TRACKING --model {shlex.quote(str(output))}")


def save_trained(model: "Model", words: list[str], licence: str | None, output: Path) -> None:
    """`words` are the command that made it, but for its output."""
    command = shlex.join([*words, "-o", output.name])
    card = replace(model.card, command=command, licence=licence or model.card.licence)
    replace(model, card=card).save(output)


def _flag(name: str) -> str:
    return "--from" if name == "start" else "--" + name.replace("_", "-")
