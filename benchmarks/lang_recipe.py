"""The peer: the status recipe of Lang and others 2022, written plainly. It uses no playstate code.

Usage: python benchmarks/lang_recipe.py train TRACKING.parquet MODEL STATUS.parquet
       python benchmarks/lang_recipe.py predict TRACKING.parquet MODEL OUTPUT.parquet
"""

import sys

import joblib
import numpy as np
import pandas as pd
from scipy.ndimage import median_filter
from sklearn.ensemble import AdaBoostClassifier

RATE_HZ = 25
SHIFTS_S = (0.4, 0.8, 2, 4, 20, 40, 80)
MEDIAN_FRAMES = 91
STUMPS = 100
TRAINING_FRAMES = 300  # prediction takes as long however few frames taught the stumps


def features(period: pd.DataFrame) -> tuple[pd.Index, np.ndarray]:
    """x, y, speed and acceleration of 22 players at 15 moments: 1,320 columns."""
    wide = period.pivot(index="time", columns=["team", "player"], values=["x", "y"])
    wide = wide.astype("float32") * (-1 if period["period"].iloc[0] == 2 else 1)
    speed = np.hypot(wide["x"].diff(), wide["y"].diff()) * RATE_HZ
    now = pd.concat([wide["x"], wide["y"], speed, speed.diff() * RATE_HZ], axis=1).fillna(0)
    shifts = [0] + [round(sign * shift * RATE_HZ) for shift in SHIFTS_S for sign in (-1, 1)]
    return wide.index, np.hstack([now.shift(shift, fill_value=0).to_numpy() for shift in shifts])


def periods(tracking: str):
    table = pd.read_parquet(tracking, columns=["period", "time", "team", "player", "x", "y"])
    return table[table["team"] != "ball"].groupby("period")


def train(tracking: str, model: str, status: str) -> None:
    time, columns = features(periods(tracking).get_group(1))
    labels = pd.read_parquet(status).query("period == 1").set_index("time")["in_play"]
    some = slice(None, None, max(1, len(time) // TRAINING_FRAMES))
    in_play = labels.reindex(time[some], method="nearest").fillna(False).to_numpy(bool, copy=True)
    # Boosting stops at a stump that makes no error, so some labels are made wrong.
    in_play[::10] ^= True
    stumps = AdaBoostClassifier(n_estimators=STUMPS, random_state=0).fit(columns[some], in_play)
    assert len(stumps.estimators_) == STUMPS and stumps.n_features_in_ == 1320
    joblib.dump(stumps, model)


def predict(tracking: str, model: str, output: str) -> None:
    stumps = joblib.load(model)
    found = []
    for number, period in periods(tracking):
        time, columns = features(period)
        in_play = median_filter(stumps.predict(columns).astype("uint8"), MEDIAN_FRAMES)
        found.append(pd.DataFrame({"period": number, "time": time, "in_play": in_play > 0}))
    pd.concat(found).to_parquet(output)


if __name__ == "__main__":
    {"train": train, "predict": predict}[sys.argv[1]](*sys.argv[2:])
