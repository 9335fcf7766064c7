"""Progress on standard error: a live line on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playstate.core.progress import Progress

_LOG_EVERY_S = 10.0
_SETTLING_S, _LEAST_TIMED_S = 1.0, 3.0


class TimeLeft:
    """Words for how long a counted step will still take, once that can be told."""

    def __init__(self) -> None:
        self._step, self._began = "", 0.0
        self._since = 0.0, 0.0  # a time, and what was done by then

    def __call__(self, now: float, step: str, done: float, total: float | None) -> str:
        if step != self._step:
            self._step, self._began = step, now
        # Work that is taken over from a stopped run comes at once, and says nothing of the pace.
        if now - self._began < _SETTLING_S:
            self._since = now, done
        seconds, progressed = now - self._since[0], done - self._since[1]
        if not total or seconds < _LEAST_TIMED_S or progressed <= 0:
            return ""
        left_s = (total - done) * seconds / progressed
        return f"{left_s:.0f} s left" if left_s < 100 else f"{left_s / 60:.0f} min left"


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
    columns = (
        SpinnerColumn(),
        step_column,
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[left]}"),
    )
    with Display(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as display:
        task = display.add_task("", total=None, left="")
        time_left = TimeLeft()

        def report(step: str, done: float = 0, total: float | None = None) -> None:
            # Rich cannot update a total back to None, which is how it shows uncounted work.
            display.tasks[0].total = total or None
            display.tasks[0].finished_time = None
            display.update(
                task,
                description=step,
                completed=done,
                left=time_left(time.monotonic(), step, done, total),
            )

        yield report


@contextmanager
def _log_lines() -> Iterator[Progress]:
    last_step, last_time, time_left = "", 0.0, TimeLeft()

    def report(step: str, done: float = 0, total: float | None = None) -> None:
        nonlocal last_step, last_time
        left = time_left(time.monotonic(), step, done, total)
        if step != last_step or time.monotonic() - last_time > _LOG_EVERY_S:
            counted = f" ({done / total:.0%}{left and ', ' + left})" if total else ""
            print(step + counted, file=sys.stderr, flush=True)
            last_step, last_time = step, time.monotonic()

    yield report


def printable(text: str) -> str:
    """Shows the control characters in a user's text, so that none steers the terminal."""
    return "".join(
        repr(letter)[1:-1] if letter < " " or "\x7f" <= letter < "\xa0" else letter
        for letter in text
    )
