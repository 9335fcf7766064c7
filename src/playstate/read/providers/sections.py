"""The layout that Tracab and Stats Perform share: a line per frame, `head:player;player;:ball;`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.arrays import Ints
from playstate.read.files import cut_off, read_utf8


def read_sections(path: Path, player: Mapping[str, Any]) -> tuple[pl.DataFrame, pl.DataFrame, Ints]:
    """Each line's `head` and `ball` as lists of text; the players; and each player's line."""
    data = read_utf8(path)
    if not data[-100:].rstrip().endswith((b";", b":")) and not data.endswith(b"\n"):
        raise cut_off(path, "in its last frame")
    lines = pl.read_csv(
        data, has_header=False, separator="\0", quote_char=None, new_columns=["line"]
    )["line"]
    del data
    parts = lines.drop_nulls().str.strip_chars().str.split_exact(":", 2)
    head, players, ball = parts.struct.unnest()
    del lines, parts
    players = players.fill_null("").str.strip_chars(";")
    filled = players != ""
    count = ((players.str.count_matches(";", literal=True) + 1) * filled).to_numpy()
    text = players.filter(filled).str.join(";").cast(pl.Binary).item()
    rows = pl.DataFrame(schema=player)
    if text:
        rows = pl.read_csv(text, has_header=False, eol_char=";", quote_char=None, schema=player)
    frames = pl.DataFrame(
        {
            "head": head.str.replace(";", ",").str.split(","),
            "ball": ball.str.split(";").list.first().str.split(","),
        }
    )
    return frames, rows, np.repeat(np.arange(len(count), dtype=np.uint32), count)


def field(column: str, place: int) -> pl.Expr:
    text = pl.col(column).list.get(place, null_on_oob=True)
    return pl.when(text != "").then(text)
