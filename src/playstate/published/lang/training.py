"""Trains the four status models of Lang, Wild, Isenko and Link (2022) on scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Bools, Floats
from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch
from playstate.core.progress import Progress, silent
from playstate.models.file import Card, Model
from playstate.published.lang import learners
from playstate.published.lang.classifiers import KINDS, Classifier, to_parts
from playstate.published.lang.features import RATE_HZ, SHIFTS_S
from playstate.published.lang.median import held_out_stretches, search_median
from playstate.published.lang.samples import choose_validation, sample
from playstate.published.lang.status import require_two_teams
from playstate.train.label_checks import check_labels

METHODS = tuple(KINDS)
EVERY_NTH_FRAME = 25
TRIALS = 12
# AdaBoost sorts every feature anew in every round, so its grid sees fewer frames.
_SEARCH_THINNING = {"lang-adaboost": 3}
_SHUFFLES = 5


@dataclass(frozen=True, eq=False)
class _Data:
    matches: list[LabelledMatch]
    frames: pl.DataFrame  # `match` indexes `matches`
    rows: Floats
    in_play: Bools


def train_lang(
    matches: list[LabelledMatch],
    method: str,
    *,
    every_nth_frame: int = EVERY_NTH_FRAME,
    trials: int = TRIALS,
    seed: int = 0,
    settings: dict[str, Any] | None = None,
    progress: Progress = silent,
) -> Model:
    """Searches on a held-out part, then fits the best parameters to all the checked frames.

    `every_nth_frame` counts at 25 Hz. `trials` is the length of the random searches. With
    `settings`, those of an earlier model's card, nothing is searched.
    """
    if method not in METHODS:
        raise Refusal(method, "there is no such method", f"Choose one of: {', '.join(METHODS)}")
    for name, value in (("every_nth_frame", every_nth_frame), ("trials", trials)):
        if value < 1:
            raise Refusal(name, f"{value} is below 1", "Give a whole number of at least 1")
    data = _gather(matches, every_nth_frame, progress)
    scores: dict[str, Any] = {}
    if settings is None:
        settings, scores = _search(data, method, every_nth_frame, trials, seed, progress)
    progress("Fitting to all the frames", 0, 0)
    estimator = learners.fit(method, settings["parameters"], data.rows, data.in_play, seed)
    weights = learners.importances(estimator).reshape(len(SHIFTS_S), -1).sum(axis=1)
    card = Card(
        task="status",
        method=method,
        data=[labelled.name for labelled in matches],
        scores=scores | {"share_by_shift_s": _by_shift(weights / (weights.sum() or 1))},
        settings=settings | {"every_nth_frame": every_nth_frame, "seed": seed},
    )
    return Model(card, to_parts(learners.as_arrays(estimator)), method)


def _gather(matches: list[LabelledMatch], every_nth_frame: int, progress: Progress) -> _Data:
    tables, rows = [], []
    for index, labelled in enumerate(matches):
        progress("Making features", index, len(matches))
        if labelled.stoppages is None:
            raise Refusal(labelled.name, "it has no stoppages to learn from", "Add stoppages.csv")
        require_two_teams(replace(labelled.match, source=labelled.name))
        check_labels(labelled, "stoppages")
        table, features = sample(labelled, every_nth_frame)
        tables.append(table.with_columns(match=index))
        rows.append(features)
    if not tables or pl.concat(tables)["in_play"].n_unique() < 2:
        raise _too_little(matches, "the sampled frames do not show both play and a stoppage")
    frames = pl.concat(tables)
    return _Data(matches, frames, np.concatenate(rows), frames["in_play"].to_numpy())


def _search(
    data: _Data, method: str, every_nth_frame: int, trials: int, seed: int, progress: Progress
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings and the scores for the card."""
    split = choose_validation(data.frames, every_nth_frame / RATE_HZ, seed)
    if split is None:
        raise _too_little(data.matches, "there are too few stoppages to hold some out for a search")
    is_held, split_by = split
    thinning = _SEARCH_THINNING.get(method, 1)
    classes = (np.flatnonzero(~is_held & (data.in_play == side)) for side in (False, True))
    fitted = np.concatenate([each[::thinning] for each in classes])
    rows, held_rows, held_in_play = data.rows[fitted], data.rows[is_held], data.in_play[is_held]

    def accuracy(classifier: Classifier, rows: Floats = held_rows) -> float:
        return float(np.mean((classifier.probability(rows) > 0.5) == held_in_play))

    tried = []
    candidates = learners.candidates(method, trials, seed)
    for done, candidate in enumerate(candidates):
        progress("Searching parameters", done, len(candidates))
        estimator = learners.fit(method, candidate, rows, data.in_play[fitted], seed)
        tried += [
            (accuracy(each), used, each) for used, each in learners.stages(estimator, candidate)
        ]
    best_accuracy, parameters, best = max(tried, key=lambda trial: trial[0])

    progress("Searching median filters", 0, 0)
    frames = data.frames.with_columns(is_held=pl.Series(is_held))
    stretches = [
        stretch
        for (index,), own in frames.group_by("match", maintain_order=True)
        if own["is_held"].any()
        for stretch in held_out_stretches(data.matches[index], own, best)
    ]
    median_frames, validation = search_median(stretches)
    shuffled = _shuffled_accuracy(lambda rows: accuracy(best, rows), held_rows, seed)
    settings = {"parameters": parameters, "median_frames": median_frames, "split_by": split_by}
    return settings, {
        "validation": validation | {"seconds": int(is_held.sum()) * every_nth_frame / RATE_HZ},
        "search": [{"parameters": used, "accuracy": round(score, 4)} for score, used, _ in tried],
        "accuracy_lost_by_shift_s": _by_shift(best_accuracy - shuffled),
    }


def _shuffled_accuracy(accuracy: Callable[[Floats], float], rows: Floats, seed: int) -> Floats:
    """For each time shift, the accuracy when its 88 features come from other frames."""
    random = np.random.default_rng(seed)
    moments = rows.reshape(len(rows), len(SHIFTS_S), -1)
    scores = np.zeros((len(SHIFTS_S), _SHUFFLES))
    for shift, repeat in np.ndindex(scores.shape):
        shuffled = moments.copy()
        shuffled[:, shift] = random.permutation(moments[:, shift])
        scores[shift, repeat] = accuracy(shuffled.reshape(rows.shape))
    return np.asarray(scores.mean(axis=1))


def _by_shift(values: Floats) -> dict[str, float]:
    pairs = zip(SHIFTS_S, values.tolist(), strict=True)
    return {f"{shift:g}": round(value, 4) for shift, value in pairs}


def _too_little(matches: list[LabelledMatch], cause: str) -> Refusal:
    names = ", ".join(labelled.name for labelled in matches) or "The training data"
    return Refusal(names, cause, "Train on more labelled play, or on more of its frames")
