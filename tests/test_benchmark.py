import subprocess
import sys
from pathlib import Path

SPEED = Path(__file__).parents[1] / "benchmarks" / "speed.py"


def test_the_speed_benchmark_prints_every_stage():
    command = [sys.executable, SPEED, "--minutes", "1", "--stages"]
    printed = subprocess.check_output(command, text=True)
    assert "34,500 rows" in printed
    assert "| Reading the tracking |" in printed and "| Writing the match folder |" in printed
