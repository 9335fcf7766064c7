from itertools import product

import numpy as np
import pytest

from playstate.core.label_smoothing import smooth_labels
from playstate.published.ochin.tubes import find_tubes


def worth(labels, probabilities, change_cost):
    changes = np.count_nonzero(np.diff(labels))
    return probabilities[range(len(labels)), labels].sum() - change_cost * changes


@pytest.mark.parametrize("change_cost", [0, 0.1, 0.4, 1, 5])
@pytest.mark.parametrize("frames", [1, 2, 6])
def test_smoothing_finds_the_best_of_all_labellings(frames, change_cost):
    probabilities = np.random.default_rng(frames).dirichlet([0.4] * 3, size=(frames, 4))
    labels = smooth_labels(probabilities, change_cost)
    for player in range(4):
        own = probabilities[:, player]
        best = max(worth(list(each), own, change_cost) for each in product(range(3), repeat=frames))
        assert worth(labels[:, player], own, change_cost) == pytest.approx(best)


def sure_of(*players):
    labels = np.array([[int(label) for label in player] for player in players]).T
    return np.where(np.eye(3)[labels], 0.8, 0.1)


def test_a_flicker_neither_splits_a_tube_nor_makes_one():
    tubes = find_tubes(sure_of("0001111211110000", "0000000200000000"), change_cost=0.5)
    assert (tubes.player.tolist(), tubes.label.tolist()) == ([0], [1])
    assert (tubes.first.tolist(), tubes.last.tolist()) == ([3], [11])
    assert tubes.score == pytest.approx([(8 * 0.8 + 0.1) / 9])


def test_tubes_end_at_a_change_of_class_and_never_run_on_to_the_next_player():
    tubes = find_tubes(sure_of("111222", "222000"), change_cost=0.5)
    rows = np.column_stack([tubes.player, tubes.label, tubes.first, tubes.last])
    assert rows.tolist() == [[0, 1, 0, 2], [0, 2, 3, 5], [1, 2, 0, 2]]
