import itertools
import json
import os
import shutil
from pathlib import Path

import pytest

from playstate import Refusal
from playstate.core import staging
from playstate.folder.layout import FILES
from playstate.folder.write import check_folder, write_folder

SUMMARY = {"format_version": 1, "playstate_version": "0"}
WHOLE = FILES[:-1]
STATUS = ("status.parquet", "stoppages.csv")


def write(folder, content, names=WHOLE, source=None):
    write_folder(folder, dict.fromkeys(names, content), SUMMARY, source)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def everything(folder):
    paths = folder.rglob("*")
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in paths}


def test_a_new_folder_is_made_with_its_parents_and_the_usual_permissions(tmp_path):
    write(tmp_path / "a" / "b [1]", b"new")
    assert names(tmp_path / "a" / "b [1]") == sorted(FILES)
    assert names(tmp_path) == ["a"]
    assert (tmp_path / "a" / "b [1]").stat().st_mode == (tmp_path / "a").stat().st_mode


def test_the_working_directory_keeps_the_users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("mine")
    write(Path(), b"old")
    write(Path(), b"new")
    assert names(Path()) == sorted([*FILES, "notes.txt"])
    assert (Path("notes.txt").read_text(), Path("actions.csv").read_text()) == ("mine", "new")


def test_a_smaller_result_leaves_no_stale_file(tmp_path):
    write(tmp_path, b"old")
    write(tmp_path, b"new", STATUS)
    assert names(tmp_path) == [*STATUS, "summary.json"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("content", ["period,start,end", '{"pitch": {}}', "[]"])
def test_a_file_of_the_users_own_is_refused_and_kept(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(Refusal, match=f"{name}: playstate did not write"):
        check_folder(tmp_path, None)
    with pytest.raises(Refusal):
        write(tmp_path, b"new", STATUS)
    assert everything(tmp_path) == {name: content.encode()}


def test_a_corrected_table_is_refused_and_kept(tmp_path):
    write(tmp_path, b"old")
    (tmp_path / "actions.csv").write_text("corrected")
    before = everything(tmp_path)
    with pytest.raises(Refusal, match="changed since"):
        write(tmp_path, b"new")
    assert everything(tmp_path) == before


def test_a_summary_cannot_claim_other_files(tmp_path):
    write(tmp_path, b"old")
    summary = json.loads((tmp_path / "summary.json").read_text())
    summary["files"]["notes.txt"] = summary["files"]["actions.csv"]
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    (tmp_path / "notes.txt").write_bytes(b"old")
    write(tmp_path, b"new")
    assert (tmp_path / "notes.txt").read_bytes() == b"old"


def test_an_input_in_the_folder_is_kept_and_stays_whose_it_was(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    write(ours, b"input")
    theirs.mkdir()
    (theirs / "tracking.parquet").write_bytes(b"input")
    for folder in (ours, theirs):
        write(folder, b"new", STATUS, source=folder / "tracking.parquet")
        assert (folder / "tracking.parquet").read_bytes() == b"input"
    write(ours, b"another match")
    with pytest.raises(Refusal):
        write(theirs, b"another match")


@pytest.mark.parametrize("place", ["file", "file/folder", "x" * 300])
def test_a_place_that_cannot_be_a_folder_is_refused(tmp_path, place):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(Refusal):
        check_folder(tmp_path / place, None)
    assert everything(tmp_path) == {"file": b"mine"}


def fail_at(monkeypatch, step, before_failing):
    """Makes the `step`th flush or rename fail as a full disk does."""
    steps = itertools.count()

    def failing(real):
        def call(*arguments):
            if next(steps) == step:
                before_failing()
                raise OSError(28, "No space left on device")
            return real(*arguments)

        return call

    monkeypatch.setattr(staging.os, "fsync", failing(os.fsync))
    monkeypatch.setattr(Path, "rename", failing(Path.rename))


@pytest.mark.parametrize(
    ("has_earlier", "step"),
    [(False, k) for k in range(len(FILES) + 1)] + [(True, k) for k in range(3 * len(FILES))],
)
def test_a_failure_or_a_kill_at_any_step_harms_nothing(tmp_path, monkeypatch, has_earlier, step):
    place, killed = tmp_path / "place", tmp_path / "killed"
    place.mkdir()
    if has_earlier:
        write(place / "out", b"old")
    before = everything(place)
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="No space left"):
        # A copy made at that moment is what a kill would leave behind.
        fail_at(patch, step, lambda: shutil.copytree(place, killed))
        write(place / "out", b"new")
    assert everything(place) == before

    if (killed / "out" / "summary.json").exists():
        assert all((killed / "out" / name).read_bytes() == b"old" for name in WHOLE)
    assert (killed / "out").exists() == has_earlier
    check_folder(killed / "out", None)
    assert everything(killed) == before
