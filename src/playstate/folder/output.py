"""A single file that a command writes, which must not cost the user another."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playstate.core.errors import Refusal
from playstate.folder.layout import refuse_a_reserved_name


@contextmanager
def output_file(
    output: Path, what: str, is_earlier: Callable[[Path], bool], option: str = "-o"
) -> Iterator[Path]:
    """Where to write. Only a file that `is_earlier` output of the same kind may be replaced."""
    target, remedy = output.resolve(), f"Give {option} another name"
    if target.is_dir():
        raise Refusal(output, "this is a folder", f"Give {option} the name of a file")
    refuse_a_reserved_name(output)
    try:
        if target.exists() and not (target.is_file() and is_earlier(target)):
            cause = f"this file is not an earlier {what}, and would be lost"
            raise Refusal(output, cause, f"{remedy}, or move the file away")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield target
    except OSError as error:
        cause = f"the file cannot be written ({error.strerror})"
        remedy = "Give a place that you can write to, and close the file if it is open"
        raise Refusal(output, cause, remedy) from error
