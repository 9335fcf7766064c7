"""Timestamps as units and spreadsheets write them, as times of day.

Only the time of day places a sample, so it does not matter whether 03/04 is in March or in April.
"""

import re

import numpy as np
import polars as pl

from playstate.core.arrays import Ints
from playstate.core.errors import Refusal
from playstate.read.tabular.cells import is_empty, to_numbers

DAY_S = 86_400
_STAMP = (
    r"(?i)^(?:(?<day>[a-z0-9][-./, a-z0-9]{4,30}[0-9])[t ,]+)?"
    r"(?<hour>[0-2]?[0-9]):(?<minute>[0-5][0-9])(?::(?<second>[0-6][0-9](?:[.,][0-9]+|:[0-9]{3})?))?"
    r" ?(?<half>[ap]m)? ?(?<zone>z|utc|gmt|[+-][0-9]{2}(?::?[0-9]{2})?)?$"
)
_PACKED = r"^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)\.?(\d*)"  # 20180802T182947100
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNIX_S = (3e8, 5e9)
_SPREADSHEET_DAYS = (30_000, 80_000)
_UNIX_EPOCH_IN_SPREADSHEETS = 25_569


def read_stamps(source: str, stamps: pl.Series, divisor: float = 1) -> pl.DataFrame:
    """`clock` is seconds since midnight as written, and `zone` is its seconds ahead of UTC.

    `day` is a number that differs from one date to the next. Either is null if it is not written.
    """
    if stamps.dtype == pl.Duration:
        stamps = stamps.dt.total_microseconds() / 1e6
    elif stamps.dtype == pl.Time:
        stamps = stamps.dt.to_string("%T%.f")
    if not stamps.dtype.is_numeric():
        stamps = stamps.cast(pl.String).str.strip_chars(' "')
        if stamps.str.contains_any([":", "T"]).any():
            return _from_text(source, stamps)
    return _from_numbers(to_numbers(source, stamps.alias("time")) / divisor)


def refine(stamps: pl.DataFrame, seconds: pl.Series, track: Ints) -> pl.DataFrame:
    """Restores what a spreadsheet cut off the stamps, from a column of seconds since the start.

    A cut stamp is never late, and is right when it has just ticked over.
    """
    if (stamps["clock"] % 1 != 0).any():
        return stamps
    start = (pl.col("clock") - pl.col("seconds")) % DAY_S
    usual = start.quantile(0.5, "lower")
    exact = start.filter(start < usual + 60).max().over("track")
    clock = pl.coalesce(((exact + pl.col("seconds")) % DAY_S).round(3), "clock")
    return stamps.with_columns(seconds=seconds, track=track).select(
        clock.alias("clock"), "day", "zone"
    )


def time_of_day(seconds: float) -> str:
    whole = int(seconds) % DAY_S
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"


def _from_text(source: str, written: pl.Series) -> pl.DataFrame:
    text = written
    if text.head(100).str.contains(_PACKED).any():
        text = text.str.replace(_PACKED, "${1}-${2}-${3} ${4}:${5}:${6}.${7}0")
    parts = text.str.extract_groups(_STAMP).struct.unnest()
    unread = written.filter(parts["hour"].is_null()).drop_nulls()
    if len(unread := unread.filter(~is_empty(unread))):
        is_cut = re.fullmatch(r"\d\d?:\d\d[.,]\d+", unread[0])
        raise Refusal(
            source,
            f"the time {unread[0][:40]!r} "
            + ("has no hour, as after a spreadsheet saved it" if is_cut else "is no time of day"),
            "Give times such as 15:02:10.4 or 2026-03-14 15:02:10.4, as the unit exported them",
        )
    hour = pl.col("hour").cast(pl.Float64)
    after_noon = pl.col("half").str.to_lowercase() == "pm"
    hour = pl.coalesce(hour % 12 + 12 * after_noon.cast(pl.Float64), hour)
    second = pl.col("second").str.replace("[,:]", ".").cast(pl.Float64).fill_null(0)
    days = {day: _day(_date_parts(day)) for day in parts["day"].drop_nulls().unique()}
    zones = {zone: _zone_s(zone) for zone in parts["zone"].drop_nulls().unique()}
    return parts.select(
        clock=(hour * 3600 + pl.col("minute").cast(pl.Float64) * 60 + second).round(3),
        day=pl.col("day").replace_strict(days, default=None, return_dtype=pl.Int32),
        zone=pl.col("zone").replace_strict(zones, default=None, return_dtype=pl.Int32),
    )


def _from_numbers(numbers: pl.Series) -> pl.DataFrame:
    """Unix time in any usual unit, a spreadsheet's days, or plain seconds."""
    values = numbers.to_numpy()
    values = np.where(np.abs(values) < 1e19, values, np.nan)
    known = values[~np.isnan(values)]
    low, usual, high = np.quantile(known, [0.1, 0.5, 0.9]) if len(known) else (0, 0, 0)
    per_second = [n for n in (1, 1e2, 1e3, 1e6, 1e9) if _UNIX_S[0] < usual / n < _UNIX_S[1]]
    has_date = bool(per_second)
    if per_second:
        values = values / per_second[-1]
    elif _SPREADSHEET_DAYS[0] < usual < _SPREADSHEET_DAYS[1] and _is_in_days(known, high - low):
        values, has_date = (values - _UNIX_EPOCH_IN_SPREADSHEETS) * DAY_S, True
    elif 0 < usual < 1 and _is_in_days(known, high - low):
        values = values * DAY_S
    seconds = pl.Series("clock", values, nan_to_null=True).round(3)
    dates = (seconds // DAY_S).clip(0, 99_999).cast(pl.Int32).cast(pl.Date)
    days = {d: _day([d.year, d.month, d.day]) for d in dates.drop_nulls().unique() if has_date}
    return pl.DataFrame().select(
        clock=(seconds % DAY_S).round(3),
        day=dates.replace_strict(days, default=None, return_dtype=pl.Int32),
        zone=pl.lit(0 if per_second else None, pl.Int32),
    )


def _is_in_days(values: np.ndarray, spread: float) -> bool:
    return spread < 1 and bool((values % 1).any())


def _date_parts(date: str) -> list[int]:
    named = [at for at, month in enumerate(_MONTHS, 1) if month in date.lower()]
    return [*map(int, re.findall(r"[0-9]+", date)), *named]


def _day(parts: list[int]) -> int:
    """The same whichever way round the date is written."""
    return sum(part * 100**at for at, part in enumerate(sorted(part % 100 for part in parts)[:4]))


def _zone_s(zone: str) -> int:
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    return (int(digits[:2]) * 3600 + int(digits[2:]) * 60) * (-1 if zone[0] == "-" else 1)
