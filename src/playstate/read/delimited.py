"""Delimited text as people save it: finds the header row and the separator from known columns."""

import csv
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from playstate.errors import Refusal
from playstate.read.files import not_text, read_utf8

SPARE = "beyond_the_header"
_SEPARATORS = ",;\t| "
_UNIT_CELL = re.compile(r"\s*[(\[]?(s|secs?|seconds|m|metres|meters|px|-|#|)[)\]]?\s*")
_TITLE_LINES = 50
_HEAD_BYTES = 1 << 16


@dataclass(frozen=True)
class Delimited:
    rows: memoryview  # what follows the header row
    separator: str
    header: list[str]
    first_line: int  # the number of the first row's line in the file

    def parse(self, columns: list[int], numbers: Collection[int] = ()) -> pl.LazyFrame:
        """The columns at these places, named by place. All but `numbers` are text."""
        # A spare column, which must stay empty, shows rows that have too many cells.
        names = [*map(str, range(len(self.header))), SPARE]
        kinds = {name: pl.Float64 if at in numbers else pl.String for at, name in enumerate(names)}
        return pl.scan_csv(
            b"\n".join((self.separator.join(names).encode(), self.rows)),
            separator=self.separator,
            schema=kinds,
            truncate_ragged_lines=True,
            decimal_comma=bool(numbers) and self._has_decimal_commas(),
        ).select(*map(str, columns), SPARE)

    def _has_decimal_commas(self) -> bool:
        return self.separator != "," and bool(re.search(rb"\d,\d", self.rows[:_HEAD_BYTES]))


def open_delimited(path: Path, encoding: str, is_known: Callable[[str], bool]) -> Delimited:
    data = read_utf8(path, encoding)
    head = data[:_HEAD_BYTES]
    if b"\0" in head:
        raise not_text(path, encoding)
    if not head.strip():
        raise Refusal(path, "the file is empty", "Export it again")
    lines = data[:_HEAD_BYTES].split(b"\n")[:_TITLE_LINES]
    guesses = [
        (number, separator, _cells(line, separator))
        for number, line in enumerate(lines)
        if line.strip()
        for separator in _SEPARATORS
    ]

    def fit(guess: tuple[int, str, list[str]]) -> tuple[int, bool, int]:
        number, separator, cells = guess
        known = len(set(filter(is_known, cells)))
        return known, separator != " " and len(cells) > 1, -number

    number, separator, header = max(guesses, key=fit)
    below = _cells(lines[number + 1], separator) if number + 1 < len(lines) else []
    above_rows = number + 1 + (any(below) and all(map(_UNIT_CELL.fullmatch, below)))
    rows = memoryview(data)[sum(len(line) + 1 for line in lines[:above_rows]) :]
    _refuse_if_cut_off(path, lines[number] + b"\n" + rows[-4096:], separator)
    return Delimited(rows, separator, header, above_rows + 1)


def _cells(line: bytes, separator: str) -> list[str]:
    text = line.decode(errors="replace").replace("\r", "")
    return next(csv.reader([text], delimiter=separator), [])


def _refuse_if_cut_off(path: Path, data: bytes, separator: str) -> None:
    """A last row with no line end, and fewer cells than any row just above it, was cut."""
    *above, last = data.split(b"\n")[-6:]
    full = [len(_cells(line, separator)) for line in above if line.strip()]
    cells = _cells(last, separator)
    if full and cells and len(cells) < min(full) and re.match(r'\s*"?[-\d]', cells[0]):
        raise Refusal(
            path,
            f"the file is cut off in its last row, {last.decode(errors='replace')!r}",
            "Copy or export it again",
        )
