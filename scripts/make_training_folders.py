"""Makes the match folders that the shipped models are trained on, from ../shared/data.

    python scripts/make_training_folders.py [--data ../shared/data] [-o build/folders]

Action labels, and the broadcast match's status, are rule-derived.
"""

import argparse
import gzip
import json
from pathlib import Path

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.arrays import nearest, runs
from playstate.evaluate.ratios import tally
from playstate.evaluate.tolerance import pair_kicks
from playstate.folder.tracking import tracking_parquet
from playstate.read import read_match
from playstate.read.clock import nominal_start
from playstate.read.labels import read_actions, read_stoppages
from playstate.train.actions.touch_rule import NOBODY, label_actions

ROOT = Path(__file__).parents[1]
# The broadcast's possession flag turns a few seconds from the truth, so labels keep clear of it.
MARGIN_S = 2.5
SHORTEST_STOPPAGE_S = 8.0
SHORTEST_VIEW_S = 3.0
NOISY_BALL_TURN_MS = 7.0


def write(folder, match, **labels):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tracking.parquet").write_bytes(tracking_parquet(match))
    for name, table in labels.items():
        table.write_csv(folder / f"{name}.csv")
    print(f"{folder}: {len(labels['stoppages'])} stoppages, {len(labels['actions'])} actions")


def bundesliga(data, folder):
    match = read_match(data / "tracking.parquet")
    stoppages = read_stoppages(data / "stoppages.csv")
    actions = label_actions(match, stoppages)
    write(folder, match, stoppages=stoppages, actions=actions)

    annotated = read_actions(data / "excerpt_kicks.csv")
    score = tally(pair_kicks(annotated, actions.filter(pl.col("time").is_between(400, 640)), 0.2))
    print(
        f"The touch rule has {score['true_positives']} of the {len(annotated)} annotated kicks "
        f"within 0.2 s, and {score['false_positives']} others"
    )


def possession(frames, period):
    """The times of the provider's frames, whether a team has the ball, and whose column has it."""
    frames = [frame for frame in frames if frame["period"] == period.number and frame["time"]]
    clock = np.array([frame["time"].split(":") for frame in frames], float) @ [60, 1]
    time = clock - nominal_start(period.number, clock[0], clock[-1])
    has_team = np.array([frame["possession"]["group"] is not None for frame in frames])
    holder = np.full(len(period.time), NOBODY)
    for frame, index in zip(frames, nearest(period.time, time), strict=True):
        wanted = frame["possession"]["trackable_object"]
        for thing in frame["data"]:
            if wanted is not None and thing.get("trackable_object") == wanted:
                gaps = np.hypot(*(period.positions[index] - [thing["x"], thing["y"]]).T)
                holder[index] = np.nanargmin(gaps) if (gaps < 0.1).any() else NOBODY
    return time, has_team, holder


def broadcast(data, folder):
    raw = data / "skillcorner_structured_data.json.gz"
    match = read_match(raw, meta=data / "skillcorner_match_data.json")
    frames = json.loads(gzip.decompress(raw.read_bytes()))
    stoppages, checked, holders, views = [], [], {}, []
    for period in match.periods:
        time, has_team, holders[period.number] = possession(frames, period)
        for start, end in time[runs(~has_team) - [0, 1]]:
            if end - start > SHORTEST_STOPPAGE_S:
                stoppages.append({"period": period.number, "start": start, "end": end})
                checked.append(("stoppages", period.number, start + MARGIN_S, end - MARGIN_S))
        ball_time = period.time[~np.isnan(period.ball[:, 0])]
        seen = ball_time[runs(np.diff(ball_time) < 0.75)]
        for start, end in time[runs(has_team) - [0, 1]]:
            views += [(period.number, *view) for view in np.clip(seen, start, end)]
            live = np.clip(seen, start + MARGIN_S, max(end - MARGIN_S, start + MARGIN_S))
            checked += [("stoppages", period.number, *view) for view in live if view[1] > view[0]]

    stoppages = pl.DataFrame(stoppages, schema=tables.STOPPAGES)
    actions = label_actions(
        match, stoppages.clear(), sharp_turn_ms=NOISY_BALL_TURN_MS, holders=holders
    )
    # A spell on the ball seems to begin or end wherever the camera cuts, so those moments are out.
    checked += [
        ("actions", period, start + 0.4, end - 0.6)
        for period, start, end in views
        if end - start > SHORTEST_VIEW_S
    ]
    checked = pl.DataFrame(checked, schema=["labels", "period", "start", "end"], orient="row")
    write(folder, match, stoppages=stoppages, actions=actions, checked=checked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build" / "folders")
    options = parser.parse_args()
    bundesliga(options.data / "bundesliga", options.output / "bundesliga")
    broadcast(options.data / "broadcast", options.output / "broadcast")
