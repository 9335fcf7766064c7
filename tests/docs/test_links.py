"""Whatever the docs point to is there, and so is each page that the code points to."""

import re

import pytest
from docs.pages import PAGES, ROOT, anchors, links, name_of, prose

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert [name_of(page) for page in PAGES if page not in linked] == ["README.md"]


def test_source_files_that_the_docs_name_are_there():
    pattern = r"(?<![\w/.])(?:(?:scripts|tests)/[\w/]+(?:\.py)?|(?:\w+/)+\w+\.py)\b"
    named = {path for page in PAGES for path in re.findall(pattern, page.read_text("utf-8"))}
    assert len(named) > 20
    homes = ROOT, ROOT / "src" / "playstate"
    assert [path for path in named if not any((home / path).exists() for home in homes)] == []


def test_pages_that_the_code_names_are_there():
    files = [path for top in ("src", "benchmarks", "scripts") for path in (ROOT / top).rglob("*")]
    code = [path for path in files if path.is_file() and path.suffix in (".py", "")]
    named = {page for path in code for page in re.findall(r"docs/\S+\.md", path.read_text("utf-8"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_the_architecture_lists_every_package():
    packages = [each.parent.name for each in (ROOT / "src" / "playstate").glob("*/__init__.py")]
    text = prose(ROOT / "docs" / "architecture.md")
    assert packages
    assert [name for name in packages if f"`{name}/`" not in text] == []
