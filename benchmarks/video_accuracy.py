"""Prints the video figures of docs/method/accuracy.md: positions, TAAD, TAAD + GNN and ours.

    python benchmarks/video_accuracy.py [--methods NAME ...]
    python benchmarks/video_accuracy.py --footpass FOLDER --kinetics X3D_S.pyth

The first scores the simulated test games, with the paper's networks at the small size. The second
trains everything on FOOTPASS's train split, theirs at full size, and scores its val split.

Every model is trained and run by the `playstate` command. Trained models are kept in --cache, and
a stopped run resumes. Empty it when the data or the training code changes.
"""

import argparse
import subprocess
import tempfile
import time
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from folds import ROOT, cell, minutes, print_header, print_row
from speed import PLAYSTATE, Cost, run

from playstate import analyze
from playstate.core.game import ACTIONS
from playstate.core.labelled import LabelledMatch
from playstate.evaluate.actions import compare_actions, score_actions
from playstate.evaluate.scope import checked_rows
from playstate.evaluate.tubes import OVERLAPS, WORKING_OVERLAP, WORKING_SCORE, pair_tubes
from playstate.folder.labelled import read_labelled
from playstate.folder.tracking import tracking_table
from playstate.published.ochin.game_graph import RATE_HZ
from playstate.published.ochin.taad.methods import METHODS as PUBLISHED
from playstate.read.labels import read_actions
from playstate.read.providers.footpass import each_match

ROWS = {
    "positions": "Positions alone",
    "taad": "TAAD",
    "taad-gnn": "TAAD + GNN",
    "default": "Default",
}
COLUMNS = {
    "Micro F1": ("footpass", "micro", "f1"),
    "Precision": ("footpass", "micro", "precision"),
    "Recall": ("footpass", "micro", "recall"),
}
# In place of Kinetics, both small networks start from one TAAD that has seen few players a clip.
SMALL_START = ["--method", "taad", "--size", "small", "--epochs", "8", "--bystanders", "3"]
SMALL_FINISH = ["--size", "small", "--epochs", "1"]
STRETCH_START_S = 60


class Rendered:
    title = "Simulated: `rendered/test`"

    def __init__(self, data: Path, cache: Path) -> None:
        self.train, self.test = (sorted((data / part).iterdir()) for part in ("train", "test"))
        self.cache = cache

    def tracking(self, game: Path) -> Path:
        return game / "tracking.parquet"

    def models(self, method: str) -> list:
        if method not in PUBLISHED:
            return ["rendered"]
        start = trained(self.cache / "taad-start.model", "video", *self.train, *SMALL_START)
        options = ["--method", method, *SMALL_FINISH, "--from", start]
        return ["rendered", trained(self.cache / f"{method}.model", "video", *self.train, *options)]


class Footpass:
    title = "Real: FOOTPASS's val split"

    def __init__(self, folder: Path, kinetics: Path, cache: Path) -> None:
        self.train = folder / "data" / "train_tactical_data.h5"
        self.test = each_match([folder / "data" / "val_tactical_data.h5"])
        self.kinetics, self.cache = kinetics, cache

    def tracking(self, game: Path) -> Path:
        return game

    def models(self, method: str) -> list:
        model = self.cache / f"{method}.model"
        if method == "positions":
            return [trained(model, "actions", self.train)]
        start = self.kinetics if method in PUBLISHED else self.models("positions")[0]
        return [trained(model, "video", self.train, "--method", method, "--from", start)]


@dataclass(frozen=True)
class Answer:
    truth: LabelledMatch
    actions: pl.DataFrame
    candidates: pl.DataFrame
    cost: Cost


def trained(model: Path, *arguments) -> Path:
    if not model.exists():
        command = [*PLAYSTATE, "train", *arguments, "-o", model]
        if status := subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            raise SystemExit(status)
    return model


def answer(truth: LabelledMatch, tracking: Path, models: list, with_video: bool) -> Answer:
    options = [word for model in models for word in ("--model", model)]
    options += ["--video", truth.recordings[0].path] if with_video else []
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place) / "result"
        cost = run([*PLAYSTATE, "analyze", tracking, "--no-ball", *options, "-o", folder])
        files = (folder / "actions.csv", folder / "candidates.csv")
        return Answer(truth, *(read_actions(file, as_written=True) for file in files), cost)


def right_and_wrong(answers: list[Answer], least_score: float) -> tuple[int, int]:
    """True and false positives by the paper's rule, among actions and candidates."""
    right = found = 0
    for each in answers:
        offered = pl.concat([each.actions, each.candidates])
        pairs = pair_tubes(each.truth.actions, offered, WORKING_OVERLAP, least_score)
        pairs = checked_rows(pairs, each.truth, "actions")
        right += pairs.filter(pl.col("true_action") == pl.col("found_action")).height
        found += pairs["found_row"].count()
    return right, found - right


def wrong_at(answers: list[Answer], right: int) -> int | None:
    """False positives at the highest threshold that finds this many true actions, if one does."""
    tables = [table for each in answers for table in (each.actions, each.candidates)]
    scores = pl.concat(tables)["confidence"].unique().sort(descending=True).to_list()
    at = bisect_left(scores, right, key=lambda score: right_and_wrong(answers, score)[0])
    return right_and_wrong(answers, scores[at])[1] if at < len(scores) else None


def print_accuracy(answers: dict[str, list[Answer]]) -> None:
    scores = {
        method: score_actions([compare_actions(each.truth, each.actions) for each in games])
        for method, games in answers.items()
    }
    print_header([*COLUMNS, *(f"mAP at {overlap}" for overlap in OVERLAPS)])
    for method, figures in scores.items():
        counted = (cell(figures["pooled"], *path) for path in COLUMNS.values())
        ranked = (f"{each['map']:.3f}" for each in figures["pooled"]["average_precision"].values())
        print_row([ROWS[method], *counted, *ranked])

    classes = {method: each["pooled"]["footpass"]["classes"] for method, each in scores.items()}
    print("\nF1 per class, with the number of true actions:\n")
    print_header(f"{name} ({next(iter(classes.values()))[name]['true']})" for name in ACTIONS)
    for method, figures in classes.items():
        f1 = [figures[name]["f1"] for name in ACTIONS]
        print_row([ROWS[method], *("-" if value is None else f"{value:.2f}" for value in f1)])


def print_false_positives(answers: dict[str, list[Answer]]) -> None:
    right, baseline = right_and_wrong(answers["taad"], WORKING_SCORE)
    true = sum(each.truth.actions.height for each in answers["taad"])
    print(
        f"\nAt a score of {WORKING_SCORE} and IoU {WORKING_OVERLAP}, TAAD finds {right} of the "
        f"{true} actions. Each other model's threshold is lowered until it finds as many:\n"
    )
    print_header(["False positives", "Against TAAD's"])
    for method, games in answers.items():
        wrong = baseline if method == "taad" else wrong_at(games, right)
        if wrong is None:
            print_row([ROWS[method], f"finds only {right_and_wrong(games, 0)[0]}", "-"])
        else:
            print_row([ROWS[method], str(wrong), f"{wrong / max(baseline, 1) - 1:+.0%}"])


def print_speed(answers: dict[str, list[Answer]]) -> None:
    print("\nThe whole `analyze` command, from starting Python to writing the folder:\n")
    print_header(["Frames a second", "Frames a CPU second", "Peak MB"])
    for method, games in answers.items():
        frames = sum(minutes(each.truth.match) for each in games) * 60 * RATE_HZ
        wall_s, cpu_s, peak_mb = zip(*(each.cost for each in games), strict=True)
        figures = (frames / sum(wall_s), frames / sum(cpu_s), max(peak_mb))
        print_row([ROWS[method], *(f"{figure:,.0f}" for figure in figures)])


def print_side_by_side(game: LabelledMatch, models: list, seconds: float) -> None:
    """In one process, with everything imported. Weights make no difference to the time."""
    from playstate.published.ochin.taad.network import Taad
    from playstate.published.ochin.taad.sizes import SIZES
    from playstate.published.ochin.taad.stored import as_model
    from playstate.video.evidence.filming import film_labelled

    full = as_model(Taad(SIZES["full"], with_graph=True), [], {"change_cost": 1}, {})
    recording = game.recordings[0]
    table = tracking_table(film_labelled(game)[0].match).filter(period=recording.period)
    stretch = table.filter((pl.col("time") - STRETCH_START_S).is_between(0, seconds, "left"))
    options = {"video": recording.path, "video_offset": recording.offset_s, "use_ball": False}

    def rates(model: list) -> tuple[float, float]:
        wall_s, cpu_s = time.perf_counter(), time.process_time()
        analyze(stretch, model=model, pitch=game.match.pitch, **options)
        frames = seconds * RATE_HZ
        return frames / (time.perf_counter() - wall_s), frames / (time.process_time() - cpu_s)

    rates(models)  # imports what both need
    rows = {"TAAD + GNN, full size": rates([full]), "Default": rates(models)}
    print(f"\nSide by side on {seconds:g} s of {game.name}, decoding included:\n")
    print_header(["Frames a second", "Frames a CPU second", "Times as fast"])
    for name, (wall, cpu) in rows.items():
        times = wall / rows["TAAD + GNN, full size"][0]
        print_row([name, f"{wall:,.1f}", f"{cpu:,.1f}", f"{times:.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--methods", nargs="*", choices=list(ROWS), default=list(ROWS))
    parser.add_argument("--footpass", type=Path, help="the folder with data/ and videos/")
    parser.add_argument("--kinetics", type=Path, help="PyTorchVideo's X3D_S.pyth")
    parser.add_argument("--stretch", type=float, default=10, help="seconds side by side, or 0")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "video_accuracy")
    options = parser.parse_args()
    if options.footpass and not options.kinetics and set(options.methods) & set(PUBLISHED):
        parser.error("the paper's networks start from --kinetics")
    if not (folder := options.footpass or options.data / "rendered").is_dir():
        parser.error(f"there is no folder {folder}")
    data = (
        Footpass(folder, options.kinetics, options.cache / "footpass")
        if options.footpass
        else Rendered(folder, options.cache / "rendered")
    )
    games = {game: read_labelled(game) for game in data.test}
    answers = {
        method: [
            answer(truth, data.tracking(game), data.models(method), method != "positions")
            for game, truth in games.items()
        ]
        for method in options.methods
    }
    length = sum(minutes(truth.match) for truth in games.values())
    print(f"{data.title}, {len(games)} games, {length:.0f} minutes, with no ball track.\n")
    if answers:
        print_accuracy(answers)
        if "taad" in answers:
            print_false_positives(answers)
        print_speed(answers)
    if options.stretch:
        print_side_by_side(games[data.test[0]], data.models("default"), options.stretch)


if __name__ == "__main__":
    main()
