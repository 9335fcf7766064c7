"""Progress on standard error: a live line on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playstate.core.progress import Progress

_LOG_EVERY_S = 10.0


@contextmanager
def progress() -> Iterator[Progress]:
    """Yields `report(step)`, or `report(step, done, total)` for work that can be counted."""
    with _live_line() if sys.stderr.isatty() else _log_lines() as report:
        yield report


@contextmanager
def _live_line() -> Iterator[Progress]:
    from rich.console import Console
    from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Display

    step_column = TextColumn("{task.description}", markup=False)
    columns = (SpinnerColumn(), step_column, BarColumn(), TimeElapsedColumn())
    with Display(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as display:
        task = display.add_task("", total=None)

        def report(step: str, done: float = 0, total: float | None = None) -> None:
            # Rich cannot update a total back to None, which is how it shows uncounted work.
            display.tasks[0].total = total or None
            display.tasks[0].finished_time = None
            display.update(task, description=step, completed=done)

        yield report


@contextmanager
def _log_lines() -> Iterator[Progress]:
    last_step, last_time = "", 0.0

    def report(step: str, done: float = 0, total: float | None = None) -> None:
        nonlocal last_step, last_time
        if step != last_step or time.monotonic() - last_time > _LOG_EVERY_S:
            print(f"{step} ({done / total:.0%})" if total else step, file=sys.stderr, flush=True)
            last_step, last_time = step, time.monotonic()

    yield report


def printable(text: str) -> str:
    """Shows the control characters in a user's text, so that none steers the terminal."""
    return "".join(
        repr(letter)[1:-1] if letter < " " or "\x7f" <= letter < "\xa0" else letter
        for letter in text
    )
