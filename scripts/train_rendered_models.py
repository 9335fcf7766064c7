"""Trains the three shipped `rendered` models, and records their scores on the test games."""

import argparse
from dataclasses import replace
from pathlib import Path

import polars as pl

from playstate import analyze, read_labelled, train_actions, train_status, train_video
from playstate.cli.terminal import progress
from playstate.evaluate.actions import compare_actions, score_actions
from playstate.evaluate.status import compare_status, score_status
from playstate.models.file import SHIPPED, load_model

GAMES = Path(__file__).parents[2] / "shared" / "data" / "rendered"
LONG_GAMES = ("game-21", "game-22")
# Kept from the video model, which can then be judged without the test games.
UNWATCHED_GAME = "game-04"
STAGES = ("status", "actions", "video", "scores")
SHOTS_BY_EVIDENCE = {"shot_before_kick_off": 1.0, "shot_before_goal_kick": 1.0}
# Chosen on the four short games, with networks that had learnt only from the two long ones.
WEIGHTS = {
    # These stoppages last one to four seconds, and for a moment the players jump into place.
    "status": {
        "shortest_stoppage_s": 0.7,
        "usual_durations": False,
        "longest_blink_s": 0.5,
        "pace_share": 0.0,
        "brief_play": 0.0,
        "edges": 0.6,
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
        **SHOTS_BY_EVIDENCE,
        "hedging": 1.0,
        "break_even": 0.4,
    },
    "video": SHOTS_BY_EVIDENCE,
}


def with_takers(game):
    """The stoppages do not name who restarted play, but the next action does."""
    takers = game.actions.select("team", "player", taken=pl.col("time") + 0.1)
    stoppages = game.stoppages.drop("team", "player").join_asof(
        takers, left_on="end", right_on="taken", strategy="forward", tolerance=1.0
    )
    return replace(game, stoppages=stoppages.select(game.stoppages.columns))


def save(model):
    task, settings = model.card.task, model.card.settings
    card = replace(
        model.card,
        licence="MIT",
        command="python scripts/train_rendered_models.py",
        settings=settings | {"weights": settings["weights"] | WEIGHTS[task]},
    )
    replace(model, card=card).save(SHIPPED / f"rendered-{task}.model")


def record_scores(folders):
    compared = {"status": [], "actions": [], "video": []}
    for folder in folders:
        truth, tracking = read_labelled(folder), folder / "tracking.parquet"
        for task, video in (("actions", ()), ("video", folder / "video.mp4")):
            found = analyze(tracking, use_ball=False, model="rendered", video=video)
            compared[task].append(compare_actions(truth, found.actions))
        compared["status"].append(compare_status(truth, found.stoppages, found.status))
    for task, comparisons in compared.items():
        if task == "status":
            measure, value = "Stoppages, F1", score_status(comparisons)["pooled"]["stoppages"]
        else:
            measure = "Actions with no ball track, micro F1 by the FOOTPASS rule"
            value = score_actions(comparisons)["pooled"]["footpass"]["micro"]
        data = f"{len(folders)} simulated games of rendered/test"
        headline = {"measure": measure, "value": round(value["f1"], 3), "data": data}
        print(task, headline)
        model = load_model(f"rendered-{task}")
        card = replace(model.card, scores={"headlines": [headline]})
        replace(model, card=card).save(SHIPPED / f"rendered-{task}.model")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=Path, default=GAMES)
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    options = parser.parse_args()
    games = [with_takers(read_labelled(each)) for each in sorted(options.games.glob("train/*"))]
    long_games = [game for game in games if game.name in LONG_GAMES]
    with progress() as report:
        common = {"simulated_share": 0, "progress": report}
        if "status" in options.stages:
            save(train_status(long_games, steps=500, **common))
        if "actions" in options.stages:
            actions = train_actions(long_games, steps=1200, **common)
            # Players tire in the long games, so the short ones come last.
            save(train_actions(games, steps=400, start=actions, **common))
        if "video" in options.stages:
            watched = [game for game in games if game.name != UNWATCHED_GAME]
            save(train_video(watched, start="rendered-actions", progress=report))
    if "scores" in options.stages:
        record_scores(sorted(options.games.glob("test/*")))


if __name__ == "__main__":
    main()
