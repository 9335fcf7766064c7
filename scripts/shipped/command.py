"""Trains, sets up and scores the shipped models, and records in each what it was built from."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playstate.cli.terminal import progress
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
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, metavar="FOLDER")
    parser.add_argument(
        "--work", type=Path, metavar="FOLDER", help="keeps what is trained, to resume"
    )
    parser.add_argument("--steps", type=int, help="for a trial: the steps of every training")
    parser.add_argument("--rescore", action="store_true", help="score the models as they are")
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - set(RECIPES):
        parser.error(f"there is no model {min(unknown)}: choose from {', '.join(RECIPES)}")
    if options.steps and options.output.resolve() == SHIPPED.resolve():
        parser.error("a trial must not replace the shipped models: give -o FOLDER")
    options.recipes = [each for each in RECIPES.values() if each.name in (options.names or RECIPES)]
    for name in (name for recipe in options.recipes for name in recipe.data):
        if not (options.data / name).is_dir():
            parser.error(
                f"{options.data} has no {name}: docs/method/models.md says where it is from"
            )
    return options


def main(arguments=None):
    options, commit = parse_options(arguments), current_commit()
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
