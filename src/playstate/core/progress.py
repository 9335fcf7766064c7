"""How long work says where it has got to."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Protocol


class Progress(Protocol):
    """Called with a step's name, and how much of it is done if there is a `total` to count to."""

    def __call__(self, step: str, done: float = 0, total: float | None = None) -> None: ...


def silent(step: str, done: float = 0, total: float | None = None) -> None:
    """The Progress that reports nothing."""


def as_progress(callback: Callable[..., object]) -> Progress:
    """A function with no parameter `total`, such as `print`, is given only each step's name.

    For such a function, counted work becomes a new step at each tenth.
    """
    counts = not inspect.isbuiltin(callback) and "total" in inspect.signature(callback).parameters
    once = cache(lambda step: callback(step))

    def progress(step: str, done: float = 0, total: float | None = None) -> None:
        if counts:
            callback(step, done, total)
        elif total:
            once(f"{step} ({10 * int(10 * done / total)}%)")
        else:
            callback(step)

    return progress
