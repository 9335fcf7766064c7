"""Prints the refine figures of docs/method/accuracy.md: the refiner on FOOTPASS's real broadcasts.

    python benchmarks/refine_accuracy.py [--speed]

Each game with detections is scored by a refiner that was trained on the other one and on the truth
of 48 further matches, and the counts are pooled. --speed times the two commands instead.

Trained models are kept in --cache, so a stopped run resumes. Empty it when training code changes.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from folds import ROOT, cached, print_header, print_row

from playstate import refine_actions, train_refiner
from playstate.core.game import ACTIONS
from playstate.evaluate.footpass import pair_as_footpass
from playstate.evaluate.pairing import IS_FOUND, IS_TRUE
from playstate.evaluate.tolerance import score_classes
from playstate.models.file import Model
from playstate.read.labels.footpass import read_footpass
from playstate.refine import edits
from playstate.refine.events import Key, joined
from playstate.refine.model import load_refiner

Games = dict[str, pl.DataFrame]

WITHOUT = {
    "dropping": (),
    "retiming": (),
    "relabelling": (edits.RELABELLED,),
    "reassigning": (edits.REASSIGNED,),
    "inserting": (edits.INSERTED,),
    "any edit but dropping": (edits.RELABELLED, edits.REASSIGNED, edits.INSERTED),
    "the rules in the final choice": (),
}
BANDS = [0.1, 0.2, 0.35, 0.5, 0.7, 0.9]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--speed", action="store_true", help="time training and refining")
    parser.add_argument("--steps", type=int, help="training steps of each fit")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data" / "footpass")
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "refine")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    (print_speed if options.speed else print_accuracy)(options)


def print_accuracy(options: argparse.Namespace) -> None:
    truth = read_footpass(options.data / "truth_val.json")
    taad, dst = (read_footpass(options.data / f"{name}_val.json") for name in ("taad", "dst"))
    models = {game: left_out(options, "taad", game) for game in truth}

    def refined(detector: str, **training: bool) -> Games:
        return {
            game: refine_actions(
                part_of(options, detector, game), left_out(options, detector, game, **training)
            ).actions
            for game in truth
        }

    main_rows = {
        "TAAD": taad,
        "TAAD, refined": refined("taad"),
        "DST": dst,
        "DST, refined": refined("dst"),
    }
    print_header(["Precision", "Recall", "Micro F1", "Macro F1", *truth])
    for name, found in main_rows.items():
        pooled = score(truth, found)
        by_game = [score({game: truth[game]}, found)["micro"]["f1"] for game in truth]
        shares = [pooled["micro"]["precision"], pooled["micro"]["recall"]]
        micro = pooled["micro"]["f1"], *pooled["micro"]["intervals"]["f1"]
        f1s = ["{:.3f} [{:.3f}, {:.3f}]".format(*micro), *decimals([pooled["macro_f1"], *by_game])]
        print_row([name, *decimals(shares), *f1s])
    print()
    print_header(ACTIONS)
    for name, found in main_rows.items():
        print_row([name, *decimals(each["f1"] for each in score(truth, found)["classes"].values())])

    print()
    print_reach(truth, main_rows, in_view(options))

    print()
    print_header(["Actions", "Right", "Micro F1", "Macro F1"])
    ablations = {"Whole": main_rows["TAAD, refined"]} | {
        f"Without {name}": {game: ablated(taad[game], models[game], name) for game in truth}
        for name in WITHOUT
    }
    ablations["Without the detector's scores"] = {
        game: refine_actions(taad[game].drop("confidence"), models[game]).actions for game in truth
    }
    ablations["Without the 48 matches"] = refined("taad", with_play=False)
    ablations["With one half of detections"] = refined("taad", with_both_halves=False)
    for name, found in ablations.items():
        pooled = score(truth, found)
        counts = (f"{pooled['micro'][key]:,}" for key in ("found", "true_positives"))
        print_row([name, *counts, *decimals([pooled["micro"]["f1"], pooled["macro_f1"]], 4)])

    print()
    print_calibration(
        truth, lambda game: refine_actions(part_of(options, "taad", game), models[game])
    )


def left_out(
    options: argparse.Namespace,
    detector: str,
    game: str,
    with_play: bool = True,
    with_both_halves: bool = True,
) -> Model:
    """A refiner that has seen nothing of `game`."""
    (other,) = set(read_footpass(options.data / "truth_val.json")) - {game}
    paired = other if with_both_halves else f"{other}_H1"
    truth = [part_of(options, "truth", paired), *[options.data / "truth_train.json"] * with_play]
    train = partial(train_refiner, truth, part_of(options, detector, paired), steps=options.steps)
    name = f"{detector}-{paired}{'' if with_play else '-alone'}-{options.steps or 'default'}"
    return cached(options.cache, name, [], train)


def part_of(options: argparse.Namespace, source: str, prefix: str) -> Path:
    """A file with only one game, or one half of it."""
    events = json.loads((options.data / f"{source}_val.json").read_text())["events"]
    kept = {key: rows for key, rows in events.items() if f"{key}_".startswith(f"{prefix}_")}
    path = options.cache / f"{source}-{prefix}.json"
    path.write_text(json.dumps({"keys": list(kept), "events": kept}))
    return path


def ablated(detections: pl.DataFrame, model: Model, without: str) -> pl.DataFrame:
    """The best account that is left when one kind of edit is barred."""
    refiner, halves = load_refiner(model), []
    for (period,), rows in detections.partition_by("period", as_dict=True).items():
        key = Key.of(rows)
        written = key.events(rows)
        events = refiner.events(written)
        is_best = refiner.calibration.best_play_by_play(events)
        edit, source = edits.trace(events, is_best, written, refiner.detector.on_time(written))
        if without == "dropping":
            events = joined(
                [events[is_best], written[~np.isin(np.arange(len(written)), source[is_best])]]
            )
        elif without == "the rules in the final choice":
            events = events[events.score > np.array(refiner.calibration.thresholds)[events.action]]
        else:
            if without in ("retiming", "any edit but dropping"):
                frame = np.where(edit <= edits.RETIMED, written.frame[source], events.frame)
                events = replace(events, frame=frame)
            events = events[~np.isin(edit, WITHOUT[without])].in_order()
            events = events[refiner.calibration.best_play_by_play(events)]
        halves.append(key.table(events).with_columns(period=pl.lit(period, pl.Int64)))
    return pl.concat(halves)


def paired(truth: Games, found: Games) -> pl.DataFrame:
    columns = ("period", "time", "team", "player", "action", "confidence")
    return pl.concat(
        pair_as_footpass(truth[game].select(columns), found[game].select(columns)).with_columns(
            match=pl.lit(game)
        )
        for game in truth
    )


def score(truth: Games, found: Games) -> dict:
    return score_classes(paired(truth, found))


def in_view(options: argparse.Namespace) -> np.ndarray:
    """For each true event, whether its player has a box in the live picture."""
    events = json.loads((options.data / "truth_val.json").read_text())["events"]
    return np.array([bool(row[4] and not row[5]) for key in sorted(events) for row in events[key]])


def print_reach(truth: Games, found: dict[str, Games], is_in_view: np.ndarray) -> None:
    """True events, by whether TAAD's list has anything for their player at that time."""
    as_one_class = [
        {game: rows.with_columns(action=pl.lit("pass")) for game, rows in each.items()}
        for each in (truth, found["TAAD"])
    ]

    def is_found(pairs: pl.DataFrame) -> np.ndarray:
        return pairs.filter(IS_TRUE).sort("match", "true_row").select(IS_FOUND).to_numpy()[:, 0]

    is_listed = is_found(paired(*as_one_class))
    parts = {
        "listed": is_listed,
        "in view but not listed": ~is_listed & is_in_view,
        "neither in view nor listed": ~is_listed & ~is_in_view,
    }
    print_header([f"Of {part.sum():,} {name}" for name, part in parts.items()])
    for name in ("TAAD, refined", "DST"):
        is_right = is_found(paired(truth, found[name]))
        print_row([name, *(f"{is_right[part].sum():,}" for part in parts.values())])


def print_calibration(truth: Games, refine: Callable) -> None:
    """Of the account with its candidates. Scores are raised so that the measure counts all."""
    results = {game: refine(game) for game in truth}
    offered = {
        game: pl.concat([each.actions, each.candidates]).with_columns(pl.col("confidence") + 1)
        for game, each in results.items()
    }
    pairs = paired(truth, offered)
    chance = pl.col("found_confidence") - 1
    bands = (
        pairs.filter(IS_FOUND)
        .group_by(band=pl.sum_horizontal(chance > edge for edge in BANDS))
        .agg(count=pl.len(), stated=chance.mean(), right=IS_TRUE.mean())
        .sort("stated")
    )
    print_row(["Mean score", *decimals(bands["stated"], 2)])
    print("|---" * (bands.height + 1) + "|")
    print_row(["Share that is right", *decimals(bands["right"], 2)])
    print_row(["Actions", *(f"{count:,}" for count in bands["count"])])
    recall = pairs.filter(IS_TRUE).select(IS_FOUND.mean()).item()
    print(f"\nRecall with candidates: {recall:.3f}")


def print_speed(options: argparse.Namespace) -> None:
    model = options.cache / "all.model"
    training = ["train", "refine", "--detections", options.data / "taad_val.json", "-o", model]
    training += [w for n in ("train", "val") for w in ("--truth", options.data / f"truth_{n}.json")]
    match = part_of(options, "taad", "game_24")
    refining = ["refine", match, "--model", model, "-o", options.cache / "refined.json"]
    print("| Command | CPU | Wall |\n|---|---|---|")
    for name, words in {
        "Training on all the files": training,
        "Refining a match": refining,
    }.items():
        before, start = os.times(), time.perf_counter()
        subprocess.run([sys.executable, "-m", "playstate", *words], check=True, stdout=sys.stderr)
        cpu_s = sum(os.times()[2:4]) - sum(before[2:4])
        print_row([name, f"{cpu_s:.1f} s", f"{time.perf_counter() - start:.1f} s"])


def decimals(values, places: int = 3) -> list[str]:
    return [f"{value:.{places}f}" for value in values]


if __name__ == "__main__":
    main()
