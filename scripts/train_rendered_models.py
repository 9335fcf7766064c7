"""Trains the three shipped `rendered` models on the simulated games in rendered/train."""

import argparse
from dataclasses import replace
from pathlib import Path

import polars as pl

from playstate import read_labelled, train_actions, train_status, train_video
from playstate.cli.terminal import progress
from playstate.models.file import SHIPPED

GAMES = Path(__file__).parents[2] / "shared" / "data" / "rendered" / "train"
LONG_GAMES = ("game-21", "game-22")
# Chosen on the four short games, with networks that had learnt only from the two long ones.
WEIGHTS = {
    # These stoppages last one to four seconds, and for a moment the players jump into place.
    "status": {
        "shortest_stoppage_s": 0.7,
        "usual_durations": False,
        "longest_blink_s": 0.5,
        "dead_bias": 0.0,
        "per_stoppage": 1.5,
    },
    "actions": {
        "flight": 0.4,
        "per_possession": 0.0,
        "to_self": -1.0,
        "restart_slack_s": 1.0,
        "cross_by_geometry": 0.3,
        "hedging": 1.0,
    },
    "video": {},
}


def with_takers(game):
    """The stoppages do not name who restarted play, but the next action does."""
    takers = game.actions.select("team", "player", taken="time")
    stoppages = game.stoppages.drop("team", "player").join_asof(
        takers, left_on=pl.col("end") - 0.1, right_on="taken", strategy="forward", tolerance=1.0
    )
    return replace(game, stoppages=stoppages.select(game.stoppages.columns))


def save(model, folder):
    task, settings = model.card.task, model.card.settings
    card = replace(
        model.card,
        licence="MIT",
        command="python scripts/train_rendered_models.py",
        settings=settings | {"weights": settings["weights"] | WEIGHTS[task]},
    )
    replace(model, card=card).save(folder / f"rendered-{task}.model")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=Path, default=GAMES)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    options = parser.parse_args()
    games = [with_takers(read_labelled(folder)) for folder in sorted(options.games.iterdir())]
    long_games = [game for game in games if game.name in LONG_GAMES]
    with progress() as report:
        common = {"simulated_share": 0, "progress": report}
        save(train_status(long_games, steps=500, **common), options.output)
        actions = train_actions(long_games, steps=2500, **common)
        # Players tire in the long games, so the short ones come last.
        actions = train_actions(games, steps=400, start=actions, **common)
        save(actions, options.output)
        save(train_video(games, start=actions, progress=report), options.output)


if __name__ == "__main__":
    main()
