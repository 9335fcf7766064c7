"""The `playstate` command. Each subcommand is a module here, with its heavy imports inside."""

import io
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec

import typer

from playstate.cli.terminal import progress
from playstate.errors import Refusal

__all__ = ["build_app", "main", "progress"]

COMMANDS = ("demo", "analyze", "sync", "train", "evaluate")


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="What happened in a football match, from where the players were.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # importing Rich's help would double the time of --help
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for name in COMMANDS:
        if find_spec(f"playstate.cli.{name}") is None:
            continue
        module = import_module(f"playstate.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(getattr(module, name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs the command and exits: with status 2 and one message if the input is refused."""
    # As an exception, a polite kill lets unfinished output be cleared away.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app()(arguments, prog_name="playstate")
    except Refusal as refusal:
        print(f"playstate: {refusal}", file=sys.stderr)
        sys.exit(2)
