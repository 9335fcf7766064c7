import numpy as np
import polars as pl
import pytest
from read.reading_helpers import refused, saved, tracking

from playstate.core.match import Player
from playstate.read import read_match
from playstate.read.options import DEFAULTS
from playstate.read.tracking.roster import read_roster


def test_the_roster_gives_order_names_and_roles(tmp_path):
    text = "Team;Player;Name;Role\nHome;03;Ana;GK\nhome;1;Bea;winger\nhome;12;Unused;\naway;2;;\n"
    match = read_match(tracking(), roster=saved(tmp_path, "roster.csv", text))
    assert match.players[:2] == (
        Player("home", "3", "Ana", "goalkeeper"),
        Player("home", "1", "Bea", "winger"),
    )
    plain = read_match(tracking()).periods[0].positions
    np.testing.assert_array_equal(match.periods[0].positions, plain[:, [2, 0, 1, 4, 3, 5]])


def seen_from_to(on, off):
    """The first and last (period, time) of a player who is tracked around 120 s of each half."""
    table = tracking(periods=(1, 2)).with_columns(pl.col("time") + 118)
    roster = pl.DataFrame({"team": "home", "player": "1", "on": [on], "off": [off]})
    seen = [
        (period.number, time)
        for period in read_match(table, roster=roster).periods
        for time in period.time[~np.isnan(period.positions[:, 0, 0])]
    ]
    return seen[0], seen[-1]


@pytest.mark.parametrize(
    ("on", "off", "expected"),
    [
        (None, None, ((1, 118), (2, 121.8))),
        (2, 47, ((1, 120), (2, 119.8))),
        ("2'", "45+2", ((1, 120), (1, 121.8))),
        ("45", "90", ((2, 118), (2, 121.8))),
        ("1:59", "47:01", ((1, 119), (2, 120.8))),
        (119.0, 2821.0, ((1, 119), (2, 120.8))),
        ("1 119", "2 2:01", ((1, 119), (2, 120.8))),
        ("-", "HT", ((1, 118), (1, 121.8))),
    ],
)
def test_on_and_off_blank_the_rest(on, off, expected):
    assert seen_from_to(on, off) == expected


def test_refusals():
    with refused("on is 'later'"):
        seen_from_to("later", None)
    with refused("goes off before coming on"):
        seen_from_to(60, 30)
    with refused("none of the tracked players of 'away'.*Ajax"):
        read_match(tracking(), roster=pl.DataFrame({"team": ["home", "Ajax"], "player": "1"}))


def test_a_title_of_columns_names_is_no_header(tmp_path):
    text = "Squad by position and shirt number\nteam,player,role\nhome,2,GK\n"
    (tmp_path / "a.csv").write_text(text)
    assert read_match(tracking(), roster=tmp_path / "a.csv").players[0].role == "goalkeeper"


def test_rows_that_fit_nobody_are_not_passed_over():
    rows = {"team": ["home", "away", "home"], "player": ["1", "1", "44"], "on": [None, None, "60"]}
    notes = read_match(tracking(), roster=pl.DataFrame(rows)).quality["notes"]
    assert notes == ["The roster has times for players who are not tracked: 44 of home."]
    with refused("3 teams: 'away', 'hoem', 'home'"):
        read_match(tracking(), roster=pl.DataFrame(rows | {"team": ["home", "away", "hoem"]}))


def test_a_roster_whose_players_are_names_beside_their_numbers(tmp_path):
    roster = saved(tmp_path, "a.csv", "Team,Shirt,Player\nhome,2,Ana Li\naway,1,Bea\n")
    assert read_match(tracking(), roster=roster).players[0] == Player("home", "2", "Ana Li")


def test_an_unused_substitutes_shirt_is_not_taken_for_an_id():
    roster = pl.DataFrame({"team": "home", "player": [1, 23], "shirt": [9, 2], "off": [None, 0]})
    assert len(read_match(tracking(), roster=roster).players) == 6


def test_two_teams_roster_must_name_them():
    with refused("no column 'team'"):
        read_match(tracking(), roster=pl.DataFrame({"player": [1]}))


@pytest.mark.parametrize("off", ["45:02", "45:02:00", "00:45:02"])
def test_a_clock_as_a_spreadsheet_saves_it(off):
    roster = pl.DataFrame({"team": "home", "player": [1], "on": "start", "off": off})
    second = read_match(tracking(periods=(1, 2)), roster=roster).periods[1]
    np.testing.assert_array_equal(np.isfinite(second.positions[:, 0, 0]), second.time < 2)


@pytest.mark.parametrize(("on", "has_times"), [("start", True), (None, False)])
def test_only_a_written_start_overrules_the_guess_at_the_bench(on, has_times):
    player = Player("home", "1")
    roster = pl.DataFrame({"player": ["1"], "on": [on], "off": ["FT"]})
    assert read_roster(roster, [player], DEFAULTS).has_times(player) == has_times
