"""The decoders' one algorithm: each legal answer is a path, scored by the sum of its edges."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from playstate.core.arrays import Floats, Ints

_IMPOSSIBLE = -1e30


class Lattice:
    """Separate graphs, each from one of `starts` to one of `ends`. Edges go to a higher level.

    All the nodes of a level are worked on at once, so many short graphs cost no more steps than
    the longest of them.
    """

    def __init__(self, level: Ints, source: Ints, target: Ints, starts: Ints, ends: Ints) -> None:
        self._level, self._starts, self._ends = level, starts, ends
        self.source, self.target = source, target

    def posterior(self, scores: Floats) -> Floats:
        """For each edge, the share of all paths' weight that passes along it."""
        before = self._sum_paths(scores, self._level, self.source, self.target, self._starts, 0)
        reversed_level = self._level.max() - self._level
        total = before[self._ends]
        after = self._sum_paths(
            scores, reversed_level, self.target, self.source, self._ends, -total
        )
        return np.exp(before[self.source] + scores + after[self.target])

    def best_paths(self, scores: Floats) -> list[Ints]:
        """For each graph, the edges of its best path, in order."""
        best = np.full(len(self._level), _IMPOSSIBLE)
        best[self._starts] = 0
        for edges in _by_level(self._level[self.target]):
            np.maximum.at(best, self.target[edges], best[self.source[edges]] + scores[edges])
        winners = np.flatnonzero(best[self.source] + scores == best[self.target])
        came_by = np.zeros(len(best), int)
        came_by[self.target[winners]] = winners

        paths = []
        for start, node in zip(self._starts, self._ends, strict=True):
            if best[node] == _IMPOSSIBLE:
                raise ValueError("the lattice has no path from a start to its end")
            path = []
            while node != start:
                path.append(came_by[node])
                node = self.source[came_by[node]]
            paths.append(np.array(path[::-1]))
        return paths

    @staticmethod
    def _sum_paths(
        scores: Floats, level: Ints, source: Ints, target: Ints, seeds: Ints, value: Floats | float
    ) -> Floats:
        """The logarithm of the summed weight of the paths from `seeds` to each node."""
        total, spread = np.full(len(level), _IMPOSSIBLE), np.zeros(len(level))
        total[seeds] = value
        for edges in _by_level(level[target]):
            nodes, arriving = target[edges], total[source[edges]] + scores[edges]
            np.maximum.at(total, nodes, arriving)
            top = total[nodes]
            np.add.at(spread, nodes, np.exp(arriving - top))
            total[nodes] = top + np.log(spread[nodes])
        return total


def _by_level(levels: Ints) -> Iterator[Ints]:
    # Small integers sort by radix, in linear time.
    order = np.argsort(levels.astype(np.min_scalar_type(levels.max())), kind="stable")
    bounds = pairwise([0, *np.cumsum(np.bincount(levels)).tolist()])
    return (order[first:stop] for first, stop in bounds if stop > first)


def pairs_in_ranges(first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Every (i, j) with first[i] <= j < stop[i], as two arrays."""
    counts = np.maximum(stop - first, 0)
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) + np.repeat(first - np.cumsum(counts) + counts, counts)
