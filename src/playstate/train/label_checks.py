"""Refuses labels that would teach a model that nothing happens."""

import numpy as np
import polars as pl

from playstate.core.arrays import nearest
from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch, Labels
from playstate.core.words import clock

# Real play never runs this long without a stoppage, let alone an action.
_LONGEST_SILENCE_S = 1200
_CLOCK = "Give the labels in seconds since the period began, as the tracking is"


def check_labels(labelled: LabelledMatch, labels: Labels) -> None:
    """Time with no label counts as time in which there was nothing to label."""
    table = getattr(labelled, labels)
    if table is None:
        return
    edges = ["start", "end"] if labels == "stoppages" else ["time"]
    for period in labelled.match.periods:
        times = table.filter(pl.col("period") == period.number).select(edges).to_numpy()
        is_checked = labelled.is_checked(labels, period.number, period.time)
        if not len(times) or not is_checked.any():
            continue
        where = f"in period {period.number}"
        if times.min() > period.time[-1] or times.max() < period.time[0]:
            cause = (
                f"{where} its {labels} are at {times.min():,.0f} to {times.max():,.0f} s, "
                f"and its tracking at {period.time[0]:,.0f} to {period.time[-1]:,.0f} s"
            )
            raise Refusal(labelled.name, cause, _CLOCK)
        marks = np.unique([0, len(period.time) - 1, *nearest(period.time, times.ravel())])
        checked_s = np.diff(is_checked.cumsum()[marks]) * period.frame_s
        if checked_s.max(initial=0) > _LONGEST_SILENCE_S:
            start, end = period.time[marks[checked_s.argmax() :][:2]]
            raise Refusal(
                labelled.name,
                f"{where} it has no {labels} from {clock(start)} to {clock(end)}",
                f"{_CLOCK}, or list the tagged spans in checked.csv",
            )
