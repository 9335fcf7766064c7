"""Fits the status model's second opinion, a logistic regression on the players' pace."""

from collections.abc import Iterable

import numpy as np
from sklearn.linear_model import LogisticRegression

from playstate.core.labelled import LabelledMatch
from playstate.motion import find_motion
from playstate.status.coverage import enough_players
from playstate.status.evidence import STRIDE
from playstate.status.pace import pace_features


def fit_pace(matches: Iterable[LabelledMatch]) -> list[float]:
    """The weight of each feature, and then the intercept."""
    features, is_dead = [], []
    for labelled in matches:
        for motion in find_motion(labelled.match):
            time = motion.time[::STRIDE]
            dead = ~labelled.is_in_play(motion.period, time)
            counts = labelled.is_checked("stoppages", motion.period, time)
            counts &= enough_players(motion)[::STRIDE] & dead.any()
            features.append(pace_features(motion, STRIDE)[counts])
            is_dead.append(dead[counts])
    rows, answers = np.concatenate(features), np.concatenate(is_dead)
    # One frame is added with the other answer, since the checked ones may all have the same.
    fitted = LogisticRegression(C=0.3, max_iter=1000)
    fitted.fit(np.vstack([rows, rows[0]]), np.append(answers, ~answers[0]))
    return np.append(fitted.coef_, fitted.intercept_).round(4).tolist()
