"""Writing one file so that a crash leaves no part of it, and telling whether one has changed."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from playstate.core.errors import Refusal


def replace_file(path: Path, content: bytes) -> None:
    with replacing(path) as unfinished:
        write_to_disk(unfinished, content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Where to write one file, so that a reader sees the old one or the new, and never a part."""
    unfinished = path.with_name(f".{path.name}.partial")
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_to_disk(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def checksums(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: checksum(content) for name, content in files.items()}


def file_checksum(path: Path) -> str | None:
    """None where there is no such file."""
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def refusing_os_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"the results cannot be written here ({error.strerror})"
        remedy = "Give a folder that you can write to, with free space and none of its files open"
        raise Refusal(folder, cause, remedy) from error
