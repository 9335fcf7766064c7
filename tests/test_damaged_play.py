"""Real play, damaged as trackers damage it, gives the running and the time in play of the clean."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from damage import (
    about_each_second,
    dropouts,
    each_second,
    five_decimals,
    held,
    jitter,
    real,
    repeated_frames,
    slow_updates,
    twice_a_second,
    whole_metres,
)

import playstate
from playstate.demo import EXCERPT

MOST_OFF = {"distance_m": 0.02, "high_speed_m": 0.08, "sprinting_m": 0.08, "effective_s": 0.01}
SINGLE = [
    jitter,
    whole_metres,
    five_decimals,
    repeated_frames,
    slow_updates,
    each_second,
    about_each_second,
    held,
    dropouts,
]
MIXED = [
    (jitter, slow_updates),
    (jitter, twice_a_second),
    (jitter, repeated_frames, dropouts),
    (jitter, whole_metres, held),
    (five_decimals, slow_updates, held),
    (whole_metres, repeated_frames, dropouts),
]


def figures(tracks):
    found = playstate.analyze(tracks.table())
    assert not found.players["distance_m"].has_nulls()
    totals = found.players.sum().row(0, named=True) | found.summary["total"]
    return np.array([totals[name] for name in MOST_OFF])


@cache
def clean(path):
    return figures(real(path))


def errors(path: Path, damages, seed):
    tracks, random = real(path), np.random.default_rng(seed)
    for damage in damages:
        tracks = damage(tracks, random)
    off = figures(tracks) / clean(path) - 1
    print(*(f"{name} {share:+.1%}" for name, share in zip(MOST_OFF, off, strict=True)))
    return off


def named(damages):
    return "+".join(damage.__name__ for damage in damages)


@pytest.mark.parametrize("damages", [(damage,) for damage in SINGLE], ids=named)
@pytest.mark.parametrize("seed", [10, 11])
def test_four_minutes_with_one_kind_of_damage(damages, seed):
    assert (np.abs(errors(EXCERPT, damages, seed)) <= list(MOST_OFF.values())).all()


@pytest.mark.parametrize("damages", MIXED, ids=named)
def test_four_minutes_with_a_mixture(damages):
    """They hold few sprints, and which of those a gap hides is luck. So those are averaged."""
    off = np.array([errors(EXCERPT, damages, seed) for seed in (10, 11, 12)])
    off[:, 1:3] = off[:, 1:3].mean(axis=0)
    assert (np.abs(off) <= list(MOST_OFF.values())).all()


@pytest.mark.parametrize("damages", [(damage,) for damage in SINGLE] + MIXED, ids=named)
def test_twenty_minutes(shared_data, damages):
    path = shared_data / "bundesliga" / "tracking.parquet"
    assert (np.abs(errors(path, damages, 10)) <= list(MOST_OFF.values())).all()
