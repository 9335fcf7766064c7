"""Times `playstate season` on one match and on ten, and then again with nothing to do.

Each match is the demo excerpt repeated to 90 minutes. Memory is that of all the processes together.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

SAMPLE_S = 0.05


def measure(title: str, command: list) -> None:
    began, used, peak = time.perf_counter(), os.times(), 0
    run = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    while run.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (run, *run.children())))
        time.sleep(SAMPLE_S)
    if run.returncode:
        sys.exit(run.stderr.read())
    cpu_s = sum(os.times()[2:4]) - sum(used[2:4])
    print(f"| {title} | {time.perf_counter() - began:.1f} | {cpu_s:.1f} | {peak / 1e6:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", default="90")
    parser.add_argument("--jobs", default="1")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as place:
        work = Path(place)
        build = [Path(__file__).parent / "long_match.py", work / "match.parquet", options.minutes]
        subprocess.run([sys.executable, *build], check=True)
        print("| Matches | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
        for count in (1, 10):
            (matches := work / f"in-{count}").mkdir()
            for number in range(count):
                os.link(work / "match.parquet", matches / f"{number}.parquet")
            command = [sys.executable, "-m", "playstate", "season", matches, "--jobs", options.jobs]
            command += ["-o", work / f"out-{count}"]
            measure(str(count), command)
        measure("10, unchanged", command)


if __name__ == "__main__":
    main()
