"""The shape of the package, beyond the order of imports that import-linter checks."""

import ast
from pathlib import Path
from pkgutil import resolve_name

import pytest

import playstate
from playstate.cli import main

SOURCE = Path(playstate.__file__).parent
IN_THE_DOCS = """
    demo:EXCERPT match:Match read:read_match read.folder:read_labelled read.labels:read_stoppages
    evaluate.status:compare_status evaluate.status:score_status evaluate.text:status_text
    evaluate.actions:compare_actions evaluate.actions:score_actions
    evaluate.tolerance:pair_actions evaluate.stoppages:pair_stoppages
    train.lang:train_lang train.ochin:train_ochin train.taad:train_taad
"""


@pytest.mark.parametrize("name", IN_THE_DOCS.split())
def test_a_name_that_the_docs_show_is_there(name):
    assert resolve_name(f"playstate.{name}") is not None


def test_packages_only_export():
    """The top one defines its version too, and imports each name on first use."""
    files = list(SOURCE.glob("*/**/__init__.py"))
    assert len(files) > 20
    for file in files:
        _, *statements = ast.parse(file.read_text()).body
        others = [ast.unparse(s) for s in statements if not isinstance(s, ast.ImportFrom)]
        assert all(line.startswith("__all__ = ") for line in others), file


def test_the_command_says_its_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"playstate {playstate.__version__}\n"
