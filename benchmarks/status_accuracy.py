"""Prints the status table of docs/method/accuracy.md: the four published models and ours.

    python benchmarks/status_accuracy.py [--test] [--methods NAME ...]

Every model is cross-validated on the real Bundesliga minutes in four blocks of time. The held-out
answers are joined and scored once. With --test, models trained on all the minutes (for ours, the
shipped model) are also scored on Metrica's, which nothing is trained or tuned on.

Trained models are kept in --cache, so a stopped run resumes. Empty it when training code changes.
"""

import argparse
from collections.abc import Callable
from functools import partial

import polars as pl
from folds import (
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
from input_views import views_as

from playstate.core import tables
from playstate.core.input_kinds import INPUT_KINDS
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match
from playstate.evaluate.scope import Comparison
from playstate.evaluate.status import compare_status, score_status
from playstate.folder.labelled import read_labelled
from playstate.measures.timeline import status_table
from playstate.models.file import Model, load_model
from playstate.motion import find_motion
from playstate.status import find_status, stoppage_table

FOLDS = 4
ROWS = {
    "lang-lr": "Lang: logistic regression",
    "lang-dt": "Lang: decision tree",
    "lang-rf": "Lang: random forest",
    "lang-adaboost": "Lang: AdaBoost",
    "both_teams": "playstate",
    "ball": "playstate, with the ball",
    "one_team": "playstate, from ten outfield players",
    "one_team_low_rate": "playstate, from ten outfield players at 1 Hz",
    "low_rate": "playstate, at 1 Hz",
    "camera": "playstate, from a camera's view",
    "smoothed": "playstate, smoothed by a Gaussian of 1 s",
    "jittered": "playstate, with 0.3 m of jitter",
}
COLUMNS = {
    "Frame accuracy": ("frames", "accuracy"),
    "Before filter or decoder": ("frames", "unfiltered", "accuracy"),
    "Stoppage F1": ("stoppages", "f1"),
    "Starts within 2 s": ("offsets", "start", "within_2s"),
    "Ends within 2 s": ("offsets", "end", "within_2s"),
    "Distance error": ("distance", "model", "mean_absolute"),
    "Restart type": ("restarts", "type", "accuracy"),
}
HEADLINES = {
    "Frames right": COLUMNS["Frame accuracy"],
    "Stoppage F1": COLUMNS["Stoppage F1"],
}
METHOD_NOTE = """\
Brackets hold 95% intervals, from resampling minutes of play. No model sees the ball but the one
that says so. Ten outfield players are each team's in turn, pooled. All train on the Bundesliga
minutes; ours also learns from simulation. The published models' parameters and filter are
searched once, on all those minutes, and reused in each fold, which favours them a little."""

Answer = tuple[pl.DataFrame, pl.DataFrame]  # stoppages and status


class Trainer:
    """Trains each model once."""

    def __init__(
        self, options: argparse.Namespace, shipped: Callable[[str], Model] = load_model
    ) -> None:
        self.options, self.shipped = options, shipped
        self.real = read_labelled(options.folders / "bundesliga")

    def for_test(self, method: str) -> Model:
        if not method.startswith("lang-"):
            return self.shipped("status")
        from playstate.published.lang.training import train_lang

        return self._cached(method, partial(train_lang, [self.real], method))

    def without(self, block: Block, method: str) -> Model:
        if not method.startswith("lang-"):
            return self.ours(block)
        from playstate.published.lang.training import train_lang

        settings = self.for_test(method).card.settings
        train = partial(train_lang, [all_but(block, self.real)], method, settings=settings)
        return self._cached(f"{method}-{fold_name(block)}", train)

    def ours(self, block: Block | None = None) -> Model:
        """As the shipped model is made. A block of None holds nothing out.

        The broadcast is left out. Television hardly shows a dead ball, so from that match a network
        learns that tracking with a camera's faults means play.
        """
        from playstate.train.status.training import train_status

        real = self.real if block is None else all_but(block, self.real)
        fold, steps = "all" if block is None else fold_name(block), self.options.steps
        train = partial(train_status, [real], start=self.shipped("status-simulated"), steps=steps)
        return self._cached(f"default-{steps or 'usual'}-steps-{fold}", train)

    def _cached(self, name: str, train: Callable[[], Model]) -> Model:
        return cached(self.options.cache, name, [self.options.folders / "bundesliga"], train)


def views(truth: LabelledMatch, method: str) -> list[LabelledMatch]:
    """The match as this row's model may see it."""
    return views_as(truth, "both_teams" if method.startswith("lang-") else method)


def answer(match: Match, model: Model) -> Answer:
    statuses = find_status(match, find_motion(match), model)
    return stoppage_table(match, statuses), status_table(match, statuses)


def stitch(answers: dict[Block, Answer]) -> Answer:
    """Each model's answer inside its own block. Stoppages that meet at a cut become one."""
    rows: list[dict] = []
    for block, (stoppages, _) in answers.items():
        inside = stoppages.with_columns(pl.col("start", "end").clip(*block))
        for row in inside.filter(pl.col("start") < pl.col("end")).to_dicts():
            if rows and rows[-1]["end"] == row["start"] == block[0]:
                row["start"] = rows.pop()["start"]
            rows.append(row)
    frames = [
        status.filter(pl.col("time").is_between(*block, "left"))
        for block, (_, status) in answers.items()
    ]
    return pl.DataFrame(rows, schema=tables.STOPPAGES), pl.concat(frames)


def cross_validate(trainer: Trainer, method: str) -> list[Comparison]:
    models = {b: trainer.without(b, method) for b in blocks(trainer.real.match, FOLDS)}
    return [
        compare_status(view, *stitch({b: answer(view.match, model) for b, model in models.items()}))
        for view in views(trainer.real, method)
    ]


def score_on_test(trainer: Trainer, truth: LabelledMatch, method: str) -> list[Comparison]:
    model = trainer.for_test(method)
    return [compare_status(view, *answer(view.match, model)) for view in views(truth, method)]


def headlines(trainer: Trainer) -> list[dict]:
    """For the shipped model's card."""
    test = read_labelled(trainer.options.data / "metrica")
    compared = {
        TEST_DATA: partial(score_on_test, trainer, test),
        TRAINING_DATA: partial(cross_validate, trainer),
    }
    scores = {
        data: {kind: score_status(compare(kind))["pooled"] for kind in INPUT_KINDS}
        for data, compare in compared.items()
    }
    return headline_rows(scores, HEADLINES)


def print_table(
    title: str, truth: LabelledMatch, methods: list[str], compare: Callable[[str], list[Comparison]]
) -> None:
    print(
        f"{title}: {minutes(truth.match):.0f} real minutes, {truth.stoppages.height} stoppages.\n"
    )
    print_header(COLUMNS)
    scores = {method: score_status(compare(method))["pooled"] for method in methods}
    for method, pooled in scores.items():
        cells = {name: cell(pooled, *path) for name, path in COLUMNS.items()}
        if method.startswith("lang-"):
            cells["Restart type"] = "Not attempted"
        print_row([ROWS[method], *cells.values()])
    print()


def print_shifts(trainer: Trainer, methods: list[str]) -> None:
    """The table of docs/method/lang.md."""
    shares = {m: trainer.for_test(m).card.scores["share_by_shift_s"] for m in methods}
    print("\nEach time shift's share of the published models, in percent:\n")
    print_header(f"{shift} s" for shift in shares[methods[0]])
    for method, by_shift in shares.items():
        print_row([ROWS[method], *(f"{100 * share:.0f}" for share in by_shift.values())])


def main() -> None:
    options = parse_options(option_parser(__doc__.splitlines()[0], ROWS, "status_accuracy"))
    trainer = Trainer(options)
    title = f"Cross-validation on `bundesliga` in {FOLDS} blocks"
    compare = partial(cross_validate, trainer)
    print_table(title, trainer.real, options.methods, compare)
    if options.test:
        truth = read_labelled(options.data / "metrica")
        compare = partial(score_on_test, trainer, truth)
        print_table("Test on `metrica`", truth, options.methods, compare)
    print(METHOD_NOTE)
    if published := [method for method in options.methods if method.startswith("lang-")]:
        print_shifts(trainer, published)


if __name__ == "__main__":
    main()
