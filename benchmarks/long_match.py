"""Builds a match of any length at 25 Hz by repeating the demo excerpt, in several formats.

Usage: python benchmarks/long_match.py PATH [MINUTES]
PATH ends in .parquet, .csv or .dat (Tracab), or else becomes a folder of GPS files.
"""

import math
import sys
from pathlib import Path

import numpy as np
import polars as pl
from pyproj import Proj

from playstate.demo import EXCERPT

RATE_HZ = 25
FIRST_FRAMES = {1: 1_000_000, 2: 3_000_000}
GROUND = Proj(proj="aeqd", lat_0=50.9335, lon_0=6.8751, ellps="WGS84")
KICK_OFFS_S = {1: 12 * 3600, 2: 17 * 3600}


def long_match(minutes: float) -> pl.DataFrame:
    frame = ((pl.col("time") - pl.col("time").min()) * RATE_HZ).round().cast(int)
    excerpt = pl.read_parquet(EXCERPT).with_columns(time=frame)
    per_tile, per_half = excerpt["time"].max() + 1, round(minutes * 30 * RATE_HZ)
    tiles = [
        excerpt.with_columns(pl.col("time") + tile * per_tile)
        for tile in range(math.ceil(per_half / per_tile))
    ]
    first = pl.concat(tiles).filter(pl.col("time") < per_half)
    first = first.with_columns(time=pl.Series(first["time"].to_numpy() / RATE_HZ))
    second = first.with_columns(pl.col("period") + 1, -pl.col("x", "y"))
    return pl.concat([first, second])


def write_tracab(match: pl.DataFrame, path: Path) -> None:
    """With the three officials and four spare tracks of a real file: 29 objects a frame."""
    start = pl.col("period").replace_strict(FIRST_FRAMES, return_dtype=pl.Int64)
    rows = match.with_columns(
        (pl.col("x", "y", "z") * 100).round().cast(pl.Int32),
        frame=start + (pl.col("time") * RATE_HZ).round().cast(pl.Int64),
    )
    side = (pl.col("team") == "home").cast(pl.Int8)
    shirt = pl.col("player").cast(pl.Int32, strict=False)
    player = pl.format("{},{},{},{},{},3.21;", side, side * 100 + shirt, shirt, "x", "y")
    people = rows.filter(pl.col("team") != "ball").select("frame", people=player)
    people = people.group_by("frame", maintain_order=True).agg("people")
    others = "3,1,0,206,-1780,1.50;3,2,1,2272,-3403,0.80;3,3,2,-2115,3446,0.00;"
    others += "4,4,-1,5550,4400,0.00;" * 4
    line = f"{{}}:{{}}{others}:{{}},{{}},{{}},9.87,H,Alive;:"
    frames = people.join(rows.filter(team="ball"), on="frame", maintain_order="left")
    lines = frames.select(pl.format(line, "frame", pl.col("people").list.join(""), "x", "y", "z"))
    lines.write_csv(path, include_header=False, quote_style="never")

    length = round(match["time"].max() * RATE_HZ)
    periods = "".join(
        f'<period iId="{number}" iStartFrame="{first}" iEndFrame="{first + length}"/>'
        for number, first in FIRST_FRAMES.items()
    )
    path.with_suffix(".xml").write_text(
        '<TracabMetaData sVersion="1.0"><match iId="1" dtDate="2023-05-27 15:30:00"'
        f' iFrameRateFps="{RATE_HZ}" fPitchXSizeMeters="105.00" fPitchYSizeMeters="68.00">'
        f"{periods}</match></TracabMetaData>"
    )


def write_vests(match: pl.DataFrame, folder: Path) -> None:
    """One team, a file for each player in Catapult's layout: 10 Hz, each on its own samples."""
    folder.mkdir()
    length_s = math.ceil(match["time"].max())
    for at, ((player,), rows) in enumerate(
        match.filter(team="home")
        .sort("player", "period", "time")
        .group_by("player", maintain_order=True)
    ):
        clock = (
            rows["time"] + rows["period"].replace_strict(KICK_OFFS_S, return_dtype=float)
        ).to_numpy()
        own = np.concatenate(
            [start + np.arange(at / 100, length_s, 0.1) for start in KICK_OFFS_S.values()]
        )
        east, north = (np.interp(own, clock, rows[axis]) for axis in "xy")
        longitude, latitude = GROUND(east, north, inverse=True)
        moment = pl.Series(np.rint(own * 1000).astype(np.int64) + 1_685_145_600_000)
        table = {
            "Timestamp": moment.cast(pl.Datetime("ms")).dt.strftime("%d/%m/%Y %T%.3f"),
            "Seconds": (own - own[0]).round(2),
            "Velocity": 3.21,
            "Latitude": latitude.round(7),
            "Longitude": longitude.round(7),
        }
        pl.DataFrame(table).write_csv(folder / f"Match Export for {player} 6490{at}.csv")
    flags = GROUND([-52.5, 52.5, 52.5, -52.5], [-34, -34, 34, 34], inverse=True)
    pl.DataFrame(flags, ["longitude", "latitude"], orient="col").write_csv(folder / "corners.csv")
    periods = [(number, start, start + length_s) for number, start in KICK_OFFS_S.items()]
    pl.DataFrame(periods, ["period", "start", "end"], orient="row").write_csv(
        folder / "periods.csv"
    )


WRITERS = {
    ".parquet": pl.DataFrame.write_parquet,
    ".csv": pl.DataFrame.write_csv,
    ".dat": write_tracab,
}

if __name__ == "__main__":
    match, path = long_match(float(sys.argv[2]) if len(sys.argv) > 2 else 90), Path(sys.argv[1])
    WRITERS.get(path.suffix, write_vests)(match, path)
    print(f"{len(match):,} rows")
