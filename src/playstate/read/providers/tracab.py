"""Tracab's .dat and JSON files: centimetres from the centre, with the ball's true status."""

import io
from pathlib import Path

import polars as pl

from playstate.core.files import read_utf8
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.errors import lacking
from playstate.read.providers.match_data import (
    Node,
    clubs_in,
    load_match_data,
    number,
    pitch_in,
    sheet_in,
)
from playstate.read.providers.rows import frame_clock, list_of, record, refuse_another_match
from playstate.read.providers.sections import field, read_sections
from playstate.read.tracking.samples import RawTracking
from playstate.read.tracking.units import UNITS

_TEAM = pl.Enum(["away", "home"])  # Tracab's 0 and 1; other numbers are officials and spare tracks
_PLAYER = {
    "side": pl.Int8,
    "track": pl.Int32,
    "shirt": pl.Int16,
    "x": pl.Float32,
    "y": pl.Float32,
}


def read(path: Path, companions: Companions) -> RawTracking:
    meta = companions.one(kinds.TRACAB_META, kinds.PERIODS_XML)
    data = load_match_data(meta)
    clock = _clock(meta, data)
    people, ball = _dat(path) if kinds.recognise(path) == kinds.TRACAB_DAT else _json(path)
    ball = ball.with_columns(
        **clock,
        z=pl.col("z") / 100,
        in_play=pl.col("status").replace_strict({"Alive": True, "Dead": False}, default=None),
    )
    if not ball["period"].count():
        raise refuse_another_match(path, meta, "no frame lies in its periods")
    side = pl.when(pl.col("side").is_between(0, 1)).then("side")
    people = people.select(
        "x",
        "y",
        "track",
        **clock,
        team=pl.lit(pl.Series(_TEAM.categories, dtype=_TEAM)).gather(side),
        key=pl.when(pl.col("shirt") >= 0).then("shirt"),
    )
    units = UNITS["centimetres"]
    return record(path, sheet_in(data), people, ball, pitch_in(data), units, clubs_in(data))


def _clock(meta: Path, data: Node) -> dict[str, pl.Expr]:
    stated: list[tuple[str | None, ...]] = [
        (each.own("iid"), each.own("istartframe"), each.own("iendframe"))
        for each in data.having("istartframe")
    ] or [
        (str(n), *(data.find(f"phase{n}{edge}frame").value for edge in ("start", "end")))
        for n in range(1, 6)
    ]
    periods = {
        int(period): (first or 0, last)
        for period, first, last in (map(number, each) for each in stated)
        if period and last
    }
    rate = number(data.find("iframeratefps", "framerate").value)
    if not periods or not rate:
        raise lacking(meta, kinds.TRACAB_META.what, "the frame rate and each period's frames")
    return frame_clock(periods, rate)


def _dat(path: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    lines, people, line = read_sections(path, _PLAYER)
    ball = lines.select(
        frame=field("head", 0).cast(pl.Int64),
        **{axis: field("ball", at).cast(pl.Float64) for at, axis in enumerate("xyz")},
        status=field("ball", 5),
    )
    return people.with_columns(frame=ball["frame"].gather(line)), ball


def _json(path: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    place = {"X": pl.Float64, "Y": pl.Float64}
    frame = list_of(
        FrameCount=pl.Int64,
        PlayerPositions=list_of(Team=pl.Int64, JerseyNumber=pl.Int64, **place),
        BallPosition=list_of(**place, Z=pl.Float64, BallStatus=pl.String),
    )
    frames = pl.read_json(io.BytesIO(read_utf8(path)), schema={"FrameData": frame})
    frames = frames.explode("FrameData").unnest("FrameData")
    people = frames.drop("BallPosition").explode("PlayerPositions").unnest("PlayerPositions")
    ball = frames.select("FrameCount", pl.col("BallPosition").list.first().struct.unnest())
    people.columns = ["frame", "side", "shirt", "x", "y"]
    ball.columns = ["frame", "x", "y", "z", "status"]
    return people.with_columns(track=pl.lit(None, pl.Int32)), ball
