from dataclasses import replace

import numpy as np
import pytest
from seen_match import SIZE, real_play, seen, sightings_of

from playstate.video.camera import geometry
from playstate.video.tracks.ball_flight import ball_places
from playstate.video.tracks.ball_path import ball_candidates, best_path
from playstate.video.tracks.people import place_people
from playstate.video.tracks.sightings import Seen


def ball_of(sightings):
    """Frames, and the ball's place in each."""
    candidates = ball_candidates(sightings, place_people(sightings))
    runs = best_path(candidates)
    places = np.concatenate([np.zeros((0, 3)), *(ball_places(candidates, run) for run in runs)])
    frames = sightings.balls.frame[candidates.rows[np.concatenate([np.zeros(0, int), *runs])]]
    return frames[np.isfinite(places[:, 0])], places[np.isfinite(places[:, 0])]


def with_decoys(sightings, places, score):
    """`places` are (frames, 2) on the ground; NaN where there is none."""
    points = geometry.project(sightings.cameras, places[:, None])[:, 0]
    centres = geometry.to_pixels(points, SIZE)
    decoys = [
        seen(at, np.r_[centres[at] - 4, centres[at] + 4][None], score=score)
        for at in np.flatnonzero(geometry.is_in_picture(points, SIZE))
    ]
    balls = Seen.joined([sightings.balls, *decoys])
    return replace(sightings, balls=balls[np.argsort(balls.frame, kind="stable")])


def test_a_lofted_ball_is_placed_by_its_flight_and_not_where_the_sight_meets_the_grass():
    play = real_play().between(0, 5)
    flying = (play.time - 1).clip(0, 2.4)
    height = 0.11 + 9.81 / 2 * flying * (2.4 - flying)
    ball = np.column_stack([-20 + 2 * play.time + 12 * flying, -8 + 5 * flying, height])
    sightings, _ = sightings_of(replace(play, ball=ball))
    frames, places = ball_of(sightings)
    top = height[frames].argmax()
    on_grass = geometry.on_ground(
        sightings.cameras[frames[top]],
        geometry.project(sightings.cameras[frames[top]], ball[frames[[top]]]),
    )
    assert np.linalg.norm(on_grass - ball[frames[top], :2]) > 30
    assert len(frames) > 30
    assert places == pytest.approx(ball[frames], abs=1.3)


def test_a_real_ball_is_followed_past_boots_a_spot_and_a_spare_ball():
    play = real_play().between(20, 70)
    sightings, _ = sightings_of(play)
    rng, frames = np.random.default_rng(0), np.arange(len(play.time))
    boots = play.places[frames, rng.integers(22, size=len(frames))]
    sightings = with_decoys(sightings, boots, 0.55)
    for place in ((0, 0), (-41.5, 0), (41.5, 0), (10, 36)):
        sightings = with_decoys(sightings, np.tile(np.array(place, float), (len(frames), 1)), 0.8)
    found, places = ball_of(sightings)
    errors = np.linalg.norm(places - play.ball[found], axis=1)
    assert len(found) > 0.8 * len(frames)
    assert (errors < 2).mean() > 0.96
    assert np.median(errors) < 0.3


def test_with_the_ball_out_of_sight_a_spare_one_does_not_take_its_place():
    play = real_play().between(20, 30)
    sightings, _ = sightings_of(play)
    spare = np.tile(play.ball[:, :2].mean(axis=0) * [1, 0] + [0, 36], (len(play.time), 1))
    sightings = with_decoys(replace(sightings, balls=sightings.balls[:0]), spare, 0.8)
    assert len(sightings.balls) > 50
    assert len(ball_of(sightings)[0]) == 0
