"""Prints the actions tables of docs/method/accuracy.md: the paper's graph network and ours.

    python benchmarks/action_accuracy.py [--test] [--methods NAME ...]

Every model is cross-validated on the real Bundesliga minutes in two halves. The held-out answers
are joined and scored once. With --test, models trained on all the minutes (for ours, the shipped
model) are also scored on Metrica's, which nothing is trained or tuned on.

Trained models are kept in --cache, so a stopped run resumes. Empty it when training code changes.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl
import status_accuracy
from folds import (
    ROOT,
    TEST_DATA,
    TRAINING_DATA,
    Block,
    all_but,
    blocks,
    cached,
    cell,
    fold_name,
    headline_rows,
    minutes,
    option_parser,
    parse_options,
    print_header,
    print_row,
)
from input_views import CHANGES, each_period, no_ball, views_as

from playstate.actions import find_actions
from playstate.core import tables
from playstate.core.game import ACTIONS
from playstate.core.input_kinds import INPUT_KINDS
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match
from playstate.evaluate.actions import compare_actions, score_actions
from playstate.folder.labelled import read_labelled
from playstate.models.file import Model, load_model
from playstate.motion import find_motion
from playstate.published.ochin.actions import ochin_actions
from playstate.read import read_match
from playstate.read.labels.events import read_events
from playstate.read.tabular.table import read_table
from playstate.status import find_status
from playstate.sync import place_events

FOLDS = 2
SYNC_TOLERANCE_S = 0.2
PROVIDERS_DELAY_S = 2.0
ROWS = {
    "ochin-tubes": "Ochin: graph network, tubes",
    "ochin-game": "Ochin: graph network, our decoder",
    **{kind: f"playstate, from {each.words}" for kind, each in INPUT_KINDS.items()},
    "smoothed": "playstate, smoothed by a Gaussian of 1 s",
    "jittered": "playstate, with 0.3 m of jitter",
}
SYNCED = ("ochin-tubes", "ochin-game", "both_teams", "ball")
COLUMNS = {
    "Kick F1": ("tolerance", "kicks", "f1"),
    "Micro F1": ("tolerance", "micro", "f1"),
    "mAP at 0.2": ("average_precision", "0.2", "map"),
    "mAP at 0.5": ("average_precision", "0.5", "map"),
    "Recall with candidates": ("suggestions", "same_class", "recall"),
    "Suggestions per true action": ("suggestions", "same_class", "per_true_action"),
}
HEADLINES = {
    "Kick F1": COLUMNS["Kick F1"],
    "F1 of all actions": COLUMNS["Micro F1"],
}
METHOD_NOTE = """\
An action is right if its team, player and class are, within 1 s; for kick F1 any kind of kick may
stand for another. Brackets hold 95% intervals, from resampling minutes of play. No model sees the
ball but the one that says so. The Bundesliga labels are rule-derived from the ball track, which
favours that one. The graph network trains on the Bundesliga minutes only; ours also learns from
the broadcast match and from simulation. The tubes use no status. The other rows use the status
that playstate finds; in cross-validation, with {status}."""

Answer = tuple[pl.DataFrame, pl.DataFrame]  # actions and candidates


# The first has no Bundesliga, so that all folds share it.
STAGES = (
    {"steps": 2200, "ball_steps": 900, "one_team_steps": 800, "simulated_share": 0.7},
    {"steps": 4000, "ball_steps": 900, "one_team_steps": 2400},
    {"steps": 900, "imitates": False},
)


class Trainer:
    """Trains each model once. A block of None holds nothing out."""

    def __init__(
        self, options: argparse.Namespace, shipped: Callable[[str], Model] = load_model
    ) -> None:
        self.options, self.shipped = options, shipped
        self.real = read_labelled(options.folders / "bundesliga")
        self.truth = with_providers_shots(self.real, options.data)

    def actions_model(self, method: str, block: Block | None = None) -> Model:
        real = self.real if block is None else all_but(block, self.real)
        fold = "all" if block is None else fold_name(block)
        if method.startswith("ochin-"):
            model = self._graph_network(real, fold)
            settings = model.card.settings | {"decoder": method.removeprefix("ochin-")}
            return replace(model, card=replace(model.card, settings=settings))
        return self.shipped("actions") if block is None else self.ours(block)

    def status_model(self, method: str, block: Block | None = None) -> Model | None:
        if method == "ochin-tubes":
            return None
        if block is None or self.options.shipped_status:
            return self.shipped("status")
        theirs = {"cache": self.options.status_cache, "steps": self.options.status_steps}
        trainer = status_accuracy.Trainer(
            argparse.Namespace(**vars(self.options) | theirs), self.shipped
        )
        return trainer.without(block, "default")

    def _graph_network(self, real: LabelledMatch, fold: str) -> Model:
        from playstate.published.ochin.training import STEPS, train_ochin

        steps = self.options.ochin_steps or STEPS
        train = partial(train_ochin, [real], steps=steps, seed=0)
        folders = [self.options.folders / "bundesliga"]
        return cached(self.options.cache, f"ochin-{steps}-steps-{fold}", folders, train)

    def ours(self, block: Block | None = None) -> Model:
        """As the shipped model is made."""
        from playstate.train.actions.training import SEQUENCES, Stage, for_real_play, train_stage

        real = self.real if block is None else all_but(block, self.real)
        fold = "all" if block is None else fold_name(block)
        folders = [self.options.folders / name for name in ("bundesliga", "broadcast")]
        model, trial = self.shipped("actions-simulated"), self.options.steps

        def train(index: int) -> Model:
            brief = {name: trial for name in STAGES[index] if trial and name.endswith("steps")}
            matches = [real] * (index > 0) + [read_labelled(folders[1])]
            return train_stage(matches, Stage(**STAGES[index] | brief), model)

        for index in range(len(STAGES)):
            name = f"default-{trial or 'usual'}-steps-stage-{index + 1}" + f"-{fold}" * (index > 0)
            model = cached(self.options.cache, name, folders, partial(train, index))
        settings = model.card.settings | {"steps": [trial or each["steps"] for each in STAGES]}
        model = replace(model, card=replace(model.card, settings=settings))
        return for_real_play(model, self.shipped(SEQUENCES))


def answer(match: Match, model: Model, status_model: Model | None) -> Answer:
    if status_model is None:
        return ochin_actions(match, model), tables.ACTIONS.to_frame()
    motions = find_motion(match)
    found = find_actions(match, motions, find_status(match, motions, status_model), model)
    return found.actions, found.candidates


def held_out_answer(trainer: Trainer, method: str, match: Match) -> Answer:
    """The status table's blocks are shorter, so each lies inside one of ours."""
    whole, pieces = trainer.real.match, []
    for block in blocks(whole, status_accuracy.FOLDS):
        (fold,) = (fold for fold in blocks(whole, FOLDS) if fold[0] < sum(block) / 2 < fold[1])
        models = trainer.actions_model(method, fold), trainer.status_model(method, block)
        is_inside = pl.col("time").is_between(*block, "left")
        pieces.append([table.filter(is_inside) for table in answer(match, *models)])
    actions, candidates = (pl.concat(each) for each in zip(*pieces, strict=True))
    return actions, candidates


def finished_answer(trainer: Trainer, method: str, match: Match) -> Answer:
    return answer(match, trainer.actions_model(method), trainer.status_model(method))


def with_providers_shots(truth: LabelledMatch, data: Path) -> LabelledMatch:
    """The touch rule misses a shot that is deflected, so the league's events name those."""
    actions = truth.actions
    listed = pl.read_csv(data / "bundesliga" / "provider_actions.csv").filter(action="shot")
    for time, team, player in listed.select("time", "team", pl.col("player").cast(str)).rows():
        is_soon_before = pl.col("time").is_between(time - PROVIDERS_DELAY_S, time)
        is_own = (pl.col("team") == team) & (pl.col("player") == player)
        is_shot = is_soon_before & is_own & ~pl.col("action").is_in(["drive", "header"])
        actions = actions.with_columns(
            action=pl.when(is_shot).then(pl.lit("shot")).otherwise("action")
        )
    return replace(truth, actions=actions)


def completion(actions: pl.DataFrame, stoppages: pl.DataFrame | None = None) -> dict[str, float]:
    """By team. Labels have no outcomes: there a pass arrives if a team-mate plays next, in play."""
    arrives = pl.col("outcome") == "complete"
    if stoppages is not None:
        actions = actions.sort("time", pl.col("action") != "drive")
        spell = pl.lit(stoppages["start"].search_sorted(actions["time"]))
        arrives = (pl.col("team") == pl.col("team").shift(-1)) & (spell == spell.shift(-1))
    passes = actions.with_columns(arrives=arrives).filter(action="pass")
    return dict(passes.group_by("team").agg(pl.mean("arrives")).sort("team").rows())


def pooled_scores(
    truth: LabelledMatch, methods: list[str], find: Callable[[str, Match], Answer]
) -> dict[str, dict]:
    scores = {}
    for method in methods:
        views = views_as(truth, method if method in CHANGES else "both_teams")
        answers = [find(method, view.match) for view in views]
        compared = [compare_actions(view, *each) for view, each in zip(views, answers, strict=True)]
        scores[method] = score_actions(compared)["pooled"] | {"found": answers[0][0]}
    return scores


def headlines(trainer: Trainer) -> list[dict]:
    """For the shipped model's card."""
    test, kinds = read_labelled(trainer.options.data / "metrica"), list(INPUT_KINDS)
    scores = {
        TEST_DATA: pooled_scores(test, kinds, partial(finished_answer, trainer)),
        TRAINING_DATA: pooled_scores(trainer.truth, kinds, partial(held_out_answer, trainer)),
    }
    return headline_rows(scores, HEADLINES)


def print_tables(
    title: str, truth: LabelledMatch, methods: list[str], find: Callable[[str, Match], Answer]
) -> None:
    scores = pooled_scores(truth, methods, find)
    print(f"{title}: {minutes(truth.match):.0f} real minutes, {truth.actions.height} actions.\n")
    print_header(COLUMNS)
    for method, figures in scores.items():
        print_row([ROWS[method], *(cell(figures, *path) for path in COLUMNS.values())])

    print("\nF1 per class, with the number of true actions:\n")
    print_header(f"{name} ({(truth.actions['action'] == name).sum()})" for name in ACTIONS)
    for method, figures in scores.items():
        f1 = [figures["tolerance"]["classes"][name]["f1"] for name in ACTIONS]
        print_row([ROWS[method], *("-" if value is None else f"{value:.2f}" for value in f1)])

    print("\nThe share of passes completed:\n")
    print_header(true := completion(truth.actions, truth.stoppages))
    found = {ROWS[m]: completion(scores[m]["found"]) for m in ("both_teams", "ball") if m in scores}
    for row, shares in ({"The labels": true} | found).items():
        print_row([row, *(f"{shares[team]:.1%}" for team in true)])
    print()


def print_sync_table(trainer: Trainer, methods: list[str]) -> None:
    folder = trainer.options.data / "bundesliga"
    match = read_match(folder / "excerpt_25hz.parquet")
    columns = ("period", "time", "team", "player", "action", "provider_time")
    kicks = read_table(folder / "excerpt_kicks.csv", columns).drop_nulls("provider_time")
    events = read_events(kicks.drop("time").rename({"provider_time": "time"}))

    def print_errors(row: str, time: pl.Series, placed: str) -> None:
        error = (time - kicks["time"]).abs().round(3)
        within = [str((error <= limit).sum()) for limit in (SYNC_TOLERANCE_S, 1)]
        print_row([row, placed, *within, f"{error.median():.2f} s"])

    print(
        f"`sync` of the {kicks.height} real kicks in `excerpt_kicks.csv` that have a provider's"
        " time, against ELASTIC's annotators. These minutes are training data.\n"
    )
    print_header(["Placed", f"Within {SYNC_TOLERANCE_S} s", "Within 1 s", "Median error"])
    print_errors("The provider's times", kicks["provider_time"], "-")
    for method in methods:
        seen = match if method == "ball" else each_period(match, no_ball)
        found = pl.concat(finished_answer(trainer, method, seen))
        synced = place_events(events, match, found).events
        print_errors(ROWS[method], synced["time"], str(synced["synced"].sum()))
    print()


def main() -> None:
    parser = option_parser(__doc__.splitlines()[0], ROWS, "action_accuracy")
    parser.add_argument("--ochin-steps", type=int, help="training steps for each graph network")
    parser.add_argument("--status-steps", type=int, help="as --steps of status_accuracy.py")
    parser.add_argument("--status-cache", type=Path, default=ROOT / "build" / "status_accuracy")
    parser.add_argument("--shipped-status", action="store_true", help="train no status models")
    options = parse_options(parser)
    trainer = Trainer(options)
    title = f"Cross-validation on `bundesliga` in {FOLDS} blocks"
    find = partial(held_out_answer, trainer)
    print_tables(title, trainer.truth, options.methods, find)
    if options.test:
        truth = read_labelled(options.data / "metrica")
        find = partial(finished_answer, trainer)
        print_tables("Test on `metrica`", truth, options.methods, find)
    print_sync_table(trainer, [each for each in options.methods if each in SYNCED])
    shipped = "the shipped model, which was trained on these minutes"
    held_out = "models that were not trained on the scored block"
    print(METHOD_NOTE.format(status=shipped if options.shipped_status else held_out))


if __name__ == "__main__":
    main()
