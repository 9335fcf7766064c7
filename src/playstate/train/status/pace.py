"""Fits the status model's second opinion, a logistic regression on the players' pace."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from playstate.core.arrays import Bools, Floats
from playstate.core.labelled import LabelledMatch
from playstate.motion import find_motion
from playstate.status.coverage import enough_players
from playstate.status.evidence import STRIDE
from playstate.status.pace import pace_features

# The given play counts for as much as the simulated, unless it is only a few minutes.
_MOST_WEIGHT = 10


def fit_pace(given: Sequence[LabelledMatch], simulated: Sequence[LabelledMatch]) -> list[float]:
    """The weight of each feature, and then the intercept."""
    periods = [
        (*each, np.full(len(each[1]), is_given))
        for is_given, matches in ((True, given), (False, simulated))
        for labelled in matches
        for each in _examples(labelled)
    ]
    rows, is_dead, is_given = map(np.concatenate, zip(*periods, strict=True))
    to_match = (~is_given).sum() / max(1, is_given.sum())
    weights = np.where(is_given, np.clip(to_match, 1, _MOST_WEIGHT), 1)
    # One frame is added with the other answer, since the checked ones may all have the same.
    fitted = LogisticRegression(C=0.02, max_iter=1000)
    fitted.fit(np.vstack([rows, rows[0]]), np.append(is_dead, ~is_dead[0]), np.append(weights, 1))
    return np.append(fitted.coef_, fitted.intercept_).round(4).tolist()


def _examples(labelled: LabelledMatch) -> Iterator[tuple[Floats, Bools]]:
    """For each period, the features of its checked frames, and whether the ball is dead."""
    for motion in find_motion(labelled.match):
        time = motion.time[::STRIDE]
        dead = ~labelled.is_in_play(motion.period, time)
        counts = labelled.is_checked("stoppages", motion.period, time)
        counts &= enough_players(motion)[::STRIDE] & dead.any()
        yield pace_features(motion, STRIDE)[counts], dead[counts]
