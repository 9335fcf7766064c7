"""Puts a set of files into a folder together, or not at all.

The files are first written whole to `new` in a hidden work folder. A folder that does not exist
yet then appears by one rename. In one that does, which may be the user's working directory, the
earlier files step aside into `earlier` and the new ones move in; any failure puts them back.
"""

import os
import shutil
import tempfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from playstate.core.disk import write_to_disk


def publish(folder: Path, files: Mapping[str, bytes], replacing: Sequence[str]) -> None:
    """The last of `files` and of `replacing` marks a whole set: it leaves first and comes last."""
    work = _make_work_folder(folder)
    try:
        (work / "new").mkdir()
        for name, content in files.items():
            write_to_disk(work / "new" / name, content)
        if work.parent != folder:
            folder.parent.mkdir(parents=True, exist_ok=True)
            (work / "new").rename(folder)
            return
        (work / "earlier").mkdir()
        (work / "moved").mkdir()
        for name in reversed(replacing):
            (folder / name).rename(work / "earlier" / name)
        for name in files:
            (work / "moved" / name).touch()
            (work / "new" / name).rename(folder / name)
    finally:
        _wind_up(work, folder)


def tidy(folder: Path) -> None:
    """Undoes what a killed run left unfinished. Raises OSError if `folder` cannot be written."""
    for work in list(_nearest_existing(folder).glob(f"{_prefix(folder)}*")):
        # If its run is still alive, the new name makes it fail before it can publish a part.
        _wind_up(work.rename(f"{work}-"), folder)
    _make_work_folder(folder).rmdir()


def _wind_up(work: Path, folder: Path) -> None:
    """Removes a work folder, after putting back the earlier files if the new are not all in."""
    if any(work.glob("new/*")):
        for marker in work.glob("moved/*"):
            if (folder / marker.name).exists() and not (work / "new" / marker.name).exists():
                (folder / marker.name).rename(work / "new" / marker.name)
        for earlier in work.glob("earlier/*"):
            if not (folder / earlier.name).exists():
                earlier.rename(folder / earlier.name)
    # These go first, so that a kill during the removal cannot look like one during the moves.
    shutil.rmtree(work / "moved", ignore_errors=True)
    shutil.rmtree(work, ignore_errors=True)


def _make_work_folder(folder: Path) -> Path:
    return Path(tempfile.mkdtemp(prefix=_prefix(folder), dir=_nearest_existing(folder)))


def _prefix(folder: Path) -> str:
    """Runs into other folders may share the place, so the name says which this one is for."""
    way = os.fsencode(folder.relative_to(_nearest_existing(folder)))
    return f".playstate-unfinished-{zlib.crc32(way):08x}-"


def _nearest_existing(folder: Path) -> Path:
    """A rename works only within one file system, so the work is done here."""
    return next(place for place in (folder, *folder.parents) if place.exists())
