"""Times the review page in Chromium on a 90-minute match: opening it, and answering each key.

A key is answered when its edit is saved and the page has painted what follows.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from long_match import long_match

import playstate

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import chromium
from review_page import Tab, served

# What is timed, and its keys. Only the last key of each counts.
MOVES = [
    ("Next item", ["ArrowDown"]),
    ("Accept", ["Enter"]),
    ("Reject", ["x"]),
    ("Take an alternative", ["1"]),
    ("Change the class", ["h"]),
    ("Nudge", ["."]),
    ("Undo", ["u"]),
    ("Add an action", ["ArrowRight", "a", "c", "b"]),
    ("Twenty items on", ["PageDown"]),
]
_WATCH = """
    const whenPainted = (then) => {
        const look = () => document.body?.ariaBusy === "false"
            ? requestAnimationFrame(() => setTimeout(() => then(performance.now())))
            : setTimeout(look, 1);
        setTimeout(look);
    };
    window.opened = new Promise(whenPainted);
    addEventListener("keydown", ({ timeStamp }) => {
        window.answered = new Promise(whenPainted).then((now) => now - timeStamp);
    }, true);
"""


def time_keys(tab: Tab, rounds: int) -> dict[str, list[float]]:
    times = defaultdict(list)
    for number in range(rounds):
        for name, (*leading, key) in MOVES:
            tab.press(*leading)
            tab.page.keyboard.press(key)
            times[name].append(tab.page.evaluate("answered"))
        # After a pause the totals and the report are rewritten, which keys must not wait for.
        if number % 3 == 2:
            tab.page.wait_for_timeout(2000)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch, chromium.launched() as browser:
        playstate.analyze(long_match(90)).write(folder := Path(scratch, "match"))
        began = time.perf_counter()
        with served(folder) as server:
            address_s = time.perf_counter() - began
            tab = Tab(browser, server.address, plays=True, script=_WATCH)
            open_s = tab.page.evaluate("opened") / 1000
            while not tab.page.request.get(f"{server.address}api/version").json()["ready"]:
                time.sleep(0.1)
            ready_s = time.perf_counter() - began
            items, times = len(tab.read("review.inOrder")), time_keys(tab, rounds)

    print(f"{items:,} items. The command prints its address after {address_s:.2f} s, ", end="")
    print(
        f"the page opens in {open_s:.2f} s, and all is ready for corrections at {ready_s:.1f} s.\n"
    )
    print("| Key | Median, ms | Slowest, ms |\n|---|---|---|")
    for name, each in times.items():
        print(f"| {name} | {statistics.median(each):.0f} | {max(each):.0f} |")
    every = [ms for each in times.values() for ms in each]
    print(f"\nOf {len(every)} keys, {sum(ms < 100 for ms in every)} were answered within 100 ms.")


if __name__ == "__main__":
    main()
