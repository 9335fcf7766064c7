"""The best labels over time where every change has one cost."""

import numpy as np

from playstate.core.arrays import Floats, Ints


def smooth_labels(scores: Floats, change_cost: float) -> Ints:
    """Each series' labels with the highest summed score, less a cost for every change.

    This is the Potts model of Saha and others (2016), solved exactly by Viterbi for all series
    at once. `scores` is (frames, series, classes), and the result is (frames, series).
    """
    frames, series, classes = scores.shape
    columns = np.arange(series)
    # Every change costs the same, so a path either stays or comes from the last frame's leader.
    stayed = np.empty(scores.shape, bool)
    leader = np.empty((frames, series), np.int8)
    behind = np.zeros((series, classes))
    for frame in range(frames):
        stayed[frame] = behind >= -change_cost
        behind = np.maximum(behind, -change_cost) + scores[frame]
        leader[frame] = behind.argmax(axis=1)
        behind -= behind[columns, leader[frame], None]

    labels = leader.copy()
    for frame in range(frames - 1, 0, -1):
        kept = stayed[frame, columns, labels[frame]]
        labels[frame - 1] = np.where(kept, labels[frame], leader[frame - 1])
    return labels
