"""Builds a whole match at 25 Hz by repeating the demo excerpt.

Usage: python benchmarks/long_match.py FILE.parquet [MINUTES]
"""

import math
import sys

import polars as pl

from playstate.demo import EXCERPT

RATE_HZ = 25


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


if __name__ == "__main__":
    match = long_match(float(sys.argv[2]) if len(sys.argv) > 2 else 90)
    match.write_parquet(sys.argv[1])
    print(f"{len(match):,} rows")
