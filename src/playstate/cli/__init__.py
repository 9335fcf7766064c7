"""The `playstate` command. Each subcommand is a module here, with its heavy imports inside."""

from playstate.cli.app import build_app, main

__all__ = ["build_app", "main"]
