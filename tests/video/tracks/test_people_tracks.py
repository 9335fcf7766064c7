"""From a detector's boxes to players, on real movement."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
import pytest
from seen_match import GRASS, WHITE, Play, real_play, seen, sightings_of

from playstate.core.game import Pitch
from playstate.video.camera import geometry
from playstate.video.tracks import rows as rows_module
from playstate.video.tracks.kits import learn_kits, outfield_colours
from playstate.video.tracks.linking import find_tracks
from playstate.video.tracks.people import place_people
from playstate.video.tracks.rows import BALL, KEEPER, period_rows
from playstate.video.tracks.sightings import Seen, Sightings
from playstate.video.tracks.teams import team_on_the_left


def rows_of(sightings):
    people = place_people(sightings)
    kits = learn_kits(outfield_colours(people))
    rows = period_rows(sightings, kits, team_on_the_left(people, kits), Pitch()).filter(
        pl.col("side") != BALL
    )
    red = int(kits.shirts[:, 1].argmin())
    return rows.with_columns(team=(pl.col("side") != red).cast(int))


def with_truth(rows, play):
    places = play.places[np.searchsorted(play.time, rows["time"])]
    apart = np.linalg.norm(places - rows["x", "y"].to_numpy()[:, None], axis=-1)
    return rows.with_columns(person=apart.argmin(axis=1), error=apart.min(axis=1))


@cache
def a_minute():
    play = real_play().between(30, 90)
    sightings, who = sightings_of(play)
    return play, who, with_truth(rows_of(sightings), play)


def with_more(sightings, boxes, kit):
    colours = np.array([[kit, kit, kit, GRASS]])
    people = Seen.joined(
        [sightings.people, *(seen(at, box[None], colours) for at, box in enumerate(boxes))]
    )
    return replace(sightings, people=people[np.argsort(people.frame, kind="stable")])


def test_players_are_placed_in_their_teams_and_the_referee_is_left_out():
    play, who, rows = a_minute()
    assert rows["error"].median() < 0.12
    assert (rows["team"] == play.teams[rows["person"]]).mean() > 0.99
    assert (rows["person"] == 22).mean() < 0.003 < (who == 22).mean()
    assert len(rows) > (who != 22).sum()  # missed frames are filled in


def test_a_track_stays_with_one_player():
    _, _, rows = a_minute()
    own = rows.group_by("side", "track").agg(pl.col("person").unique_counts().max())
    assert own["person"].sum() / len(rows) > 0.96
    assert len(own) < 60


def test_a_goalkeeper_joins_the_team_that_defends_that_end():
    play, _, rows = a_minute()
    keepers = rows.filter(track=KEEPER)
    assert len(keepers) > 100
    assert play.is_keeper[keepers["person"]].all()
    assert (keepers["team"] == play.teams[keepers["person"]]).all()


@pytest.mark.parametrize("teams", [(0, 0), (0, 1)])
def test_identity_holds_through_a_crossing_in_which_one_is_hidden(teams):
    time = np.arange(40) * 0.12
    run = np.column_stack([4 * (time - 2.4), np.zeros(40)])
    others = np.broadcast_to([(-8, 9), (8, 9), (-8, -9), (8, -9)], (40, 4, 2))
    places = np.concatenate([run[:, None], (-run + [0, 0.3])[:, None], others], axis=1)
    play = Play(time, places, np.zeros((40, 3)), np.array([*teams, 0, 1, 0, 1]), np.zeros(6, bool))
    sightings, who = sightings_of(play, missed=0)
    is_shown = (who != 1) | (abs(time[sightings.people.frame] - 2.4) > 0.35)
    people, who = place_people(replace(sightings, people=sightings.people[is_shown])), who[is_shown]
    tracks = find_tracks(people, learn_kits(outfield_colours(people)).evidence(people))
    assert len(set(zip(tracks, who, strict=True))) == len(set(tracks)) == 6


def test_a_substitute_in_the_kit_and_a_badge_on_the_screen_are_left_out():
    play = real_play().between(30, 45)
    play = replace(play, places=play.places.copy(), teams=np.append(play.teams[:-1], 0))
    play.places[:, -1] = play.ball[:, :2].mean(axis=0) * [1, 0] + [0, 36.5]
    cameras = play.cameras()
    cameras[:, geometry.PAN] += np.linspace(0, 0.15, len(cameras))
    sightings, who = sightings_of(play, cameras)
    badge = np.tile([1150.0, 620, 1172, 672], (len(cameras), 1))
    rows = with_truth(rows_of(with_more(sightings, badge, WHITE)), play)
    assert (who == 22).sum() > 50
    assert rows["error"].max() < 1.5
    assert rows["y"].max() < 35


def test_shade_does_not_split_a_team():
    play = real_play().between(30, 45)
    sightings, _ = sightings_of(play)
    colours = sightings.people.colours.copy()
    is_shaded = sightings.people.boxes[:, 3] > np.median(sightings.people.boxes[:, 3])
    colours[is_shaded] = colours[is_shaded] * [0.4, 0.42, 0.5]
    rows = with_truth(
        rows_of(replace(sightings, people=replace(sightings.people, colours=colours))), play
    )
    assert (rows["team"] == play.teams[rows["person"]]).mean() > 0.98
    assert len(rows) > 0.9 * len(colours)


def test_a_team_that_the_detector_takes_for_officials_is_still_a_team():
    play = real_play().between(30, 40)
    sightings, who = sightings_of(play)
    sightings.people.roles[play.teams[who] == 0] = 0.1, 0.05, 0.85
    rows = with_truth(rows_of(sightings), play)
    assert (rows["team"] == play.teams[rows["person"]]).mean() > 0.98
    assert len(rows) > 0.9 * len(who)


def test_a_long_period_is_linked_in_blocks_that_lose_no_frame(monkeypatch):
    monkeypatch.setattr(rows_module, "_BLOCK_S", 4)
    play = real_play().between(30, 40)
    rows = with_truth(rows_of(sightings_of(play, missed=0)[0]), play)
    assert rows["time"].n_unique() == len(play.time)
    spans = (
        rows.filter(pl.col("track") != KEEPER)
        .group_by("track")
        .agg(pl.col("time").max() - pl.col("time").min())
    )
    assert 3 < spans["time"].max() < 4


def test_a_frame_with_no_camera_has_no_rows():
    sightings, _ = sightings_of(real_play().between(30, 36))
    sightings.cameras[20:26] = np.nan
    times = rows_of(sightings)["time"].unique().sort().to_list()
    assert times == np.delete(sightings.time, slice(20, 26)).tolist()


def test_sightings_are_stored_cut_and_joined_without_loss():
    sightings, _ = sightings_of(real_play().between(30, 36))
    parts = [
        Sightings.from_bytes(sightings.between(*span).to_bytes())
        for span in ((0, 2), (2, 2), (2, 9))
    ]
    assert Sightings.joined(parts).to_bytes() == sightings.to_bytes()
