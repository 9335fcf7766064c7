"""The paper's four learners: what is searched, how each is fitted, and its arrays."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid, ParameterSampler
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from playstate.core.arrays import Bools, Floats
from playstate.published.lang.classifiers import BoostedTrees, Classifier, Linear, Trees
from playstate.published.lang.features import swap_teams

Parameters = dict[str, Any]

# The paper's own ranges are in an appendix that we do not have.
_GRIDS: dict[str, list[Parameters]] = {
    "lang-lr": [
        {"C": [1e-5, 1e-4, 1e-3, 0.01, 0.1, 1.0, 10.0], "class_weight": [None, "balanced"]}
    ],
    "lang-adaboost": [
        {"max_depth": [1], "learning_rate": [0.5, 1.0], "n_estimators": [100]},
        {"max_depth": [2], "learning_rate": [0.5, 1.0], "n_estimators": [50]},
    ],
}
_ROUNDS_STEP = 25
_TREE: Parameters = {
    "criterion": ["gini", "entropy"],
    "max_depth": [4, 6, 8, 12, 16, 24],
    "min_samples_leaf": [1, 2, 5, 10, 20, 50],
    "class_weight": [None, "balanced"],
}
_RANGES: dict[str, Parameters] = {
    "lang-dt": _TREE | {"max_features": [0.1, 0.3, 1.0]},
    "lang-rf": _TREE | {"max_features": ["log2", "sqrt", 0.05], "n_estimators": [50, 100]},
}


def candidates(method: str, trials: int, seed: int) -> list[Parameters]:
    """A whole grid for the regression and AdaBoost; `trials` draws for the tree and the forest."""
    if method in _GRIDS:
        return list(ParameterGrid(_GRIDS[method]))
    space = _RANGES[method]
    return list(ParameterSampler(space, min(trials, len(ParameterGrid(space))), random_state=seed))


def fit(method: str, parameters: Parameters, rows: Floats, in_play: Bools, seed: int) -> Any:
    """A scikit-learn estimator, fitted to each frame as it is and with the teams swapped."""
    estimator = _estimator(method, parameters | {"random_state": seed})
    with warnings.catch_warnings():
        # The paper stops the regression at 100 iterations, converged or not.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return estimator.fit(np.concatenate([rows, swap_teams(rows)]), np.tile(in_play, 2))


def stages(estimator: Any, parameters: Parameters) -> Iterator[tuple[Parameters, Classifier]]:
    """The candidates that one fit settles: a shorter boosting is the start of a longer one."""
    if isinstance(estimator, AdaBoostClassifier):
        for rounds in range(_ROUNDS_STEP, estimator.n_estimators + 1, _ROUNDS_STEP):
            yield parameters | {"n_estimators": rounds}, _boosted(estimator, rounds)
    else:
        yield parameters, as_arrays(estimator)


def as_arrays(estimator: Any) -> Classifier:
    if isinstance(estimator, AdaBoostClassifier):
        return _boosted(estimator, estimator.n_estimators)
    if isinstance(estimator, DecisionTreeClassifier | RandomForestClassifier):
        trees = [each.tree_ for each in getattr(estimator, "estimators_", [estimator])]
        return _joined(Trees, trees, [tree.value[:, 0, 1] / len(trees) for tree in trees])
    scaler, regression = estimator
    weights = regression.coef_[0].astype(float) / scaler.scale_
    return Linear(weights, regression.intercept_ - weights @ scaler.mean_)


def importances(estimator: Any) -> Floats:
    """For each feature: the impurity that its splits remove, or its standardised weight."""
    if hasattr(estimator, "feature_importances_"):
        return np.asarray(estimator.feature_importances_)
    return np.abs(estimator[-1].coef_[0])


def _estimator(method: str, parameters: Parameters) -> Any:
    if method == "lang-lr":
        return make_pipeline(StandardScaler(), LogisticRegression(max_iter=100, **parameters))
    if method == "lang-dt":
        return DecisionTreeClassifier(**parameters)
    if method == "lang-rf":
        return RandomForestClassifier(n_jobs=-1, **parameters)
    tree = DecisionTreeClassifier(max_depth=parameters.pop("max_depth"))
    return AdaBoostClassifier(tree, **parameters)


def _boosted(estimator: Any, rounds: int) -> Trees:
    """With two classes, SAMME's log odds are twice the weighted mean of votes of ±1."""
    trees = [each.tree_ for each in estimator.estimators_[:rounds]]
    weights = estimator.estimator_weights_[: len(trees)]
    values = [
        (2 * tree.value[:, 0].argmax(axis=1) - 1) * 2 * weight / weights.sum()
        for tree, weight in zip(trees, weights, strict=True)
    ]
    return _joined(BoostedTrees, trees, values)


def _joined(kind: type[Trees], trees: list[Any], values: list[Floats]) -> Trees:
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
    itself, root = np.arange(sum(sizes))[:, None], np.repeat(roots, sizes)[:, None]
    return kind(
        roots=roots,
        feature=np.concatenate([tree.feature for tree in trees]).clip(0),
        threshold=np.concatenate([tree.threshold for tree in trees]),
        children=np.where(children < 0, itself, children + root),
        value=np.concatenate(values),
    )
