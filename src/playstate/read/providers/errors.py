"""Turns whatever a parser raises on a damaged file into a Refusal."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from polars.exceptions import PanicException

from playstate.core.errors import Refusal


@contextmanager
def reading_as(
    source: object, what: str, remedy: str = "Copy or export it again"
) -> Iterator[None]:
    """Also silences kloppy, whose warnings are about guesses that playstate does not use."""
    log = logging.getLogger("kloppy")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (Refusal, MemoryError):
        raise
    except (Exception, PanicException) as error:
        reason = str(error).strip().partition("\n")[0][:120]
        if isinstance(error, KeyError):
            reason = f"it lacks {reason}"
        raise Refusal(
            source,
            f"it looks like {what}, but is cut off or damaged ({reason or type(error).__name__})",
            remedy,
        ) from error
    finally:
        log.setLevel(level)
