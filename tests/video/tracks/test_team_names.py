import numpy as np
import pytest

from playstate import Refusal
from playstate.video.tracks.names import parse_teams, team_names

GRASS = np.array([95, 135, 60.0])
RED, WHITE = (165, 80, 62), (190, 200, 195)


def named(shirts, teams=None, left_team=0, light=1.0):
    return team_names(light * np.array(shirts, float), light * GRASS, parse_teams(teams), left_team)


@pytest.mark.parametrize("light", [1, 0.65])
def test_teams_are_called_by_their_colours(light):
    assert named([RED, WHITE], light=light) == ["red", "white"]
    assert named([(65, 95, 165), (200, 190, 60)], light=light) == ["blue", "yellow"]


def test_two_kits_of_one_colour_still_get_two_names():
    assert named([(170, 50, 55), (200, 55, 58)]) == ["maroon", "red"]


@pytest.mark.parametrize(
    "teams",
    [
        "red=Rovers,white=City",
        " White = City, RED=Rovers",
        "maroon=Rovers,City",
        {"gray": "City", "maroon": "Rovers"},
    ],
)
@pytest.mark.parametrize("left_team", [0, 1])
def test_a_given_colour_need_only_be_the_nearer(teams, left_team):
    assert named([RED, WHITE], teams, left_team) == ["Rovers", "City"]


def test_one_team_may_be_named_alone():
    assert named([RED, WHITE], "white=City") == ["red", "City"]


@pytest.mark.parametrize("teams", ["blue=A,white=B", "red=A,yellow=B", "black=A"])
def test_a_colour_that_nobody_wears_is_refused(teams):
    with pytest.raises(Refusal, match="the shirts look red and white"):
        named([RED, WHITE], teams)


def test_plain_names_start_with_the_team_on_the_left():
    assert named([RED, WHITE], "A,B", left_team=0) == ["A", "B"]
    assert named([RED, WHITE], ["A", "B"], left_team=1) == ["B", "A"]


@pytest.mark.parametrize(
    "teams", ["Rovers", "A,a", "A,B,C", "ball,B", "A,", "red=A,red=B", "teal=A,B"]
)
def test_unusable_names_are_refused(teams):
    with pytest.raises(Refusal, match="--teams"):
        parse_teams(teams)
