"""Each command and its Python call, for speed.py. They run in a folder with a match and its result.

As a script, it times one call: python benchmarks/speed_commands.py NAME
"""

import sys
import time
from typing import NamedTuple


class Job(NamedTuple):
    command: str
    imports: str
    call: str
    before: str = ""  # a command that is run once, and not timed


def _export(format: str, flags: str = "", options: str = "") -> Job:
    return Job(
        f"export result --format {format} -o out.{format} {flags}",
        "from playstate import export_match",
        f"export_match('result', '{format}', 'call.{format}', {options})",
    )


_ANALYZE = "from playstate import analyze"
_PATH = "from pathlib import Path; from playstate.evaluate"
_KICK_OFF = "2023-05-27T15:30+02:00"
JOBS = {
    "analyze": Job("analyze match.parquet -o result", _ANALYZE, "analyze('match.parquet')"),
    "analyze --only status": Job(
        "analyze match.parquet -o status --only status",
        _ANALYZE,
        "analyze('match.parquet', only='status')",
    ),
    "sync": Job(
        "sync match.parquet result/actions.csv -o synced.csv",
        "from playstate import sync_events",
        "sync_events('match.parquet', 'result/actions.csv')",
    ),
    "evaluate status": Job(
        "evaluate status --truth result --found result",
        f"{_PATH}.status_files import compare_status_files;"
        "from playstate.evaluate.status import score_status",
        "score_status(compare_status_files(Path('result'), Path('result'))[0])",
    ),
    "evaluate actions": Job(
        "evaluate actions --truth result --found result",
        f"{_PATH}.action_files import evaluate_actions",
        "evaluate_actions(Path('result'), Path('result'))",
    ),
    "refine": Job(
        "refine result --model ../refiner.model -o refined.csv",
        "from playstate import refine_actions",
        "refine_actions('result', '../refiner.model')",
        "train refine --truth result --detections result --steps 2 -o ../refiner.model",
    ),
    "export spadl": _export("spadl"),
    "export cdf": _export("cdf", f"--kick-off {_KICK_OFF}", f"kick_off='{_KICK_OFF}'"),
    "export sportscode": _export("sportscode", "--period 1", "period=1"),
    "export soccernet": _export("soccernet"),
    "export footpass": _export("footpass"),
    "export xlsx": _export("xlsx"),
    "season, of one match": Job(
        "season matches -o season",
        "from playstate import analyze_season",
        "analyze_season('matches', 'called-season')",
    ),
    "review, until it is open": Job(
        "review result --no-browser",
        "from pathlib import Path; from playstate.review.folder import read_folder;"
        "from playstate.review.session import Review",
        "Review(read_folder(Path('result'))).close()",
    ),
}

if __name__ == "__main__":
    job, names = JOBS[sys.argv[1]], {}
    exec(job.imports, names)
    began = time.perf_counter()
    exec(job.call, names)
    print(time.perf_counter() - began)
