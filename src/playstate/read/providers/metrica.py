"""Metrica's CSV, a file per team: shares of the pitch from the top left, no ball status."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from playstate.read.files import cut_off, read_utf8
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.rows import record, refuse_another_match
from playstate.read.samples import Recording
from playstate.read.units import UNITS

_FRAME_S = 0.04


def read(path: Path, companions: Companions) -> Recording:
    is_home = kinds.recognise(path) == kinds.METRICA_HOME
    other = companions.one(kinds.METRICA_AWAY if is_home else kinds.METRICA_HOME)
    home, ball = _team(path if is_home else other, "home")
    away, same_ball = _team(other if is_home else path, "away")
    if not ball.equals(same_ball):
        raise refuse_another_match(path, other, "its frames or its ball differ")
    return record(path, [], pl.concat([home, away]), ball, None, replace(UNITS["0-1"], y_down=True))


def _team(path: Path, team: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    _, shirts, header, rows = read_utf8(path).replace(b" ", b"").split(b"\n", 3)
    names = [str(at) for at in range(header.count(b",") + 1)]
    if rows.rstrip().rpartition(b"\n")[2].count(b",") < len(names) - 1:
        raise cut_off(path, "in its last frame")
    table = pl.read_csv(rows, has_header=False, schema=dict.fromkeys(names, pl.Float64))
    # The clock runs on through half-time, and a period's first frame is one frame in.
    start = pl.when(pl.nth(0) > 1).then(pl.nth(2).min().over("0") - _FRAME_S).otherwise(0)
    table = (
        table.drop_nulls("0").fill_nan(None).with_columns(period=pl.nth(0), time=pl.nth(2) - start)
    )

    def track(at: int) -> pl.DataFrame:
        return table.select("period", "time", x=pl.nth(at), y=pl.nth(at + 1))

    people = [
        track(at).with_columns(team=pl.lit(team), key=pl.lit(shirt))
        for at, shirt in enumerate(shirts.decode().strip().split(","))
        if shirt
    ]
    ball = header.split(b",").index(b"Ball") if b"Ball" in header else None
    return pl.concat(people), track(3).clear() if ball is None else track(ball)
