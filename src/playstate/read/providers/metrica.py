"""Metrica's CSV, a file per team: shares of the pitch from the top left, no ball status."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.rows import record, refuse_another_match
from playstate.read.tabular.columns import Column, column_name
from playstate.read.tabular.table import open_table
from playstate.read.tracking.samples import RawTracking
from playstate.read.tracking.units import UNITS

_FRAME_S = 0.04


def read(path: Path, companions: Companions) -> RawTracking:
    is_home = kinds.recognise(path) == kinds.METRICA_HOME
    other = companions.one(kinds.METRICA_AWAY if is_home else kinds.METRICA_HOME)
    home, ball = _team(path if is_home else other, "home")
    away, same_ball = _team(other if is_home else path, "away")
    if not ball.equals(same_ball):
        raise refuse_another_match(path, other, "its frames or its ball differ")
    return record(path, [], pl.concat([home, away]), ball, None, replace(UNITS["0-1"], y_down=True))


def _team(path: Path, team: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """An object's name stands over its x, and its y is the next column."""
    table = open_table(path, "utf-8", lambda cell: column_name(cell) in ("period", "frame", "time"))
    names = (re.fullmatch(r"player_?(\w+)|(ball)", column_name(cell)) for cell in table.header)
    objects = {name[1] or name[2]: at for at, name in enumerate(names) if name}
    columns = table.find(("period", "time"))
    for key, at in objects.items():
        columns |= {f"x of {key}": Column(at), f"y of {key}": Column(at + 1)}
    rows = table.read(columns, columns).drop_nulls("period").fill_nan(None)
    # The clock runs on through half-time, and a period's first frame is one frame in.
    first = pl.col("time").min().over("period") - _FRAME_S
    rows = rows.unique().sort("period", "time")
    rows = rows.with_columns(
        pl.col("time") - pl.when(pl.col("period") > 1).then(first).otherwise(0)
    )
    tracks = {
        key: rows.select("period", "time", x=f"x of {key}", y=f"y of {key}") for key in objects
    }
    ball = tracks.pop("ball", next(iter(tracks.values())).clear())
    people = (one.with_columns(team=pl.lit(team), key=pl.lit(key)) for key, one in tracks.items())
    return pl.concat(people), ball
