"""Input past a limit is refused by a process that has little memory and little time."""

import gzip
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from read.reading_helpers import saved, tracking, with_rows
from read.vest_files import as_fixes, corners

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

# Reads each file under caps of 1.5 GB and 30 s of CPU, and says what came of it.
CAPPED = """
import json, os, resource, sys
os.environ.update(POLARS_MAX_THREADS="1", OPENBLAS_NUM_THREADS="1")
resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from playstate.core.errors import Refusal
from playstate.read import read_match
for path in sys.argv[2:]:
    try:
        print(read_match(path, **json.loads(sys.argv[1]) if "gps" in path else {}).quality)
    except Refusal as refusal:
        print(refusal.cause)
"""
HEADER = b"period,time,team,player,x,y\n"


def one_track(time, player="1", period=1):
    place = {"x": 30 * np.sin(time), "y": 9.0}
    return pl.DataFrame({"period": period, "time": time, "team": "home", "player": player, **place})


def write_cases(folder):
    def parquet(name, table):
        table.lazy().sink_parquet(folder / name)
        return folder / name

    rows = gzip.compress(b"1,0,home,1,2,3\n" * (1 << 21), 1)
    one_row = pl.LazyFrame({"time": [0.0]})
    many = one_row.select(time=pl.repeat(0, 40_000_001, dtype=pl.Int8))
    many = many.with_columns(
        **dict.fromkeys(("period", "team", "player", "x", "y"), pl.col("time"))
    )
    ends = np.r_[0:6:0.2, 14_000:14_006:0.2]
    hours = pl.concat(one_track(ends, str(n), p) for n in range(100) for p in (1, 2))
    fast = one_track(np.r_[0:300:0.01, 13_000:13_300:0.01])
    slow = [one_track(np.r_[0:300:0.4] + n / 1000, str(n)) for n in range(2, 80)]
    columns = {f"home_{n}_{axis}": [1.0] for n in range(300) for axis in "xy"}
    strays = [(1, time, "home", "1", 1, 1) for time in (1e15, -1e300, 9000)]
    fixes = as_fixes(tracking(seconds=20, ball=False).filter(team="home"))
    fixes = fixes.with_columns(time=pl.col("clock") + 1_773_446_400).drop("clock")
    wild = fixes.head(3).with_columns(time=pl.Series([0.0, 1e18, 1e300]))
    return {
        "holds over 2 GB": saved(folder, "bomb.csv.gz", gzip.compress(HEADER) + rows * 200),
        "over 40,000,000 rows": parquet("rows", many),
        "it has over 40,000,000": saved(
            folder, "lines", gzip.compress(HEADER + b"\n" * 41_000_000, 1)
        ),
        "7.8 hours times 100 players": parquet("hours", hours),
        "frames times players": parquet("rates", pl.concat([fast, *slow])),
        "1e+03 frames a second": parquet("rate", one_track(np.r_[0:5:0.001])),
        "span 1,000,000 s": parquet("long", one_track(np.r_[0:1e6:5, 1e6])),
        "over 200 players": parquet("wide", pl.DataFrame({"period": 1, "time": 0.0, **columns})),
        "'stray_timestamps': 3, 'stray_positions': 1": parquet(
            "strays", with_rows(tracking(seconds=60), *strays, (1, 60, "home", "1", 3e38, 1))
        ),
        "'outside_the_periods': 3": parquet("gps", pl.concat([fixes, wild])),
    }


def test_each_limit_under_caps(tmp_path):
    cases = write_cases(tmp_path)
    options = json.dumps({"corners": corners(), "periods": "15:00:12-15:00:32"})
    command = [sys.executable, "-c", CAPPED, options, *cases.values()]
    outcomes = subprocess.check_output(command, text=True).splitlines()
    for expected, outcome in zip(cases, outcomes, strict=True):
        assert expected in outcome
