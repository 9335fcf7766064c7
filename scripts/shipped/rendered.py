"""The `rendered` models, for games simulated by Google Research Football."""

from dataclasses import replace

import polars as pl

from playstate import analyze, read_labelled, train_actions, train_status
from playstate.evaluate.actions import compare_actions, score_actions
from playstate.evaluate.status import compare_status, score_status
from shipped.build import Recipe

DATA = ("rendered/train", "rendered/test")
LONG_GAMES = ("game-21", "game-22")
# Chosen on the four short games, with networks that had learnt only from the two long ones.
SETTINGS = {
    # These stoppages last one to four seconds, and for a moment the players jump into place.
    "status": {
        "shortest_stoppage_s": 0.7,
        "usual_durations": False,
        "longest_blink_s": 0.5,
        "pace_share": 0.0,
        "brief_play": 0.0,
        "start_delay_s": 0.0,
        "edges": 0.6,
        "unseen_edge": 0.0,
        "dead_bias": 0.0,
        "per_stoppage": 1.5,
    },
    "actions": {
        "frames": 0.12,
        "touches": 0.6,
        "flight": 0.4,
        "per_possession": 0.0,
        "to_self": -1.0,
        "restart_slack_s": 1.0,
        "cross_by_geometry": 0.3,
        "shot_before_kick_off": 1.0,
        "shot_before_goal_kick": 1.0,
        "hedging": 1.0,
        "break_even": 0.4,
    },
}


def with_takers(game):
    """The stoppages do not name who restarted play, but the next action does."""
    takers = game.actions.select("team", "player", taken=pl.col("time") + 0.1)
    stoppages = game.stoppages.drop("team", "player").join_asof(
        takers, left_on="end", right_on="taken", strategy="forward", tolerance=1.0
    )
    return replace(game, stoppages=stoppages.select(game.stoppages.columns))


def games(build, is_wanted=lambda name: True):
    folders = sorted(build.data.glob("rendered/train/*"))
    return [with_takers(read_labelled(each)) for each in folders if is_wanted(each.name)]


def with_settings(model):
    settings = model.card.settings
    settings = settings | {"weights": settings["weights"] | SETTINGS[model.card.task]}
    return replace(model, card=replace(model.card, settings=settings))


def adapted(train, build, matches, start, steps):
    options = {"simulated_share": 0, "progress": build.progress}
    return with_settings(train(matches, start=start, steps=build.steps(steps), **options))


def status(build):
    long_games = games(build, lambda name: name in LONG_GAMES)
    return adapted(train_status, build, long_games, build.model("status-simulated"), 600)


def actions(build):
    every_game = games(build)
    long_games = [game for game in every_game if game.name in LONG_GAMES]
    first = adapted(train_actions, build, long_games, build.model("actions-simulated"), 1200)
    # Players tire in the long games, so the short ones come last.
    return adapted(train_actions, build, every_game, first, 400)


def scores(build, model):
    """On the test games with no ball track, beside any `rendered` model that it needs."""
    is_status, folders = model.card.task == "status", sorted(build.data.glob("rendered/test/*"))
    models = [model] if is_status else [build.model("rendered-status"), model]
    compared = []
    for folder in folders:
        truth, only = read_labelled(folder), "status" if is_status else None
        found = analyze(folder / "tracking.parquet", use_ball=False, only=only, model=models)
        if is_status:
            compared.append(compare_status(truth, found.stoppages, found.status))
        else:
            compared.append(compare_actions(truth, found.actions))
    if is_status:
        measure, figures = "Stoppages, F1", score_status(compared)["pooled"]["stoppages"]
    else:
        measure = "Actions with no ball track, micro F1 by the FOOTPASS rule"
        figures = score_actions(compared)["pooled"]["footpass"]["micro"]
    data = f"{len(folders)} simulated games of rendered/test"
    return [{"measure": measure, "value": round(figures["f1"], 3), "data": data}]


RECIPES = (
    Recipe("rendered-status", "MIT", status, scores, DATA, ("status-simulated",)),
    Recipe(
        "rendered-actions", "MIT", actions, scores, DATA, ("actions-simulated", "rendered-status")
    ),
)
