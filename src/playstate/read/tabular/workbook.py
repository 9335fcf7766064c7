"""An Excel workbook's sheets as text, so that they are read like any other saved table."""

import zipfile
from pathlib import Path

import polars as pl

from playstate.core.errors import Refusal
from playstate.core.limits import LARGEST_WORKBOOK_BYTES

# A time with no date is stored as days since this one, and so is a clock such as 62:30.
_DAY_ZERO = pl.datetime(1899, 12, 31)
_EARLY_DATE = r"^(1899-12|1900-01)-\d\d \d\d:"


def sheets_as_csv(path: Path) -> list[bytes]:
    """Those that are not empty, with each cell in its own row and column."""
    from fastexcel import FastExcelError

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK_BYTES:
            cause = f"the workbook unpacks to over {LARGEST_WORKBOOK_BYTES >> 20} MB"
            raise Refusal(path, cause, "Save the sheet as CSV")
    try:
        sheets = pl.read_excel(
            path.read_bytes(),
            sheet_id=0,
            has_header=False,
            infer_schema_length=0,
            read_options={"skip_rows": 0},
            drop_empty_rows=False,
            raise_if_empty=False,
        )
    except FastExcelError as error:
        reason = str(error).partition("\n")[0][:120]
        raise Refusal(path, f"the workbook cannot be read ({reason})", "Save it again") from None
    return [
        sheet.select(_as_typed(pl.col(name)).alias(name) for name in sheet.columns)
        .write_csv(include_header=False)
        .encode()
        for sheet in sheets.values()
        if not sheet.is_empty()
    ]


def _as_typed(cell: pl.Expr) -> pl.Expr:
    early = pl.when(cell.str.contains(_EARLY_DATE)).then(cell)
    since = early.str.to_datetime("%F %T%.f", strict=False) - _DAY_ZERO
    time = pl.format("{}:{}", since.dt.total_hours(), cell.str.slice(len("1899-12-31 00:")))
    return pl.coalesce(time, cell.str.replace_all(r"\s*\n\s*", " "))
