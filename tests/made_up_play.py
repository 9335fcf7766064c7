"""Passing moves, and a detector that errs in known ways. Rows are FOOTPASS's."""

import json

import numpy as np

DRIVE, PASS, CROSS = 1, 2, 3
LATE_FRAMES = 20


def true_half(seed, possessions=150):
    random = np.random.default_rng(seed)
    rows, frame, side, shirt = [], 100, 0, 1
    for _ in range(possessions):
        rows.append([frame, side, shirt, DRIVE])
        frame += int(random.integers(30, 60))
        rows.append([frame, side, shirt, PASS])
        frame += int(random.integers(29, 37))
        shirt = (shirt + int(random.integers(10))) % 11 + 1
        if random.random() < 0.1:
            side, frame = 1 - side, frame + 400
    return rows


def detected(truth, seed):
    """Always late. It misses drives, calls passes crosses, and gives the ball to rivals too."""
    random = np.random.default_rng(seed)
    rows = []
    for frame, side, shirt, action in truth:
        frame += LATE_FRAMES + int(random.integers(-2, 3))
        if action == DRIVE and random.random() < 0.25:
            continue
        seen_as = CROSS if action == PASS and random.random() < 0.15 else action
        rows.append([frame, side, shirt, seen_as, round(random.uniform(0.4, 1), 4)])
        if random.random() < 0.4:
            rival = int(random.integers(1, 12))
            rows.append([frame + 1, 1 - side, rival, action, round(random.uniform(0.2, 0.8), 4)])
    return rows


def write_json(path, halves):
    path.write_text(json.dumps({"keys": list(halves), "events": halves}))
    return path


def as_csv(rows, period=1):
    names = ["drive", "pass", "cross"]
    lines = ["period,time,team,player,action,confidence"]
    for frame, side, shirt, action, *score in rows:
        cells = [period, frame / 25, ["home", "away"][side], shirt, names[action - 1], *score, ""]
        lines.append(",".join(map(str, cells[:6])))
    return "\n".join(lines) + "\n"
