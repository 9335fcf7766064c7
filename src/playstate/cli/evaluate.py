"""`playstate evaluate status` and `playstate evaluate actions`."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from playstate.cli.reading import Reading, with_reading_options
from playstate.core.errors import Refusal

app = typer.Typer(
    help="Score found stoppages or actions against labels.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_KINDS = "a match folder, a folder of them, or one table"
Truth = Annotated[Path, typer.Option(metavar="PATH", help=f"The labels: {_KINDS}.")]
Found = Annotated[Path, typer.Option(metavar="PATH", help=f"The result: {_KINDS}.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")]
Plots = Annotated[Path | None, typer.Option(metavar="DIR", help="Also write PNG plots here.")]
Spans = Annotated[
    list[str] | None,
    typer.Option(metavar="[PERIOD:]START-END", help="Score only these seconds. Repeatable."),
]


@app.command()
@with_reading_options("meta", "encoding")
def status(
    truth: Truth,
    found: Found,
    as_json: AsJson = False,
    plots: Plots = None,
    span: Spans = None,
    *,
    reading: Reading,
) -> None:
    """Frames, stoppages, offsets, restarts and distance in play."""
    from playstate.evaluate.sources import parse_span
    from playstate.evaluate.status import score_status
    from playstate.evaluate.status_files import compare_status_files
    from playstate.evaluate.text import status_text
    from playstate.read.options import ReadOptions

    _require_matplotlib(plots)
    comparisons, notes = compare_status_files(
        truth, found, [*map(parse_span, span or [])], ReadOptions(**reading)
    )
    figures = score_status(comparisons) | {"notes": notes}
    if plots:
        from playstate.evaluate.plots import status_plots

        _save(status_plots(figures, comparisons), plots)
    print(json.dumps(figures, indent=2, allow_nan=False) if as_json else status_text(figures))


@app.command()
@with_reading_options("encoding")
def actions(
    truth: Truth,
    found: Found,
    as_json: AsJson = False,
    plots: Plots = None,
    span: Spans = None,
    tolerance: Annotated[
        float, typer.Option(metavar="SECONDS", help="How far off a right action may be.")
    ] = 1.0,
    *,
    reading: Reading,
) -> None:
    """F1 within a tolerance, the FOOTPASS measure and mAP. Also reads FOOTPASS JSON."""
    from playstate.evaluate.action_files import evaluate_actions
    from playstate.evaluate.sources import parse_span
    from playstate.evaluate.text import actions_text
    from playstate.read.options import ReadOptions

    _require_matplotlib(plots)
    figures = evaluate_actions(
        truth, found, [*map(parse_span, span or [])], tolerance, ReadOptions(**reading)
    )
    if plots:
        from playstate.evaluate.plots import action_plots

        _save(action_plots(figures), plots)
    print(json.dumps(figures, indent=2, allow_nan=False) if as_json else actions_text(figures))


def _require_matplotlib(plots: Path | None) -> None:
    if plots and find_spec("matplotlib") is None:
        raise Refusal("--plots", "Matplotlib is not installed", "Install playstate[plots]")


def _save(figures: dict[str, Any], folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, figure in figures.items():
            figure.savefig(folder / f"{name}.png")
    except OSError as error:
        cause = f"plots cannot be written here ({error.strerror})"
        raise Refusal(folder, cause, "Give --plots a folder that you can write to") from error
