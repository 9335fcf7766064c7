"""Work on a stream of items, on several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_MOST_THREADS = 8
Item = TypeVar("Item")
Result = TypeVar("Result")


def in_step(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results in order. Items are taken only a few ahead, so memory does not grow."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
