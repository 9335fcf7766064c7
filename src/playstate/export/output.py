"""The file that an export writes, which must not cost the user another."""

import re
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import polars as pl

from playstate.core.disk import replace_file
from playstate.folder.output import output_file

AUTHOR = "playstate"
_SPADL = "game_id,original_event_id,action_id,period_id,time_seconds,team_id,player_id,start_x,"
# How our writers begin, to the letter: a provider's file in the same format begins otherwise.
_BEGINNINGS = (
    _SPADL,
    r'\{"match": \{"id": ".*"\}, "meta": \{"is_synced": true\}, "event": \{"id": "event_',
    r"<\?xml version='1\.0' encoding='utf-8'\?>\n<file>\n  <ALL_INSTANCES",
    r'\{\n "UrlLocal": ".*",\n "predictions": \[',
    r'\{"keys": \[.*\], "events": \{".*?": \[(\]|\[\d+, [01], \d+, \d, [01]\.\d+\])',
)


def write_output(output: Path, content: bytes) -> None:
    with output_file(output, "export", _is_an_export) as target:
        replace_file(target, content)


def _is_an_export(file: Path) -> bool:
    """A workbook that a person has saved again is theirs. An empty file holds nothing to lose."""
    with file.open("rb") as stream, suppress(BadZipFile, KeyError, pl.exceptions.PolarsError):
        head = stream.read(4096).decode("latin-1")
        stream.seek(0)
        if head.startswith("PK"):
            return f"lastModifiedBy>{AUTHOR}<".encode() in ZipFile(stream).read("docProps/core.xml")
        if head.startswith("PAR1"):
            head = ",".join(pl.read_parquet_schema(stream))
        return not head or any(re.match(beginning, head) for beginning in _BEGINNINGS)
    return False
