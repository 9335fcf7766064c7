"""The decoder alone, on evidence written by hand."""

import numpy as np
import pytest

from playstate.core.game import RESTARTS
from playstate.status.decoder import decode_status
from playstate.status.evidence import STEP_S, StatusEvidence
from playstate.status.settings import StatusSettings

TIME = np.arange(1000) * STEP_S


def evidence(dead_spans, starts=(), ends=(), restart="free_kick", sure=3.0):
    dead = np.full(len(TIME), -3.0)
    for start, end in dead_spans:
        dead[round(start / STEP_S) : round(end / STEP_S)] = sure

    def peaks(times):
        return np.where(np.isin(TIME.round(1), times), 2.0, -7.0)

    kinds = np.log(np.where(np.array(RESTARTS) == restart, 0.94, 0.01))
    kinds = np.tile(kinds, (len(TIME), 1))
    return StatusEvidence(TIME, dead, peaks(starts), peaks(ends), kinds, np.zeros((len(TIME), 1)))


def decoded(*args, **kwargs):
    return decode_status(evidence(*args, **kwargs), StatusSettings())


def seconds(found):
    return (found.spans * STEP_S).round(1).tolist()


def test_a_burst_of_running_does_not_split_a_stoppage():
    found = decoded([(40, 100), (104, 200)], starts=[40], ends=[200])
    assert seconds(found) == [[40, 200]]
    assert found.confidence[0] > 0.95


def test_a_restart_and_a_new_whistle_do_split_one():
    found = decoded([(40, 60), (64, 90)], starts=[40, 64], ends=[60, 90])
    assert seconds(found) == [[40, 60], [64, 90]]


def test_a_lull_with_no_start_or_restart_is_no_stoppage():
    assert seconds(decoded([(40, 46)], sure=1.0)) == []


def test_the_first_touch_fixes_the_end():
    assert seconds(decoded([(40, 58)], starts=[40], ends=[60])) == [[40, 60]]


def test_a_file_may_begin_and_end_in_a_stoppage():
    found = decoded([(0, 20), (380, 400)], starts=[380], ends=[20], restart="corner")
    assert seconds(found) == [[0, 20], [380, 400]]
    assert RESTARTS[found.restart[0].argmax()] == "corner"


def test_weaker_evidence_gives_less_confidence():
    strong, weak = (decoded([(40, 46)], [40], [46], sure=sure) for sure in (3, -0.5))
    assert strong.confidence[0] > weak.confidence[0]
    assert strong.dead[[50, 107]] == pytest.approx([0, 1], abs=0.05)
