"""Prints the peak memory of training the default status model on many whole matches.

Each match is the real demo excerpt, repeated for 90 minutes and labelled by the shipped model.
Memory does not grow with the steps once the simulated matches are made, so few are run.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import HERE, PLAYSTATE, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=45)
    parser.add_argument("--steps", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as place:
        tracking, folder, model = (Path(place) / name for name in ("a.parquet", "a", "a.model"))
        subprocess.run([sys.executable, HERE / "long_match.py", tracking], check=True)
        run([*PLAYSTATE, "analyze", tracking, "-o", folder])
        folders = [folder] * options.matches
        cost = run(
            [*PLAYSTATE, "train", "status", *folders, f"--steps={options.steps}", "-o", model]
        )
    print(f"{options.matches} matches: {cost.peak_mb / 1000:.1f} GB, {cost.cpu_s:.0f} CPU seconds")


if __name__ == "__main__":
    main()
