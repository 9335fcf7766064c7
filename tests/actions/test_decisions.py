from functools import cache

import demo_minute
import numpy as np
import polars as pl
import pytest

from playstate.actions.decisions import Belief, decode_again, evidence_of
from playstate.actions.default import default_evidence
from playstate.actions.settings import ActionSettings
from playstate.actions.spells import find_spells
from playstate.evaluate.pairing import IS_PAIRED, IS_TRUE
from playstate.evaluate.tolerance import pair_actions
from playstate.models.file import load_model
from playstate.motion import find_motion
from playstate.status import find_status

SPAN = (demo_minute.START + 2, demo_minute.END - 2)


@cache
def stages():
    match = demo_minute.analysis().match
    motions, model = find_motion(match), load_model("actions")
    (status,) = find_status(match, motions, load_model("status"))
    settings = ActionSettings.of(model)
    evidence = default_evidence(motions[0], find_spells(status), model, settings)
    return match, motions[0], status, evidence, settings


def again(*decisions, evidence=None, span=SPAN):
    match, motion, status, own, settings = stages()
    evidence = own if evidence is None else evidence
    period = match.periods[0]
    return decode_again(match, period, motion, status, evidence, settings, decisions, span).actions


def column_of(row):
    return [(each.team, each.id) for each in stages()[0].players].index(
        (row["team"], row["player"])
    )


def near(actions, time, column, action):
    rows = actions.filter((pl.col("time") - time).abs() < 0.5, action=action)
    return any(column_of(row) == column for row in rows.iter_rows(named=True))


def open_passes():
    result = demo_minute.analysis()
    passes = result.actions.filter(pl.col("time").is_between(*SPAN), action="pass")
    return passes.filter(~pl.col("time").is_in(result.stoppages["end"].implode())).to_dicts()


def test_with_no_decision_a_short_stretch_is_told_as_in_the_whole():
    time = open_passes()[-4]["time"]
    is_close = (pl.col("time") - time).abs() < 3
    whole = demo_minute.analysis().actions.filter(is_close).drop("confidence")
    assert again(span=(time - 3, time + 3)).filter(is_close).drop("confidence").equals(whole)


@pytest.mark.parametrize("action", ["header", "drive"])
def test_the_account_goes_through_an_accepted_action_that_the_model_did_not_believe(action):
    motion, followed = stages()[1], []
    for row in open_passes():
        gaps = np.hypot(
            *(motion.position[motion.time.searchsorted(row["time"])] - [row["x"], row["y"]]).T
        )
        other, time = int(np.argsort(gaps)[2]), row["time"]
        found = again(Belief(time, time, other, action, 1), span=(time - 3, time + 3))
        followed.append(near(found, time, other, action))
    assert np.mean(followed) >= 0.9


def test_a_rejected_touch_is_not_found_again():
    for row in open_passes():
        time, column = row["time"], column_of(row)
        found = again(Belief(time, time, column, "pass", 0), span=(time - 3, time + 3))
        assert not near(found, time, column, "pass")


def test_suggestions_alone_are_evidence_enough_to_tell_most_of_them_again():
    actions = demo_minute.analysis().actions
    beliefs = [
        Belief(row["time"], row["end"], column_of(row), row["action"], row["confidence"])
        for row in actions.iter_rows(named=True)
    ]
    pairs = pair_actions(actions, again(evidence=evidence_of(beliefs, stages()[1])))
    assert pairs.select(IS_PAIRED.sum() / IS_TRUE.sum()).item() > 0.85
