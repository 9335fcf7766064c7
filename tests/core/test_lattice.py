import numpy as np
import pytest

from playstate.core.lattice import Lattice, pairs_in_ranges


def all_paths(source, target, node, end):
    if node == end:
        yield []
    for edge in np.flatnonzero(source == node):
        yield from ([edge, *rest] for rest in all_paths(source, target, target[edge], end))


@pytest.mark.parametrize("seed", range(5))
def test_two_graphs_at_once_agree_with_listing_every_path(seed):
    rng = np.random.default_rng(seed)
    level = np.array([0, 1, 1, 2, 3, 3, 4, 0, 1, 2, 2, 3])
    graph = np.repeat([0, 1], [7, 5])
    source, target = np.nonzero((level[:, None] < level) & (graph[:, None] == graph))
    scores = rng.normal(0, 2, len(source))
    lattice = Lattice(level, source, target, np.array([0, 7]), np.array([6, 11]))

    expected = np.zeros(len(source))
    for best, (start, end) in zip(lattice.best_paths(scores), [(0, 6), (7, 11)], strict=True):
        paths = list(all_paths(source, target, start, end))
        weights = np.exp([scores[path].sum() for path in paths])
        assert best.tolist() == paths[weights.argmax()]
        for path, weight in zip(paths, weights / weights.sum(), strict=True):
            expected[path] += weight
    assert lattice.posterior(scores) == pytest.approx(expected)


def test_a_graph_with_no_path_is_an_error():
    lattice = Lattice(np.arange(3), np.array([0]), np.array([1]), np.array([0]), np.array([2]))
    with pytest.raises(ValueError, match="no path"):
        lattice.best_paths(np.zeros(1))


def test_pairs_in_ranges():
    rows, columns = pairs_in_ranges(np.array([2, 5, 0]), np.array([4, 3, 1]))
    assert list(zip(rows, columns, strict=True)) == [(0, 2), (0, 3), (2, 0)]
