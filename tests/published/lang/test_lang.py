import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from playstate.core.errors import Refusal
from playstate.core.match import Match, Period, Player
from playstate.models.file import Card, Model
from playstate.motion import find_motion
from playstate.published.lang.classifiers import Trees, load_classifier, to_parts
from playstate.published.lang.features import (
    NO_SLOT,
    SHAPE,
    SHIFTS_S,
    Features,
    assign_slots,
    swap_teams,
)
from playstate.published.lang.status import lang_status, median_stopped

NOW = SHIFTS_S.index(0)


def standing(home=11, away=11, seconds=30, periods=1):
    """Player k stands at (k, 10), and at (-k, -10) after half-time."""
    players = [Player("home", str(n)) for n in range(home)]
    players += [Player("away", str(n)) for n in range(away)]
    spots = np.c_[np.arange(len(players)), np.full(len(players), 10)].astype(np.float32)
    time = np.arange(seconds * 5) / 5
    halves = [
        Period(half + 1, time, np.tile(spots * (-1) ** half, (len(time), 1, 1)))
        for half in range(periods)
    ]
    return Match("standing", ("home", "away"), tuple(players), tuple(halves))


def features(match, period=0):
    motions = find_motion(match, 25)
    return Features(motions[period], assign_slots(match, motions))


def stump(**changes):
    """In play when the first home player runs at over 1 m/s."""
    arrays = {
        "roots": np.array([0]),
        "feature": np.array([np.ravel_multi_index((NOW, 0, 0, 2), SHAPE), 0, 0]),
        "threshold": np.array([1.0, 0, 0]),
        "children": np.array([[1, 2], [1, 1], [2, 2]]),
        "value": np.array([0, 0.1, 0.8]),
    }
    card = Card("status", "lang-dt", settings={"median_frames": 101})
    return Model(card, to_parts(Trees(**arrays | changes)), "stump")


def test_features_hold_each_moment_and_zeros_for_the_absent():
    match = standing(home=10)
    period = match.periods[0]
    period.positions[:, 0, 0] = 2 * period.time - 30
    row = features(match).at(np.array([25 * 25]))
    assert row.shape == (1, 1320)
    moments = row.reshape(SHAPE)
    for shift, moment in zip(SHIFTS_S, moments, strict=True):
        expected = [2 * (25 + shift) - 30, 10, 2, 0] if -25 < shift < 5 else [0, 0, 0, 0]
        assert moment[0, 0] == pytest.approx(expected, abs=0.01)
    assert not moments[:, 0, 10].any()
    assert moments[NOW, 1, :, 0] == pytest.approx(range(10, 21))
    assert swap_teams(row).reshape(SHAPE)[NOW, 0, :, 0] == pytest.approx(range(10, 21))


def test_the_second_half_is_turned_round():
    match, frame = standing(periods=2), np.array([300])
    assert features(match, 1).at(frame) == pytest.approx(features(match).at(frame), abs=1e-3)


def test_substitutes_take_the_slots_of_those_they_replace():
    match = standing(home=15, away=2, seconds=400, periods=2)
    first, second = (period.positions for period in match.periods)
    first[:, [0, 12, 13, 14]] = second[:, 14] = np.nan
    first[200:, 11] = second[:, 11] = np.nan  # sent off, and near to the substitutes' places
    second[:, 5] = np.nan  # replaced at half-time by 0, who is first on the sheet
    second[1000:, [2, 9]] = second[:1000, [12, 13]] = np.nan
    second[1000:, 12], second[1000:, 13] = (-8, -10), (-3, -10)
    slots = assign_slots(match, find_motion(match))
    assert slots.tolist() == [4, *range(11), 8, 1, NO_SLOT, 11, 12]


def test_the_filter_is_a_median():
    probability = np.random.default_rng(0).random(200)
    medians = np.median(np.lib.stride_tricks.sliding_window_view(probability, 11), axis=1)
    stopped = median_stopped(probability, np.ones(200, bool), 11)
    assert stopped[5:-5].tolist() == (medians <= 0.5).tolist()


def test_status_is_filtered_and_probability_is_not():
    match = standing(seconds=40)
    time, positions = match.periods[0].time, match.periods[0].positions
    is_still = (abs(time - 5) < 0.7) | ((time > 15) & (time <= 25))
    positions[:, 0, 0] = np.cumsum(np.where(is_still, 0, 0.4)) - 30
    positions[time > 35] = np.nan
    (status,) = lang_status(match, find_motion(match), stump())
    (stoppage,) = status.stoppages
    assert (stoppage.start, stoppage.end) == pytest.approx((15, 25), abs=0.1)
    assert status.probability[[10, 25]].tolist() == [0.8, 0.1]
    assert status.known.tolist() == (time <= 35).tolist() == (status.probability > 0).tolist()


def test_one_team_is_refused():
    match = replace(standing(away=0), teams=("home",))
    with pytest.raises(Refusal, match="one team"):
        lang_status(match, find_motion(match), stump())


def pickled():
    content = io.BytesIO()
    np.save(content, np.array([{}], object))
    return replace(stump(), parts=stump().parts | {"value.npy": content.getvalue()})


@pytest.mark.parametrize(
    "model",
    [
        pickled(),
        replace(stump(), parts={}),
        stump(children=np.array([[1, 2], [0, 0], [2, 2]])),
        stump(feature=np.array([1320, 0, 0])),
        stump(value=np.array([0, np.nan, 1])),
    ],
)
def test_a_damaged_model_is_refused(model):
    with pytest.raises(Refusal, match="not a whole lang-dt model"):
        load_classifier(model)


def test_inference_needs_no_training_library():
    code = "import sys, playstate.published.lang.status;"
    code += "print({'sklearn', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
