"""One match's analysis, and the record by which a later run knows that it is still good."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playstate import __version__
from playstate.analysis import analyze
from playstate.core.disk import file_checksum, replace_file
from playstate.core.errors import Refusal
from playstate.core.files import is_video
from playstate.folder.layout import TRACKING, has_summary, written_files
from playstate.folder.write import check_folder
from playstate.models.file import Model

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    source: Path
    place: str
    files: tuple[Path, ...]
    options: dict[str, Any]
    models: list[Model]
    settings: str  # a digest of the options, the models and playstate's version
    folder: Path
    record: Path
    version: str = __version__

    @property
    def is_of_a_match_folder(self) -> bool:
        return self.source.name == TRACKING and has_summary(self.source.parent)

    def is_done(self) -> bool:
        """Whether the match folder is whole, and came from these files with these settings."""
        record, written = read_record(self.record), written_files(self.folder)
        return (
            record.get("settings") == self.settings
            and bool(written)
            and all((self.folder / name).exists() for name in written)
            and not self.has_changed_files()
        )

    def has_changed_files(self) -> bool:
        """A file whose date alone is new, as after a copy, has not changed."""
        record = read_record(self.record)
        if (recorded := record.get("files")) is None:
            return False
        if [each["name"] for each in recorded] != [file.name for file in self.files]:
            return True
        try:
            now = [_describe(*pair) for pair in zip(self.files, recorded, strict=True)]
        except OSError:
            return True
        if [each["sha256"] for each in now] != [each["sha256"] for each in recorded]:
            return True
        if now != recorded:
            self.write_record(settings=record["settings"], files=now)
        return False

    def write_record(self, **facts: Any) -> None:
        record = {"format_version": FORMAT_VERSION, "place": self.place, **facts}
        replace_file(self.record, json.dumps(record, indent=2).encode())


def analyse(task: Task) -> str | None:
    """Runs on a worker. Returns what went wrong, if anything did."""
    if task.version != __version__:
        return f"A worker has playstate {__version__}. Install {task.version} on every worker."
    if not task.record.parent.is_dir():
        return f"A worker cannot see {task.folder.parent}. Share both folders with every worker."
    try:
        check_folder(task.folder, task.source)
        # Before reading, so that a file which changes meanwhile is analysed again next time.
        files = [_describe(file) for file in task.files]
        source = list(task.files) if is_video(task.source) else task.source
        checkpoints = task.record.with_suffix(".tracking")
        analysis = analyze(source, model=task.models, checkpoints=checkpoints, **task.options)
        # Between the two records the folder is of neither input, so it must not count as done.
        task.write_record()
        analysis.write(task.folder)
        task.write_record(settings=task.settings, files=files)
    except Refusal as refusal:
        return str(refusal)
    except OSError as error:
        return f"{error.filename or task.source}: {error.strerror or error}."
    return None


def read_record(path: Path) -> dict[str, Any]:
    """Empty for one that is missing or damaged, which only means that work is done again."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _describe(file: Path, before: dict[str, Any] | None = None) -> dict[str, Any]:
    """Reads the file only if its size or dates are not as `before`."""
    stat = file.stat()
    facts = {"name": file.name, "stat": [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]}
    is_untouched = before is not None and before["stat"] == facts["stat"]
    sha256 = before["sha256"] if before and is_untouched else file_checksum(file)
    return {**facts, "sha256": sha256}
