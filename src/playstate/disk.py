"""Writing one file so that a crash leaves no part of it."""

import os
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """For one file alone: a reader sees the old one or the new, and never a part."""
    unfinished = path.with_name(f".{path.name}.partial")
    try:
        write_to_disk(unfinished, content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_to_disk(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
