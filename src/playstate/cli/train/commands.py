"""`playstate train`."""

import typer

from playstate.cli.train import actions, refine, status, tracker, video

app = typer.Typer(help="Train a model on your own matches.", no_args_is_help=True)
for command in (status.status, actions.actions, video.video, tracker.tracker, refine.refine):
    app.command()(command)
