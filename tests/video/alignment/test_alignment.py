"""Finding real play in what a camera saw of it, and what that adds to the tracking."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d
from seen_match import SIZE, boxes_at, real_play, sightings_of

from playstate.core.match import Period
from playstate.core.recording import Recording
from playstate.demo import EXCERPT
from playstate.motion import find_motion
from playstate.read import read_match
from playstate.video.alignment.additions import with_additions
from playstate.video.alignment.clock import exact_alignment
from playstate.video.alignment.search import FLIPS, Alignment, guess_alignment
from playstate.video.alignment.shown import Shown
from playstate.video.alignment.snapshots import snapshots_in
from playstate.video.camera import geometry
from playstate.video.evidence.beside import sightings_by_period
from playstate.video.evidence.framing import FEET, PLAYER_PIXELS
from playstate.video.file import Video
from playstate.video.tracks.sightings import Sightings

START_S, END_S = 30, 110
VIDEO = Video(Path("match.mp4"), SIZE, END_S - START_S, 25, 0)


@cache
def tracking():
    match = read_match(EXCERPT)
    (period,) = match.periods
    return replace(match, periods=(Period(1, period.time - period.time[0], period.positions),))


def changed(change, columns=slice(None)):
    match = tracking()
    players = match.players[columns]
    positions = change(match.periods[0].positions[:, columns]).astype(np.float32)
    teams = tuple(dict.fromkeys(each.team for each in players))
    periods = (replace(match.periods[0], positions=positions),)
    return replace(match, teams=teams, players=players, periods=periods)


def vests():
    """The home team, each with an error of its own that wanders by 1.5 m."""
    wander = np.random.default_rng(0).normal(size=tracking().periods[0].positions[:, :11].shape)
    wander = gaussian_filter1d(wander, 250, axis=0, mode="wrap")
    return changed(lambda places: places + wander / wander.std() * 1.5 / 2**0.5, slice(11))


@cache
def filmed(end=END_S, step=6):
    """People four times a second, and the ball in every frame."""
    sightings = sightings_of(real_play().between(START_S, end, step))[0]
    return replace(sightings, people=sightings.people[sightings.people.frame * step % 6 == 0])


def aligned(match, sightings):
    snapshots, motions = snapshots_in(sightings, match.pitch), find_motion(match)
    return exact_alignment(
        guess_alignment(VIDEO.path, snapshots, motions[0]), snapshots, motions[0]
    )


def shown(match, sightings):
    alignment = Alignment(Recording(VIDEO.path, 1, -START_S), FLIPS[0])
    snapshots = snapshots_in(sightings, match.pitch)
    return Shown.of(alignment, VIDEO, sightings, snapshots, find_motion(match)[0])


@pytest.mark.parametrize("flip", FLIPS.tolist())
def test_the_offset_is_found_whichever_way_the_pitch_lies(flip):
    found = aligned(changed(lambda places: places * flip), filmed())
    assert found.flip.tolist() == flip
    assert found.recording.offset_s == pytest.approx(-START_S, abs=0.02)
    assert found.recording.rate == 1


@pytest.mark.parametrize("rate", [1.004, 24 / 25])
def test_a_clock_that_drifts_is_followed(rate):
    found = aligned(tracking(), replace(filmed(), time=filmed().time * rate + 600)).recording
    at_the_ends = found.video_time(np.array([START_S, END_S]))
    np.testing.assert_allclose(at_the_ends, [600, 600 + rate * (END_S - START_S)], atol=0.03)


def test_one_teams_vests_are_enough():
    assert aligned(vests(), filmed()).recording.offset_s == pytest.approx(-START_S, abs=0.04)


@pytest.mark.parametrize("match", [tracking, vests])
def test_other_play_by_the_same_teams_is_not_taken_for_it(match):
    (period,) = match().periods
    later = replace(match(), periods=(period.select(period.time > END_S + 5),))
    assert aligned(later, filmed()) is None


def test_a_replay_is_left_out():
    live = filmed()
    replay = live.between(20, 30)
    parts = [live.between(0, 40), replace(replay, time=replay.time + 20), live.between(50, 80)]
    sightings = Sightings.joined(parts)
    assert aligned(tracking(), sightings).recording.offset_s == pytest.approx(-START_S, abs=0.02)
    covers = shown(tracking(), sightings).covers(START_S + np.array([37.0, 42, 45, 48, 53]))
    assert covers.tolist() == [True, False, False, False, True]


def test_vests_gain_boxes_on_their_own_players_and_the_opponents_and_the_ball():
    match, play = vests(), real_play().between(START_S, 55, 1)
    (whole,) = match.periods
    match = replace(match, periods=(whole.select((whole.time > 24.99) & (whole.time < 55)),))
    joined, _ = with_additions(match, [shown(match, filmed(55, 1))])
    (period,), frames = joined.periods, slice(25 * 5, 25 * 30)
    np.testing.assert_array_equal(period.positions[:, :11], match.periods[0].positions)
    assert joined.teams == ("home", "away")
    assert not any(each.identified for each in joined.players[11:])

    true = np.array([boxes_at(*each) for each in zip(play.cameras(), play.places, strict=True)])
    feet = period.boxes[frames, :11, :2] + period.boxes[frames, :11, 2:] * [0.5, 1]
    misses = feet - np.stack([true[:, :11, ::2].mean(axis=-1), true[:, :11, 3]], axis=-1)
    heights = true[:, :11, 3] - true[:, :11, 1]
    assert np.nanquantile(np.linalg.norm(misses, axis=-1) / heights, 0.95) < 0.15

    rivals, is_in_view = (
        play.places[:, 11:22],
        ((true > 0) & (true < np.tile(SIZE, 2))).all(axis=-1),
    )
    apart = np.linalg.norm(rivals[:, :, None] - period.positions[frames, None, 11:], axis=-1)
    assert np.mean(np.fmin.reduce(apart, axis=2)[is_in_view[:, 11:22]] < 1) > 0.9
    assert np.nanquantile(np.fmin.reduce(apart, axis=1), 0.97) < 1  # and nobody else
    ball = np.linalg.norm(period.ball[frames, :2] - play.ball[:, :2], axis=-1)
    assert np.mean(ball < 1) > 0.8
    assert np.isnan(period.ball[: 25 * 4]).all()


def test_opponents_who_are_seen_for_little_of_a_period_are_not_added():
    joined, _ = with_additions(vests(), [shown(vests(), filmed(45, 1))])
    assert (joined.teams, joined.quality["added_by_video"]) == (("home",), ["ball"])


def test_the_tracks_correct_a_camera_that_is_a_little_out():
    sightings = filmed(45, 1)
    cameras = sightings.cameras.copy()
    cameras[:, geometry.X] += 0.8
    joined, _ = with_additions(tracking(), [shown(tracking(), replace(sightings, cameras=cameras))])
    misses = joined.periods[0].ball[25 * START_S : 25 * 45] - real_play().between(30, 45, 1).ball
    assert abs(np.nanmedian(misses[:, 0])) < 0.1


def test_a_ball_at_a_players_feet_is_seen_there_though_the_vest_is_out():
    match, play = vests(), real_play()
    _, seen = with_additions(match, [shown(match, filmed(55, 1))])
    sightings = sightings_by_period(seen)[1]
    gaps = np.linalg.norm(play.places[::5, :11] - play.ball[::5, None, :2], axis=-1)
    is_at_feet = (gaps < 0.5) & (play.ball[::5, 2:] < 0.3)
    is_at_feet &= sightings.ball_in_crop[: len(gaps), :11, 2, 2] == 1
    pixels = sightings.ball_in_crop[: len(gaps), :11, 2, :2][is_at_feet]
    assert len(pixels) > 5
    assert np.median(np.linalg.norm(pixels - FEET, axis=1)) < 0.25 * PLAYER_PIXELS
    assert sightings.looked[: len(gaps), :11][is_at_feet].all()
