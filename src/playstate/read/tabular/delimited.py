"""Delimited text as people save it: finds the header row and the separator from known columns."""

import csv
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.files import ZIP_MARK, cut_off, not_text, read_head, read_utf8
from playstate.read.tabular.workbook import sheets_as_csv

SPARE = "beyond_the_header"
_SEPARATORS = ",;\t| "
_UNIT_CELL = re.compile(r"\s*[(\[]?(s|secs?|seconds|m|metres|meters|px|deg|°|-|#|)[)\]]?\s*")
_TITLE_LINES = 50
_HEAD_BYTES = 1 << 16
_TAIL_BYTES = 1 << 14


@dataclass(frozen=True)
class Delimited:
    data: bytes
    separator: str
    title: list[str]  # the lines above the header
    header: list[str]
    first_line: int  # the number of the first row's line in the file

    def parse(self, columns: Collection[int], numbers: Collection[int] = ()) -> pl.LazyFrame:
        """The columns at these places, named by place. All but `numbers` are text."""
        # A spare column, which must stay empty, shows rows that have too many cells.
        names = [*map(str, range(len(self.header))), SPARE]
        kinds = {name: pl.Float64 if at in numbers else pl.String for at, name in enumerate(names)}
        return pl.scan_csv(
            self.data,
            has_header=False,
            skip_lines=self.first_line - 1,
            separator=self.separator,
            schema=kinds,
            missing_columns="insert",
            truncate_ragged_lines=True,
            raise_if_empty=False,
            decimal_comma=bool(numbers) and self._has_decimal_commas(),
        ).select(*map(str, columns), SPARE)

    def _has_decimal_commas(self) -> bool:
        return self.separator != "," and bool(re.search(rb"\d,\d", self.data[-_TAIL_BYTES:]))


def open_delimited(path: Path, encoding: str, is_known: Callable[[str], bool]) -> Delimited:
    """Of a workbook, the sheet whose header has the most known columns."""
    if read_head(path, len(ZIP_MARK)) != ZIP_MARK:
        return _find_header(path, read_utf8(path, encoding), encoding, is_known)
    sheets = [_find_header(path, text, encoding, is_known) for text in sheets_as_csv(path) or [b""]]
    return max(sheets, key=lambda sheet: sum(map(is_known, set(sheet.header))))


def _find_header(
    path: Path, data: bytes, encoding: str, is_known: Callable[[str], bool]
) -> Delimited:
    head = data[:_HEAD_BYTES]
    if b"\0" in head:
        raise not_text(path, encoding)
    if not head.strip():
        raise Refusal(path, "the file is empty", "Export it again")
    lines = [line.decode(errors="replace").rstrip("\r") for line in head.split(b"\n", _TITLE_LINES)]
    lines = lines[:_TITLE_LINES]
    guesses = [
        (number, separator, _cells(line, separator))
        for number, line in enumerate(lines)
        if line.strip()
        for separator in _SEPARATORS
        if separator != " " or not re.search(r"[,;\t|]", line)
    ]
    is_known = cache(is_known)

    def fit(guess: tuple[int, str, list[str]]) -> tuple[bool, int, bool, int]:
        number, separator, cells = guess
        known = sum(map(is_known, {cell for cell in cells if any(map(str.isalpha, cell))}))
        # A title's words may well be columns' names, so spaces are the last resort.
        is_row = separator != " " and len(cells) > 1
        return is_row and known > 1, known, is_row, -number

    number, separator, header = max(guesses, key=fit, default=(0, ",", []))
    below = _cells(lines[number + 1], separator) if number + 1 < len(lines) else []
    above_rows = number + 1 + (any(below) and all(map(_UNIT_CELL.fullmatch, below)))
    _refuse_if_cut_off(path, data, separator, number)
    return Delimited(data, separator, lines[:number], header, above_rows + 1)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.replace("\r", "")], delimiter=separator), [])


def _refuse_if_cut_off(path: Path, data: bytes, separator: str, title_lines: int) -> None:
    """A last row with no line end, and fewer cells than any row just above it, was cut."""
    tail = data[-_TAIL_BYTES:].decode(errors="replace").split("\n")
    *above, last = tail[title_lines if len(data) <= _TAIL_BYTES else len(tail) > 1 :][-6:]
    full = [len(_cells(line, separator)) for line in above if line.strip()]
    cells = _cells(last, separator)
    if not full or not 0 < len(cells) < min(full) or not re.search(r"\d", last):
        return
    # A footnote is short too, but it does not begin as the rows do.
    if re.match(r'\s*"?[-\d]', cells[0]) or above[-1].startswith(cells[0] + separator):
        raise cut_off(path, f"in its last row, {last[:80]!r}")
