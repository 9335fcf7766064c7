import numpy as np
import pytest

from playstate.motion import find_motion
from playstate.train.movement.windows import Losses, draw_window
from playstate.train.simulate import simulate_match
from playstate.train.status.mistracking import with_gaps, without_takers


@pytest.fixture(scope="module")
def window():
    (motion,) = find_motion(simulate_match(2, seed=1).match)
    return draw_window(motion, 60, 128, 2, Losses(0, 0, 0), np.random.default_rng(0))


def assert_only_the_seen_have_a_place(changed, window):
    assert np.array_equal(changed.inputs["seen"][0], changed.seen)
    place = changed.inputs["position"][0]
    assert not place[~changed.seen].any()
    assert np.array_equal(place[changed.seen], window.inputs["position"][0][changed.seen])


def test_gaps_are_brief_and_leave_most_players_in_view(window):
    changed = with_gaps(window, np.random.default_rng(1))
    assert_only_the_seen_have_a_place(changed, window)
    is_lost = window.seen & ~changed.seen
    assert is_lost.any(axis=0).sum() > 11
    assert is_lost.mean(axis=0).max() < 0.45


def test_a_lost_taker_is_never_seen(window):
    changed = without_takers(window, np.array([3]))
    assert_only_the_seen_have_a_place(changed, window)
    assert window.columns[(window.seen != changed.seen).any(axis=0)].tolist() == [3]
    assert not changed.seen[:, window.columns == 3].any()
