"""The docs' commands and Python examples. docs/contributing.md says how a page marks them."""

import ast
import inspect
import re
import shlex
import shutil

import pytest
from docs.pages import PAGES, blocks, name_of
from docs.samples import write_samples
from typer.main import get_command

import playstate
from playstate.cli import main
from playstate.cli.app import build_app

COMMAND = get_command(build_app())
DATA_LANGUAGES = ("csv", "json", "text")


def examples(page, *, are_run):
    found = [block for block in blocks(page) if block.language not in DATA_LANGUAGES]
    return [block for block in found if bool(block.why_not_run) != are_run]


def pages_with_examples(*, are_run):
    pages = [page for page in PAGES if examples(page, are_run=are_run)]
    return pytest.mark.parametrize("page", pages, ids=name_of)


def command_lines(block):
    assert block.language == "sh", "an example is marked sh or python"
    lines = block.code.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def commands(command=COMMAND):
    yield command
    for each in getattr(command, "commands", {}).values():
        yield from commands(each)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    write_samples(folder := tmp_path_factory.mktemp("samples"))
    return folder


@pages_with_examples(are_run=True)
def test_a_page_s_examples_run_in_order(page, samples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "samples"))
    # A review opens its folder, but then would serve it for ever.
    monkeypatch.setattr("playstate.review.server.serve", lambda *arguments: None)
    names = {}
    for block in examples(page, are_run=True):
        if block.language == "python":
            exec(compile(block.code, name_of(page), "exec"), names)
            continue
        for program, *arguments in command_lines(block):
            assert program == "playstate", "mark the block as not run"
            with pytest.raises(SystemExit) as stopped:
                main(arguments)
            assert stopped.value.code == 0, shlex.join(arguments)


@pages_with_examples(are_run=False)
def test_examples_that_are_not_run_use_real_options(page):
    for block in examples(page, are_run=False):
        if block.language == "python":
            check_calls(block.code)
            continue
        for program, *arguments in command_lines(block):
            if program == "playstate":
                check_arguments(arguments)


def check_arguments(arguments):
    """Raises the command's own error for an option that is unknown, lacking or badly given."""
    command = COMMAND
    while hasattr(command, "commands"):
        command = command.commands[arguments.pop(0)]
    command.make_context(command.name, arguments)


def check_calls(code):
    for call in ast.walk(ast.parse(code)):
        if isinstance(call, ast.Call) and re.fullmatch(r"playstate\.\w+", ast.unparse(call.func)):
            function = getattr(playstate, call.func.attr)
            inspect.signature(function).bind(*call.args, **{k.arg: None for k in call.keywords})


def test_a_wrong_example_is_caught_without_running_it():
    with pytest.raises(Exception, match="No such option"):
        check_arguments(["train", "status", "matches", "--epochs", "2", "-o", "club.model"])
    with pytest.raises(TypeError, match="colours"):
        check_calls('playstate.track("match.mp4", colours="red")')


def test_every_option_is_in_the_docs():
    text = "".join(page.read_text("utf-8") for page in PAGES if page.name != "CHANGELOG.md")
    shown = set(re.findall(r"--[a-z-]+", text))
    options = [
        [*each.opts, *each.secondary_opts]
        for command in commands()
        for each in command.params
        if each.param_type_name == "option"
    ]
    assert len(options) > 50
    assert [names for names in options if shown.isdisjoint(names)] == []
