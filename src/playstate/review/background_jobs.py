"""The slow work, done between keys: running the models again, and writing totals and the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from playstate.review.session import Review

# Long enough for the page to open first, and for a run of quick keys to pass undisturbed.
_QUIET_S = 1.5


@contextmanager
def background_jobs(review: Review) -> Iterator[Event]:
    """Yields an event that is set once no correction has to wait for a model."""
    is_ready, is_ending = Event(), Event()

    def work() -> None:
        for period in review.folder.sheet.periods:
            if is_ending.wait(_QUIET_S / len(review.folder.sheet.periods)):
                return
            review.evidence.prepare(period)
        is_ready.set()
        seen = review.version
        while not is_ending.wait(_QUIET_S):
            if review.is_behind and review.version == seen:
                review.write_files()
            seen = review.version

    thread = Thread(target=work, name="background jobs")
    thread.start()
    try:
        yield is_ready
    finally:
        is_ending.set()
        thread.join()
