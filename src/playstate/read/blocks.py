"""Work on millions of rows in pieces that fit the processor's cache.

NumPy widens an index array to 64 bits before using it, which costs more than the look-up itself
when the whole array is widened at once.
"""

from collections.abc import Iterator

import numpy as np

from playstate.core.arrays import Ints

_ROWS = 1 << 16


def blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + _ROWS) for start in range(0, rows, _ROWS))


def look_up(table: np.ndarray, index: Ints) -> np.ndarray:
    """`table[index]`."""
    found = np.empty(len(index), table.dtype)
    for block in blocks(len(index)):
        found[block] = table.take(index[block])
    return found


def count_each(index: Ints, size: int) -> Ints:
    """`np.bincount(index)`."""
    counts = np.zeros(size, np.int64)
    for block in blocks(len(index)):
        counts += np.bincount(index[block], minlength=size)
    return counts
