import subprocess
import sys
from pathlib import Path

import numpy as np

from playstate.read import read_match

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def test_the_speed_benchmark_prints_every_stage():
    command = [sys.executable, BENCHMARKS / "speed.py", "--minutes", "1", "--parts", "stages"]
    printed = subprocess.check_output(command, text=True)
    assert "| Reading the tracking |" in printed and "| Writing the match folder |" in printed


def test_each_format_holds_the_same_match(tmp_path):
    def first_half(name):
        subprocess.check_call(
            [sys.executable, BENCHMARKS / "long_match.py", tmp_path / name, "0.5"]
        )
        return read_match(tmp_path / name).periods[0]

    table, tracab, vests = map(first_half, ("a.parquet", "a.dat", "vests"))
    np.testing.assert_allclose(tracab.positions, table.positions, atol=0.006)
    np.testing.assert_allclose(vests.positions[2:-2:2], table.positions[5:-5:5, :11], atol=0.05)
