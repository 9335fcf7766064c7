"""The layout that Tracab and Stats Perform share: a line per frame, `head:player;player;:ball;`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Ints
from playstate.core.files import cut_off, read_utf8

_PIECE_BYTES = 1 << 21


def read_sections(path: Path, player: Mapping[str, Any]) -> tuple[pl.DataFrame, pl.DataFrame, Ints]:
    """Each line's `head` and `ball` as lists of text; the players; and each player's line."""
    data = read_utf8(path)
    if not data[-100:].rstrip().endswith((b";", b":")) and not data.endswith(b"\n"):
        raise cut_off(path, "in its last frame")
    frames, rows, counts = zip(*(_split(piece, player) for piece in _pieces(data)), strict=True)
    count = np.concatenate(counts)
    line = np.repeat(np.arange(len(count), dtype=np.uint32), count)
    return pl.concat(frames, rechunk=True), pl.concat(rows), line


def _pieces(data: bytes) -> Iterator[bytes]:
    """Whole lines. Splitting copies the text several times, which is cheap only in small pieces."""
    start = 0
    while start < len(data):
        stop = data.find(b"\n", start + _PIECE_BYTES) + 1 or len(data)
        yield data[start:stop]
        start = stop


def _split(text: bytes, player: Mapping[str, Any]) -> tuple[pl.DataFrame, pl.DataFrame, Ints]:
    lines = pl.Series(text.decode().split("\n")).str.strip_chars()
    head, players, ball = lines.filter(lines != "").str.split_exact(":", 2).struct.unnest()
    players = players.fill_null("").str.strip_chars(";")
    filled = players != ""
    count = ((players.str.count_matches(";", literal=True) + 1) * filled).to_numpy()
    rows = pl.DataFrame(schema=player)
    if cells := players.filter(filled).str.join(";").cast(pl.Binary).item():
        rows = pl.read_csv(
            cells,
            has_header=False,
            eol_char=";",
            quote_char=None,
            schema=player,
            truncate_ragged_lines=True,
            extra_columns="ignore",
        )
    frames = {
        "head": head.str.replace(";", ",").str.split(","),
        "ball": ball.str.split(";").list.first().str.split(","),
    }
    return pl.DataFrame(frames), rows, count


def field(column: str, place: int) -> pl.Expr:
    text = pl.col(column).list.get(place, null_on_oob=True)
    return pl.when(text != "").then(text)
