"""The Markdown pages, and the examples, links and headings in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [
    *(ROOT / name for name in ("README.md", "CHANGELOG.md", "NOTICE.md")),
    *sorted((ROOT / "docs").rglob("*.md")),
]
_BLOCK = re.compile(r"^(?:<!-- not run: (\S.*) -->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    language: str
    code: str
    why_not_run: str


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    found = _BLOCK.findall(page.read_text("utf-8"))
    return [Block(language, code, reason) for reason, language, code in found]


def prose(page):
    return _BLOCK.sub("", page.read_text("utf-8"))


def links(page):
    """Those within the repository, images included."""
    targets = re.findall(r'(?:\]\(|src=")([^)"]+)', prose(page))
    return [target for target in targets if not target.startswith("https://")]


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
