"""FOOTPASS's event files: true events or a detector's guesses, half by half."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core import tables
from playstate.core.errors import Refusal
from playstate.core.game import ACTIONS

RATE_HZ = 25
# The benchmark counts a guess with this score, and calls it right within this many frames.
LEAST_SCORE = 0.15
TOLERANCE_FRAMES = 12

_LAYOUT = 'Give a file of the form {"events": {"game_18_H1": [[frame, side, shirt, class], ...]}}'
_ROW = "Write frame, side, shirt and class, then a score, or has_box and in_replay"
HALF = re.compile(r"(.+)_H([1-9])")
_LARGEST = 2**31


def read_footpass(path: Path) -> dict[str, pl.DataFrame]:
    """Each match's actions, in file order, with the columns of `tables.ACTIONS`.

    `game_18_H2` is period 2 of `game_18`. `team` is the side of the pitch, "0" or "1", and
    `time` is the frame over 25, so it runs on through both halves.
    """
    matches: dict[str, list[pl.DataFrame]] = {}
    for key, actions in read_halves(path).items():
        matches.setdefault(_match_and_period(key)[0], []).append(actions)
    return {name: pl.concat(halves) for name, halves in matches.items()}


def read_halves(path: Path) -> dict[str, pl.DataFrame]:
    """The same by the file's own keys, the empty ones too."""
    halves = {}
    for key, rows in _halves(path).items():
        if not isinstance(rows, list):
            raise Refusal(path, f"{key} is not a list of events", _LAYOUT)
        for number, row in enumerate(rows, 1):
            if fault := _fault(row):
                raise Refusal(path, f"event {number} of {key} {fault}", _ROW)
        period = _match_and_period(key)[1]
        halves[key] = pl.DataFrame([_action(period, row) for row in rows], schema=tables.ACTIONS)
    return halves


def _match_and_period(key: str) -> tuple[str, int]:
    half = HALF.fullmatch(key)
    return (half[1], int(half[2])) if half else (key, 1)


def _halves(path: Path) -> dict[str, Any]:
    def once_each(members: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, times in Counter(key for key, _ in members).items():
            if times > 1:
                raise Refusal(path, f"{key:.40} is given {times} times", "Join them in one list")
        return dict(members)

    try:
        content = json.loads(path.read_bytes(), object_pairs_hook=once_each)
    except Refusal:
        raise
    except OSError as error:
        cause = f"it cannot be read ({error.strerror})"
        raise Refusal(path, cause, "Give the path of a FOOTPASS JSON file") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(path, f"this is not JSON ({error})", _LAYOUT) from error
    if not isinstance(content, dict) or not isinstance(content.get("events"), dict):
        raise Refusal(path, 'it has no "events" by half', _LAYOUT)
    listed = content["keys"] if isinstance(content.get("keys"), list) else []
    return {key: [] for key in listed if isinstance(key, str)} | content["events"]


def _fault(row: Any) -> str | None:
    if not isinstance(row, list) or not 4 <= len(row) <= 6:
        return "is not a list of 4 to 6 numbers"
    for name, value in zip(("frame", "side", "shirt", "class"), row, strict=False):
        if not _is_number(value) or value != int(value):
            return f"has the {name} {json.dumps(value):.20}, which is not a usable whole number"
    if row[0] < 0:
        return f"has the frame {row[0]}, which is below 0"
    if row[1] not in (0, 1):
        return f"has the side {row[1]}, where 0 is the left and 1 the right"
    if not 1 <= row[3] <= len(ACTIONS):
        return f"has the class {row[3]}, where classes run from 1 to {len(ACTIONS)}"
    if len(row) == 5 and row[4] is not None and not _is_number(row[4]):
        return f"has the score {json.dumps(row[4]):.20}, which is not a usable number"
    if len(row) == 6 and row[4] not in (0, 1, None):
        return f"has six cells, and its has_box is {json.dumps(row[4]):.20}, not 0 or 1"
    return None


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST


def _action(period: int, row: list[Any]) -> dict[str, Any]:
    frame, side, shirt, number = map(int, row[:4])
    return {
        "period": period,
        "time": frame / RATE_HZ,
        "team": str(side),
        "player": str(shirt),
        "action": ACTIONS[number - 1],
        "confidence": row[4] if len(row) == 5 else None,
    }
