"""Which of a folder's files a review may replace: only those whose checksums it has claimed."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from playstate.core.disk import checksums, file_checksum, replace_file
from playstate.core.errors import Refusal
from playstate.review.files import REWRITTEN
from playstate.review.store import Store


def take_over(folder: Path, analysed: Mapping[str, str], store: Store) -> Iterator[str]:
    """As a review begins: keeps a copy of each file that is not the analysis's, and says so."""
    for name in REWRITTEN:
        path = folder / name
        if checksum := file_checksum(path):
            store.claim([checksum])
            if checksum != analysed.get(name):
                copy = path.with_stem(f"{path.stem}.before-review-{checksum[:6]}")
                shutil.copyfile(path, copy)
                yield f"Your own {name} is kept as {copy.name}."


def check_unchanged(folder: Path, store: Store) -> None:
    for name in REWRITTEN:
        if not store.may_replace(file_checksum(folder / name)):
            cause = "this file was changed outside the review, which would overwrite it"
            remedy = "Move it away, and it is written again from the review"
            raise Refusal(folder / name, cause, remedy)


def write_claimed(folder: Path, files: Mapping[str, bytes], store: Store) -> str | None:
    """Returns why a file was not written, which loses nothing, as the store has every edit."""
    trouble = None
    for name, checksum in checksums(files).items():
        try:
            present = file_checksum(folder / name)
            if name in REWRITTEN and not store.may_replace(present):
                trouble = f"{name} was changed outside the review. Move it away to update it."
            elif present != checksum:
                replace_file(folder / name, files[name])
        except OSError as error:
            trouble = f"{name} cannot be updated ({error.strerror}). Is it open elsewhere?"
    return trouble
