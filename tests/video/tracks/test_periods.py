from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from seen_match import Play, real_play, sightings_of

from playstate.core.game import Pitch
from playstate.read import read_match
from playstate.video.camera.geometry import aimed_camera
from playstate.video.tracks.kits import learn_kits, outfield_colours
from playstate.video.tracks.people import place_people
from playstate.video.tracks.periods import find_periods
from playstate.video.tracks.sightings import Sightings

HALF_S = 240


@cache
def part(kind):
    """At one frame a second."""
    play = real_play().between(0, HALF_S, step=25)
    places, ball = play.places.copy(), play.ball.copy()
    if kind == "second half":
        places, ball = -places, ball * [-1, -1, 1]
    elif kind == "warm-up":
        places[..., 0], ball = (
            np.where(play.teams == 0, -1, 1) * (6 + abs(places[..., 0]) / 3),
            0 * ball,
        )
    elif kind == "empty":
        places, ball = places + 500, 0 * ball
    sightings, _ = sightings_of(replace(play, places=places, ball=ball))
    if kind == "studio":
        sightings.cameras[:] = np.nan
    return sightings


def periods_of(*parts):
    pieces, start = [], 0
    for kind, seconds in parts:
        piece = part(kind).between(0, seconds)
        pieces.append(replace(piece, time=piece.time + start))
        start += seconds
    sightings = Sightings.joined(pieces)
    kits = learn_kits(outfield_colours(place_people(sightings)))
    return np.array(find_periods(sightings, kits, start))


FIRST, SECOND = ("first half", HALF_S), ("second half", HALF_S)


@pytest.mark.parametrize("pause", ["empty", "studio", "warm-up"])
def test_the_warm_up_half_time_and_the_walk_off_are_cut_away(pause):
    found = periods_of(("warm-up", 100), ("empty", 60), FIRST, (pause, 200), SECOND, ("empty", 90))
    assert found == pytest.approx(np.array([[160, 400], [600, 840]]), abs=6)


def test_a_half_time_that_was_cut_out_is_found_by_the_change_of_ends():
    assert periods_of(FIRST, SECOND) == pytest.approx(np.array([[0, 240], [240, 480]]), abs=6)


def test_a_long_stop_within_a_half_is_no_half_time():
    assert periods_of(FIRST, ("empty", 200), FIRST).tolist() == [[0, 680]]


def test_a_recording_of_play_alone_keeps_its_own_clock():
    assert periods_of(("studio", 10), FIRST).tolist() == [[0, 250]]
    assert periods_of(("warm-up", 20)).tolist() == [[0, 20]]


def test_the_halves_of_a_real_broadcast_are_found_among_its_close_ups(shared_data):
    match = read_match(shared_data / "broadcast" / "skillcorner_structured_data.json.gz")
    teams = np.array([match.teams.index(each.team) for each in match.players])
    is_keeper = np.array([each.role == "goalkeeper" for each in match.players])
    camera = aimed_camera(np.array([0, -90, 40.0]), np.zeros(2), 0.62, Pitch())
    halves, whistles = [], []
    for period, start in zip(match.periods, (300, 4000), strict=True):
        is_first = np.diff(period.time // 1, prepend=-1) > 0
        time, places = start + period.time[is_first], period.positions[is_first].astype(float)
        play = Play(time, places, np.zeros((len(time), 3)), teams, is_keeper)
        halves.append(sightings_of(play, np.tile(camera, (len(time), 1)))[0])
        whistles.append(time[[0, -1]])
    sightings = Sightings.joined(halves)
    kits = learn_kits(outfield_colours(place_people(sightings)))
    assert np.array(find_periods(sightings, kits, 7200)) == pytest.approx(np.array(whistles), abs=5)
