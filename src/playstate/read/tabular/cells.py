"""Numbers and text as people and spreadsheets spell them."""

import re

import polars as pl

from playstate.core.errors import Refusal
from playstate.read.clock import TIMES_OF_DAY

_EMPTY = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "---", "----", "\\n", "<na>"]
_EMPTY += [".", "..", "..."]
_WORDS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
# What a Japanese or Chinese keyboard types for digits and Latin letters.
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(128) if chr(code).isalnum()}
_PERIODS = {"first": "1", "second": "2", "et1": "3", "et2": "4"}
_PART = r"(\d+(?:\.\d+)?)"
_DEGREES = (
    rf"^([-nsew]?){_PART}°?(?:{_PART}['’\u2032])?(?:{_PART}(?:[\"”]|['\u2032]{{2}})?)?([nsew]?)$"
)
_CLOCK = r"^(?:0days)?(?:(\d+):)?(\d+):(\d\d(?:\.\d*)?)$"
_TIMES = ("time", "start", "end", "provider_time", "received_time", "on", "off")


def clean_text(text: pl.Expr) -> pl.Expr:
    """Trims, and undoes what tools do to ids: 7.0 for 7, and a guard before a leading =."""
    text = text.cast(pl.String).str.normalize("NFC").str.replace_many(_FULL_WIDTH)
    text = text.str.replace_all(r"\x1b\[[\d;]*m", "").str.replace_all(r"[\xa0\p{Cc}]+", " ")
    text = text.str.strip_chars()
    text = text.str.replace(r"^(\d+)[.,]00?$", "${1}").str.replace(r"^'([=+\-@])", "${1}")
    return pl.when(~text.is_in(["", "NaN", "nan", "NULL", "#N/A", "<NA>"])).then(text)


def is_empty(text: pl.Series) -> pl.Series:
    return text.str.to_lowercase().is_in(_EMPTY)


def to_numbers(source: str, column: pl.Series, first_line: int | None = None) -> pl.Series:
    """Floats, or integers for `period`. Refuses the first cell that is not a number."""
    if column.dtype == pl.Duration:
        column = column.dt.total_microseconds() / 1e6
    elif column.dtype.is_temporal():
        raise Refusal(
            source,
            f"{column.name} holds dates or times of day",
            TIMES_OF_DAY,
        )
    elif column.dtype in (pl.String, pl.Categorical, pl.Enum):
        column = _parse(source, column.cast(pl.String), first_line)
    elif column.dtype == pl.Float32 and column.name in _TIMES:
        column = column.cast(pl.Float64).round(3)
    if column.name != "period":
        return column.cast(pl.Float64)
    if not column.dtype.is_integer():
        column = column.cast(pl.Float64).fill_nan(None)
        broken = (column != column.floor()) | (column.abs() > 1e9)
        _refuse_first(source, column, broken, "a whole number", first_line)
    return column.cast(pl.Int64)


def _parse(source: str, column: pl.Series, first_line: int | None) -> pl.Series:
    numbers = column.cast(pl.Float64, strict=False)
    if numbers.null_count() == column.null_count():
        return numbers
    odd = (numbers.is_null() & column.is_not_null()).arg_true()
    written = (
        column.gather(odd)
        .str.strip_chars()
        .str.normalize("NFKC")
        .str.strip_chars('"')
        .str.to_lowercase()
    )
    text = written.str.replace_all("[−–]", "-").str.replace_all(r"[\s'’]", "")
    if column.name == "in_play":
        text = text.replace(_WORDS)
    if column.name == "period":
        text = text.str.replace_all(r"half|period|^[hp]|h$|_", "").replace(_PERIODS)
        text = text.str.replace(r"^(\d)(?:st|nd|rd|th)$", "${1}")
    if column.name in _TIMES:
        text = text.str.strip_suffix("s")
    # Where both marks stand, the first one groups thousands.
    text = text.str.replace(r"^(-?\d{1,3})[.,](\d{3}[.,]\d+)$", "${1}${2}")
    if column.str.contains(r"\.\d{1,2}\s*$").any():
        unclear = text.str.contains(r"^-?[1-9]\d{0,2},\d{3}$")
        text = text.zip_with(~unclear, text.str.replace(",", "", literal=True))
    text = text.str.replace(",", ".", literal=True)
    mended = text.cast(pl.Float64, strict=False)
    if column.name in _TIMES:
        hours, minutes, seconds = (
            part.cast(pl.Float64) for part in text.str.extract_groups(_CLOCK).struct.unnest()
        )
        # A spreadsheet saves 62:30 as 62:30:00, and no period lasts three hours.
        if (hours >= 3).any() and not seconds.filter(hours.is_not_null()).sum():
            shifted = hours.is_not_null()
            minutes, seconds = hours.zip_with(shifted, minutes), minutes.zip_with(shifted, seconds)
            hours *= 0
        mended = mended.fill_null((hours.fill_null(0) * 3600 + minutes * 60 + seconds).round(6))
    if column.name in ("latitude", "longitude"):
        mended = mended.fill_null(_degrees(written))
    broken = pl.repeat(False, len(column), eager=True)
    broken = broken.scatter(odd, mended.is_null() & ~text.is_in(_EMPTY))
    _refuse_first(source, column, broken, "a number", first_line)
    return numbers.scatter(odd, mended)


def _degrees(written: pl.Series) -> pl.Series:
    """As maps write them: 50°56'00.9"N, or 6.8751 W."""
    text = written.str.replace_all(" ", "", literal=True).str.replace(",", ".", literal=True)
    before, *parts, after = text.str.extract_groups(_DEGREES).struct.unnest()
    degrees, minutes, seconds = (part.cast(pl.Float64, strict=False) for part in parts)
    sign = 1 - 2 * (before + after).is_in(["-", "s", "w"]).cast(pl.Float64)
    return sign * (degrees + minutes.fill_null(0) / 60 + seconds.fill_null(0) / 3600)


def _refuse_first(
    source: str, column: pl.Series, broken: pl.Series, kind: str, first_line: int | None
) -> None:
    if broken.any():
        row = broken.arg_true()[0]
        place = f"row {row + 1}" if first_line is None else f"line {row + first_line}"
        cell = str(column[row])[:40]
        is_date = column.name == "time" and re.match(r"\d+[-./]\d+[-./]\d+[ T]", cell)
        raise Refusal(
            source,
            f"{column.name} is {cell!r} in {place}, which is not {kind}",
            TIMES_OF_DAY if is_date else "Correct that cell or remove its row",
        )
