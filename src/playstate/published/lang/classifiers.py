"""Scikit-learn's fitted models as plain arrays, which run with NumPy alone."""

import io
from dataclasses import dataclass, fields

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.core.errors import Refusal
from playstate.models.file import Model
from playstate.published.lang.features import COUNT


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Floats  # (features,), with the standardisation folded in
    bias: Floats  # (1,)

    def probability(self, rows: Floats) -> Floats:
        return _logistic(rows @ self.weights + self.bias)

    def is_whole(self) -> bool:
        return self.weights.shape == (COUNT,) and self.bias.shape == (1,)


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all the trees, end to end. The values of the leaves reached are summed."""

    roots: Ints
    feature: Ints
    threshold: Floats
    children: Ints  # (nodes, 2): where a row goes if at most the threshold, or over; a leaf's own
    value: Floats

    def probability(self, rows: Floats) -> Floats:
        nodes = np.tile(self.roots, len(rows))
        walking = np.arange(len(nodes))
        while len(walking):
            at = nodes[walking]
            is_over = rows[walking // len(self.roots), self.feature[at]] > self.threshold[at]
            nodes[walking] = onward = self.children[at, is_over.view(np.int8)]
            walking = walking[onward != at]
        return self.value[nodes].reshape(len(rows), -1).sum(axis=1)

    def is_whole(self) -> bool:
        """Also that every step leads onwards, so that no file can make the walk endless."""
        nodes = len(self.value)
        ranges = (
            (self.roots, 0, nodes),
            (self.feature, 0, COUNT),
            (self.children.T, np.arange(nodes), nodes),
        )
        return (
            self.feature.shape == self.threshold.shape == self.value.shape == (nodes,)
            and self.children.shape == (nodes, 2)
            and self.roots.ndim == 1
            and all(
                index.dtype.kind == "i" and index.size and ((low <= index) & (index < stop)).all()
                for index, low, stop in ranges
            )
        )


class BoostedTrees(Trees):
    """Leaves hold log odds."""

    def probability(self, rows: Floats) -> Floats:
        return _logistic(super().probability(rows))


Classifier = Linear | Trees

KINDS: dict[str, type[Classifier]] = {
    "lang-lr": Linear,
    "lang-dt": Trees,
    "lang-rf": Trees,
    "lang-adaboost": BoostedTrees,
}


def to_parts(classifier: Classifier) -> dict[str, bytes]:
    parts = {}
    for field in fields(classifier):
        content = io.BytesIO()
        np.save(content, getattr(classifier, field.name), allow_pickle=False)
        parts[f"{field.name}.npy"] = content.getvalue()
    return parts


def load_classifier(model: Model) -> Classifier:
    damaged = Refusal(
        model.name, f"this is not a whole {model.card.method} model", "Train the model again"
    )
    try:
        kind = KINDS[model.card.method]
        parts = (io.BytesIO(model.parts[f"{field.name}.npy"]) for field in fields(kind))
        arrays = [np.lib.format.read_array(part, allow_pickle=False) for part in parts]
        classifier = kind(*arrays)
        is_whole = all(np.isfinite(array).all() for array in arrays) and classifier.is_whole()
    except (KeyError, TypeError, ValueError) as error:
        raise damaged from error
    if not is_whole:
        raise damaged
    return classifier


def _logistic(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2
