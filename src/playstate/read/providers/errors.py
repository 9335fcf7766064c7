"""Turns what a damaged file makes a parser raise into a Refusal. Our own errors pass through."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError, JSONDecoder
from pathlib import Path
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError, ParserCreate

from polars import exceptions

from playstate.core.errors import Refusal
from playstate.core.files import read_bytes

_COPY_AGAIN = "Copy or export it again"
_AS_WRITTEN = "Give the file as the provider wrote it"
_NOT_BLANK = re.compile(r"\S")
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
        raise _unfamiliar(source, what, error) from error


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


def lacking(source: object, what: str, field: str) -> Refusal:
    return Refusal(source, f"it looks like {what}, but does not give {field}", _AS_WRITTEN)


def _unfamiliar(source: object, what: str, error: BaseException) -> Refusal:
    cause = f"it looks like {what}, but a field is missing or unexpected ({_reason(error)})"
    return Refusal(source, cause, _AS_WRITTEN)


def _is_well_formed(path: Path) -> bool:
    """As XML, JSON or JSON Lines."""
    content = read_bytes(path).removeprefix(b"\xef\xbb\xbf").strip()
    try:
        if content.startswith(b"<"):
            ParserCreate().Parse(content, True)
        else:
            text, end, decoder = content.decode(), 0, JSONDecoder(object_hook=lambda _: None)
            while start := _NOT_BLANK.search(text, end):
                _, end = decoder.raw_decode(text, start.start())
    except (ExpatError, ValueError, RecursionError):
        return False
    return True


def _damaged(source: object, what: str, error: BaseException, remedy: str) -> Refusal:
    if isinstance(source, Path) and _is_well_formed(source):
        return _unfamiliar(source, what, error)
    cause = f"it looks like {what}, but is cut off or damaged ({_reason(error)})"
    return Refusal(source, cause, remedy)


def _reason(error: BaseException) -> str:
    reason = str(error).strip().partition("\n")[0][:120]
    return f"it lacks {reason}" if isinstance(error, KeyError) else reason or type(error).__name__
