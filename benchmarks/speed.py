"""Times `playstate analyze` on a whole match: stage by stage, then beside Lang's recipe.

This process imports nothing heavy, since a child's peak memory starts from its parent's.
"""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

HERE = Path(__file__).parent
PLAYSTATE = [sys.executable, "-m", "playstate"]
PEER = [sys.executable, HERE / "lang_recipe.py"]
SAMPLE_S = 0.005


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def run(command: list) -> Cost:
    began = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    messages = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(messages)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def print_stages(command: list) -> None:
    """A stage lasts from one line of progress to the next; its memory is sampled from outside."""
    stages = [("Starting Python and importing", time.perf_counter(), [0])]
    child = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    ended = threading.Event()

    def sample() -> None:
        with suppress(psutil.Error):
            while not ended.wait(SAMPLE_S):
                stages[-1][2].append(child.memory_info().rss)

    threading.Thread(target=sample).start()
    for line in child.stderr:
        stages.append((line.strip(), time.perf_counter(), stages[-1][2][-1:]))
    ended.set()
    ends = [began for _, began, _ in stages[1:]] + [time.perf_counter()]
    if child.wait():
        sys.exit("\n".join(name for name, _, _ in stages))
    print("\n| Stage | Seconds | Peak MB |\n|---|---|---|")
    for (name, began, memory), end in zip(stages, ends, strict=True):
        print(f"| {name} | {end - began:.2f} | {max(memory) / 1e6:.0f} |")


def print_side_by_side(commands: dict[str, list], repeats: int) -> None:
    """The commands take turns, so that a busy spell slows them all. The first is the peer."""
    rounds = [[run(command) for command in commands.values()] for _ in range(repeats)]
    peer_s = statistics.median(costs[0].wall_s for costs in rounds)
    print("\n| Whole process | Seconds | Range | CPU seconds | Peak MB | Times as fast |")
    print("|---|---|---|---|---|---|")
    for name, costs in zip(commands, zip(*rounds, strict=True), strict=True):
        wall, cpu, peak = zip(*costs, strict=True)
        seconds = statistics.median(wall)
        print(
            f"| {name} | {seconds:.2f} | {min(wall):.2f}–{max(wall):.2f} "
            f"| {statistics.median(cpu):.2f} | {max(peak):.0f} | {peer_s / seconds:.1f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=90)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--stages", action="store_true", help="stop after the stages")
    options = parser.parse_args()
    print(f"{options.minutes:g} minutes at 25 Hz; {os.cpu_count()} {platform.machine()} cores")
    sys.stdout.flush()
    # An installed package has its bytecode; without it, compiling would be timed on every run.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    with tempfile.TemporaryDirectory() as place:
        work = Path(place)
        tracking, stumps = work / "match.parquet", work / "stumps.joblib"
        build = [sys.executable, HERE / "long_match.py", tracking, str(options.minutes)]
        subprocess.run(build, check=True)
        analyze = [*PLAYSTATE, "analyze", tracking, "-o"]
        print_stages([*analyze, work / "first"])
        if options.stages:
            return
        run([*PEER, "train", tracking, stumps, work / "first" / "status.parquet"])
        commands = {
            "Lang's recipe, status alone": [*PEER, "predict", tracking, stumps, work / "peer"],
            "`analyze --only status`": [*analyze, work / "status", "--only", "status"],
            "`analyze --no-ball`": [*analyze, work / "no-ball", "--no-ball"],
            "`analyze`": [*analyze, work / "all"],
        }
        print_side_by_side(commands, options.repeats)


if __name__ == "__main__":
    main()
