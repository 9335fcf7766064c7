"""Trains, sets up and scores the shipped models, and records in each what it was built from."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playstate.cli.terminal import progress
from playstate.core.errors import Refusal
from playstate.models.file import SHIPPED
from shipped import real, rendered, tracker, video
from shipped.build import ROOT, Build, current_commit

# Each comes after the models that it needs.
RECIPES = {
    recipe.name: recipe
    for recipe in (*real.RECIPES, *rendered.RECIPES, tracker.RECIPE, *video.RECIPES)
}


def parse_options(arguments):
    parser = argparse.ArgumentParser("train_shipped_models", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MODEL", help=f"all of {', '.join(RECIPES)}")
    option = parser.add_argument
    option("--data", type=Path, default=ROOT.parent / "shared" / "data", help="the data sets")
    option("-o", "--output", type=Path, default=SHIPPED, help="in place of the shipped models")
    option("--work", type=Path, help="keeps folds, stages and checkpoints, to resume")
    option("--steps", type=int, help="for a trial: the steps of every training")
    option("--rescore", action="store_true", help="score the models as they are")
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - set(RECIPES):
        parser.error(f"there is no model {min(unknown)}: choose from {', '.join(RECIPES)}")
    if options.steps is not None and options.steps < 1:
        parser.error("--steps must be 1 or more")
    if options.steps and options.output.resolve() == SHIPPED.resolve():
        parser.error("a trial must not replace the shipped models: give -o FOLDER")
    options.recipes = [each for each in RECIPES.values() if each.name in (options.names or RECIPES)]
    for name in (name for recipe in options.recipes for name in recipe.data):
        if not (options.data / name).is_dir():
            parser.error(
                f"{options.data} has no {name}: docs/method/models.md says where it is from"
            )
    if not (ROOT / ".git").exists():
        parser.error("each card records its commit, so run this in a git clone")
    return options


def main(arguments=None):
    options = parse_options(arguments)
    try:
        options.output.mkdir(parents=True, exist_ok=True)  # before hours of training
        build_all(options)
    except (OSError, Refusal) as error:
        sys.exit(f"train_shipped_models: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def build_all(options):
    commit = current_commit()
    if commit.endswith("-dirty"):
        print("The cards will say that the checkout had uncommitted changes.", file=sys.stderr)
    with TemporaryDirectory(prefix="playstate-") as work, progress() as report:
        build = Build(
            options.data,
            options.output,
            options.work or Path(work),
            commit,
            options.steps,
            report,
        )
        for recipe in options.recipes:
            card = (build.rescore if options.rescore else build.make)(recipe).card
            print(f"Wrote {build.path(recipe.name)}", flush=True)
            for row in card.scores.get("headlines", ()):
                print("  {measure}: {value}, on {data}".format(**row), flush=True)
