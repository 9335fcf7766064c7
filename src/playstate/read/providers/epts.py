"""FIFA's EPTS format, as Metrica writes it: shares of the pitch from the top left.

Its XML defines the layout of a line, which changes at each substitution. kloppy reads that.
"""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl
from kloppy import metrica

from playstate.core.errors import Refusal
from playstate.core.files import cut_off, read_utf8
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.rows import record, refuse_another_match
from playstate.read.providers.sheets import clubs, frame_clock, load_metadata, members, stated_pitch
from playstate.read.tracking.samples import RawTracking
from playstate.read.tracking.units import UNITS

_COMMAS = bytes.maketrans(b":;", b",,")


def read(path: Path, companions: Companions) -> RawTracking:
    meta = companions.one(kinds.EPTS_META)
    metadata = load_metadata(metrica.load_tracking_epts, meta)

    def layout_of(line: bytes) -> Any:
        if not (number := line.partition(b":")[0]).isdigit():
            raise cut_off(path, "or damaged (a line does not begin with its frame's number)")
        frame = int(number)
        return next((s for s in metadata.data_format_specifications if frame <= s.end_frame), None)

    tables = [
        _read_lines(path, meta, list(lines), _pattern(layout, metadata))
        for layout, lines in groupby(read_utf8(path).replace(b" ", b"").split(), layout_of)
        if layout
    ]
    if not tables:
        raise refuse_another_match(path, meta, "it describes none of the frames")
    frames = pl.concat(tables, how="diagonal").fill_nan(None).with_columns(**frame_clock(metadata))

    def track(name: str) -> pl.DataFrame:
        axes = {axis: frames.get_column(f"{name}_{axis}", default=None) for axis in "xyz"}
        return frames.select("period", "time", **axes).cast(dict.fromkeys("xyz", pl.Float32))

    sheet = members(metadata, "player_id")
    people = pl.concat(
        track(f"player_{one.key}")
        .drop("z")
        .with_columns(team=pl.lit(one.team), key=pl.lit(one.key))
        for one in sheet
    )
    units = replace(UNITS["0-1"], y_down=True)
    if metadata.pitch_dimensions is None:
        cause = "it gives no pitch size, or positions that are not shares of it, as Metrica's are"
        raise Refusal(meta, cause, "Export the tracking as a table")
    return record(
        path, sheet, people, track("ball"), stated_pitch(metadata), units, clubs(metadata)
    )


def _pattern(layout: Any, metadata: Any) -> re.Pattern[bytes]:
    """With a named group for the frame's number and for each coordinate."""
    axes = dict.fromkeys("xyz")
    players = {
        c.player_channel_id: c for c in metadata.player_channels if c.channel.channel_id in axes
    }
    return re.compile(layout.to_regex(player_channel_map=players, ball_channel_map=axes).encode())


def _read_lines(
    path: Path, meta: Path, lines: list[bytes], pattern: re.Pattern[bytes]
) -> pl.DataFrame:
    """The first line shows which cell is which. All are then read as plain CSV."""
    first = pattern.match(lines[0])
    if first is None:
        raise refuse_another_match(path, meta, "the frames are not laid out as it says")
    lines = [line.translate(_COMMAS) for line in lines]
    cells = lines[0].count(b",") + 1
    if any(line.count(b",") + 1 != cells for line in lines):
        raise cut_off(path, "or damaged (a frame has too few or too many cells)")
    places = {name: lines[0].count(b",", 0, first.start(name)) for name in pattern.groupindex}
    places = {"frame": 0} | {
        n: at for n, at in places.items() if n.startswith(("player_", "ball_"))
    }
    schema = {str(at): pl.Float64 if at in places.values() else pl.String for at in range(cells)}
    table = pl.scan_csv(b"\n".join(lines), has_header=False, schema=schema, quote_char=None)
    return table.select(pl.col(str(at)).alias(name) for name, at in places.items()).collect()
