import demo_minute
import polars as pl
import pytest
from read.reading_helpers import saved, tracking

import playstate
from playstate.core.thresholds import applied_to
from playstate.folder.read import read_results
from playstate.folder.recount import recount_stored
from playstate.read import read_match
from playstate.read.options import DEFAULTS
from playstate.read.thresholds import read_rules, settle


@pytest.mark.parametrize(
    "text",
    [
        "threshold,value\nsprint,27\nacceleration,2.5\nsprint_s,0.5\n",
        "Limits\n\nName;Value;Unit\nSprinting;7,5;m/s\nAccel;2,5;m/s²\nSprint duration;0,5;s\n",
        "Sprint (m/s),Acceleration (m/s2),Sprint (s)\n7.5,2.5,0.5\n",
        "sprint_m_s,acceleration_m_s2,sprint_s,Remarks\n7.5,2.5E+00,0.5,new\n",
        "setting\tvalue\tnote\nSprints\t>27 km/h\tnew\nacc threshold\t+2.5\t\nsprint\t0.5 s\t\n",
    ],
)
def test_a_file_as_people_write_it(tmp_path, text):
    expected = {"sprint_kmh": "27", "acceleration_m_s2": "2.5", "sprint_s": "0.5"}
    assert read_rules(saved(tmp_path, "thresholds.csv", text), DEFAULTS) == [expected]


@pytest.mark.parametrize("given", [{"sprint": "80%"}, {"sprint": 0.8}, {"Sprint (%)": 80}])
def test_a_share_of_the_top_speed(given):
    assert read_rules(given, DEFAULTS) == [{"sprint_kmh": "80%"}]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"sprnt": 25}, "'sprnt' is not a threshold"),
        ({"sprint": "fast"}, "sprint is 'fast'"),
        ({"sprint": 80}, "not between 12 and 40 km/h"),
        ({"sprint": "25-30"}, "sprint is '25-30'"),
        ({"acceleration": "50%"}, "not between"),
        ({"sprint": 25, "sprinting": 26}, "set twice"),
        ({"sprint": 19}, "sprint begins at 19 km/h and high_speed at 19.8"),
        ({"player": "1", "sprint": 26}, "both teams have a player 1"),
        ({"sprint": ""}, "it sets no threshold"),
    ],
)
def test_what_is_unclear_is_refused(given, cause):
    with pytest.raises(playstate.Refusal, match=cause):
        settle(read_match(tracking()), read_rules(given, DEFAULTS))


def test_the_roster_overrules_the_player_the_position_and_the_club(tmp_path):
    roster = "team,player,name,position,Max Speed,Sprint,Sprints\nhome,1,Ana,Left Back,9 m/s,,31\n"
    roster += "home,2,Bea,RB,30,24\nhome,3,Cy,right back,0,\naway,1,Di,GK,,\n"
    text = "position,player,sprint,high_speed\n,Cy,,17\nback,,,18\n,,80%,20\n"
    match = read_match(tracking(), roster=saved(tmp_path, "roster.csv", roster))
    summary = {"thresholds": settle(match, read_rules(saved(tmp_path, "t.csv", text), DEFAULTS))}
    assert [applied_to(summary, p.team, p.id).label for p in match.players[:4]] == [
        "high_speed 18 km/h; sprint 80% (25.92 km/h)",
        "high_speed 18 km/h; sprint 24 km/h",
        "high_speed 17 km/h",
        "high_speed 20 km/h",
    ]
    assert "do not apply to Cy, Di" in summary["thresholds"]["notes"][0]


def test_rows_for_nobody_and_shares_that_cannot_apply_are_named(tmp_path):
    roster = "team,player,name,position,max_speed\nhome,1,Ana,Centre Back,\nhome,2,Bea,GK,20\n"
    match = read_match(tracking(), roster=saved(tmp_path, "roster.csv", roster))
    text = "position,player,sprint\nCBs,,26\nWingers,,27\n,Anna,28\n,Bea,80%\n"
    settled = settle(match, read_rules(saved(tmp_path, "t.csv", text), DEFAULTS))
    assert settled["players"] == {"home": {"1": {"sprint_kmh": 26}, "2": {"max_speed_kmh": 20}}}
    assert "for Bea, sprint begins at 16 km/h" in settled["notes"][0]
    assert settled["notes"][1] == (
        "The thresholds for Wingers, Anna apply to nobody in this match. "
        "Its positions are Centre Back, goalkeeper."
    )


def test_a_folder_keeps_its_thresholds_for_a_recount_and_another_analysis(tmp_path):
    roster = pl.DataFrame({"team": "home", "player": "7", "max_speed": 30, "position": "Winger"})
    given = {"high_speed": 15, "sprint": "60%", "acceleration": 2}
    home = demo_minute.tracking().filter(team="home")
    found, plain = playstate.analyze(home, roster=roster, thresholds=given), playstate.analyze(home)
    seven = found.players.row(by_predicate=pl.col("player") == "7", named=True)
    assert seven["thresholds"] == "high_speed 15 km/h; sprint 60% (18 km/h); acceleration 2 m/s²"
    assert seven["top_speed_share"] == pytest.approx(seven["top_speed_kmh"] / 30, abs=0.001)
    assert seven["position"] == "Winger"
    for name in ("high_intensity_m", "high_speed_count", "acceleration_count"):
        assert found.players[name].sum() > plain.players[name].sum()
    found.write(tmp_path / "match")
    stored = read_results(tmp_path / "match")
    for again in (
        stored,
        recount_stored(tmp_path / "match", stored),
        playstate.analyze(tmp_path / "match"),
    ):
        for name in ("players", "efforts", "peaks", "splits"):
            assert getattr(again, name).equals(getattr(found, name))
    report = (tmp_path / "match" / "report.html").read_text("utf-8")
    assert "high-speed runs 15 km/h" in report and "18 km/h (60% of top speed)" in report
