import runpy
from pathlib import Path

import polars as pl
from evaluate.cases import stoppages

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "status_accuracy.py"


def test_each_fold_answers_only_in_its_own_block(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARK.parent)

    def status(in_play):
        return pl.DataFrame({"time": [0.0, 49, 50, 99], "in_play": in_play})

    found, frames = runpy.run_path(str(BENCHMARK))["stitch"](
        {
            (0, 50): (stoppages((10, 20), (45, 60, "corner"), (80, 90)), status(True)),
            (50, 100): (stoppages((30, 35), (40, 55, "throw_in"), (70, 75)), status(False)),
        }
    )
    rows = found.select("start", "end", "restart").rows()
    assert rows == [(10, 20, None), (45, 55, "throw_in"), (70, 75, None)]
    assert frames["in_play"].to_list() == [True, True, False, False]
