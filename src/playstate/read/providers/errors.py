"""Turns what a damaged file makes a parser raise into a Refusal. Our own errors pass through."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from xml.etree.ElementTree import ParseError

from polars import exceptions

from playstate.core.errors import Refusal

_COPY_AGAIN = "Copy or export it again"
_PARSER_ERRORS = (
    JSONDecodeError,
    ParseError,
    UnicodeError,
    OSError,  # h5py's
    # Polars has others, such as for a column that is not there, which only a wrong query raises.
    exceptions.ComputeError,
    exceptions.InvalidOperationError,
    exceptions.NoDataError,
    exceptions.PanicException,
    exceptions.SchemaError,
)


@contextmanager
def reading_as(source: object, what: str) -> Iterator[None]:
    """For any stretch of a reader: only a parser's own errors are refused."""
    try:
        yield
    except _PARSER_ERRORS as error:
        raise _damaged(source, what, error, _COPY_AGAIN) from error


@contextmanager
def taking_fields(source: object, what: str) -> Iterator[None]:
    """For the few lines that take values out of parsed JSON or XML, which may have any shape."""
    try:
        with reading_as(source, what):
            yield
    except Refusal:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"it looks like {what}, but a field is missing or unexpected ({_reason(error)})"
        raise Refusal(source, cause, "Give the file as the provider wrote it") from error


@contextmanager
def calling_kloppy(source: object, what: str, remedy: str = _COPY_AGAIN) -> Iterator[None]:
    """For one call of a kloppy loader, which raises anything on a damaged file.

    Its warnings are about guesses that playstate does not use.
    """
    log = logging.getLogger("kloppy")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise
    except Exception as error:
        raise _damaged(source, what, error, remedy) from error
    finally:
        log.setLevel(level)


def _damaged(source: object, what: str, error: BaseException, remedy: str) -> Refusal:
    cause = f"it looks like {what}, but is cut off or damaged ({_reason(error)})"
    return Refusal(source, cause, remedy)


def _reason(error: BaseException) -> str:
    reason = str(error).strip().partition("\n")[0][:120]
    return f"it lacks {reason}" if isinstance(error, KeyError) else reason or type(error).__name__
