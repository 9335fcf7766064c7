"""Where a provider's own ball status and playstate's disagree. Either may be the wrong one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playstate.core.arrays import nearest, runs
from playstate.core.match import Match
from playstate.measures.timeline import seconds_per_row
from playstate.motion.glitches import LONGEST_BRIDGE_S
from playstate.status.result import Status

SHORTEST_SPAN_S = 2.0


def compare_with_provider(match: Match, statuses: Sequence[Status]) -> dict[str, Any] | None:
    """None if there is no frame of which both have something to say."""
    compared_s = disagreed_s = 0.0
    spans = []
    for period, status in zip(match.periods, statuses, strict=True):
        if period.provider_in_play is None:
            continue
        seconds = seconds_per_row(period.time, period.frame_s)
        before_gap = seconds > LONGEST_BRIDGE_S
        known = status.known[nearest(status.time, period.time)] & ~before_gap
        ours = status.in_play(period.time)
        compared_s += seconds[known & ~np.isnan(period.provider_in_play)].sum()
        for provider_says in (True, False):
            differs = known & (period.provider_in_play == provider_says) & (ours != provider_says)
            disagreed_s += seconds[differs].sum()
            spans += [
                {
                    "period": period.number,
                    "start": round(float(period.time[first]), 3),
                    "end": round(float(period.time[stop - 1] + seconds[stop - 1]), 3),
                    "provider_in_play": provider_says,
                }
                for first, stop in runs(differs)
                if seconds[first:stop].sum() > SHORTEST_SPAN_S + 1e-6
            ]
    if not compared_s:
        return None
    return {
        "compared_s": round(float(compared_s), 2),
        "disagreed_s": round(float(disagreed_s), 2),
        "spans": sorted(spans, key=lambda span: (span["period"], span["start"])),
    }
