"""`--periods` as the user gives it: text, pairs of times, or a table of `period, start, end`."""

import os
import re
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core.errors import Refusal
from playstate.read.options import ReadOptions
from playstate.read.tabular.cells import to_numbers
from playstate.read.tabular.table import read_table, source_name

_TIME = r"(\d+(?::\d\d){0,2}(?:\.\d+)?(?: ?[ap]m)?(?:z|[+-]\d\d:\d\d(?=\s*(?:-|–|to|$)))?)"
_SPAN = re.compile(rf"\s*{_TIME}\s*(?:-|–|to)\s*{_TIME}\s*", re.IGNORECASE)
# Vendors' lists of periods hold the rest of the session too.
_NO_PLAY = r"(?i)warm|cool|half.?time|^ht$|break|session|top.?up|^(full |whole )?(match|game)$"


def periods_table(periods: Any, options: ReadOptions, remedy: str) -> tuple[str, pl.DataFrame]:
    """A name for messages, and the rows with their times still as text."""
    if isinstance(periods, str) and not os.path.exists(periods):  # noqa: PTH110, which cannot raise
        spans = [_SPAN.fullmatch(span) for span in re.split(r"[,;]", periods) if span.strip()]
        if all(spans):
            periods = [span.groups() for span in spans if span]
        elif not Path(periods).suffix[1:2].isalpha():
            raise Refusal("--periods", f"{periods!r} is not a list of times", remedy)
    if not isinstance(periods, list | tuple):
        name = source_name(periods)
        table = read_table(
            periods, ("start", "end"), ["period"], encoding=options.encoding, numbers=[]
        )
        table = table.unique(maintain_order=True)
        if "period" not in table:
            return name, table.with_row_index("period", 1)
        table = table.filter(~pl.col("period").str.contains(_NO_PLAY).fill_null(False))
        return name, table.with_columns(to_numbers(name, table["period"]).fill_null(0))
    try:
        rows = [(at, str(start), str(end)) for at, (start, end) in enumerate(periods, 1)]
    except (TypeError, ValueError):
        raise Refusal("--periods", f"{periods!r} is not a list of pairs of times", remedy) from None
    schema = {"period": pl.Int64, "start": pl.String, "end": pl.String}
    return "--periods", pl.DataFrame(rows, schema=schema, orient="row")
