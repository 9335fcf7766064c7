"""Providers' and vendors' files in other shapes than their samples."""

import csv
import json

import numpy as np
import polars as pl
import pytest
from read.reading_helpers import KLOPPY_FILES as FILES
from read.reading_helpers import assert_same, refused, saved, tracking
from read.vest_files import as_fixes, corners, stamp

from playstate.cli import main
from playstate.core.game import Pitch
from playstate.read import read_match

PLAY = tracking(seconds=8, rate=25)
FRAMES = [frame.rows(named=True) for frame in PLAY.partition_by("time")]
EXPECTED = read_match(PLAY).periods[0]


def assert_is_the_play(match):
    np.testing.assert_allclose(match.periods[0].positions, EXPECTED.positions, atol=0.011)
    np.testing.assert_allclose(match.periods[0].ball[:, :2], EXPECTED.ball[:, :2], atol=0.011)


def epts(folder, provider, rate, unit, place, periods=""):
    people = [(row["team"], row["player"]) for row in FRAMES[0][:-1]]

    def each(pattern):
        return "".join(
            pattern.format(team=team, shirt=shirt, id=team + shirt) for team, shirt in people
        )

    refs = '<PlayerChannelRef playerChannelId="{id}x"/><PlayerChannelRef playerChannelId="{id}y"/>'
    ball = "".join(f'<BallChannelRef channelId="{name}"/>' for name in ("x", "y", "alive"))
    players = each('<Player id="{id}" teamId="{team}"><ShirtNumber>{shirt}</ShirtNumber></Player>')
    channels = "".join(
        each(f'<PlayerChannel channelId="{axis}" id="{{id}}{axis}" playerId="{{id}}"/>')
        for axis in "xy"
    )
    registers = each(f'<SplitRegister separator=",">{refs}</SplitRegister>')
    meta = f"""<main><Metadata><GlobalConfig><ProviderName>{provider}</ProviderName>
        <FrameRate>{rate}</FrameRate></GlobalConfig><Sessions>{periods}</Sessions>
        <FieldSize><Length>105.0</Length><Width>68.0</Width></FieldSize>
        <Teams><Team id="home"/><Team id="away"/></Teams><Players>{players}</Players>
        <Channel id="x"><Unit>{unit}</Unit></Channel>{channels}</Metadata>
        <DataFormatSpecification separator=":"><StringRegister name="frameCount"/>
        <SplitRegister separator=";">{registers}</SplitRegister>
        <SplitRegister separator=",">{ball}</SplitRegister></DataFormatSpecification></main>"""
    lines = []
    for number, frame in enumerate(FRAMES, 1):
        *players, ball = ("{:.5f},{:.5f}".format(*place(row["x"], row["y"])) for row in frame)
        lines.append(f"{number}:{';'.join(players)};:{ball},{int(number > 100)}\n")
    return read_match(saved(folder, "a.txt", "".join(lines)), meta=saved(folder, "a.xml", meta))


@pytest.mark.parametrize(
    ("provider", "unit", "place"),
    [
        ("Metrica Sports", "normalized", lambda x, y: (x / 105 + 0.5, 0.5 - y / 68)),
        ("Scisports", "m", lambda x, y: (y + 34, x + 52.5)),
        ("Another", "cm", lambda x, y: (100 * x, 100 * y)),
    ],
)
def test_epts_of_any_provider_with_a_fractional_rate(tmp_path, provider, unit, place):
    match = epts(tmp_path, provider, "29.97", unit, place)
    assert_is_the_play(match)
    assert match.periods[0].time[-1] == pytest.approx(199 / 29.97)
    assert match.periods[0].provider_in_play.tolist() == [0] * 100 + [1] * 100


def test_epts_with_its_periods_as_sessions(tmp_path):
    parameter = "<ProviderParameter><Name>{} Frame</Name><Value>{}</Value></ProviderParameter>"
    sessions = "".join(
        "<Session><SessionType>Period</SessionType>"
        f"{parameter.format('Start', first)}{parameter.format('End', first + 74)}</Session>"
        for first in (1, 101)
    )
    match = epts(tmp_path, "Another", 25, "m", lambda x, y: (x, y), sessions)
    assert [(period.number, len(period.time)) for period in match.periods] == [(1, 75), (2, 75)]
    assert match.quality["dropped"] == {"outside_the_periods": 50 * 6}


def second_spectrum(folder, **changes):
    def side(frame, team):
        own = (row for row in frame if row["team"] == team)
        return [{"number": row["player"], "xyz": [row["x"], row["y"], 0]} for row in own]

    lines = (
        {"period": 1, "frameIdx": at, "gameClock": at / 25, "live": at >= 100}
        | {f"{team}Players": side(frame, team) for team in ("home", "away")}
        | {"ball": {"xyz": [frame[-1][axis] for axis in "xyz"]}}
        | changes
        for at, frame in enumerate(FRAMES)
    )
    return saved(folder, "match.jsonl", "\n".join(map(json.dumps, lines)))


TEAMS = {
    f"{side}Team": {"Name": club, "Players": [{"Name": f"{club} One", "JerseyNumber": 1}]}
    for side, club in (("Home", "Ajax"), ("Away", "Brest"))
}
STADIUM = {"Stadium": {"PitchLength": 101.0, "PitchWidth": 66.0}}


@pytest.mark.parametrize(
    "data",
    [
        {"MatchId": "77", "KickOffTime": {}, **TEAMS, **STADIUM},
        {"data": {**TEAMS, "venue": {"pitch": {"length": "101,0", "width": 66}}}},
        {"pitchLength": 101, "pitchWidth": 66, "fps": 25, "description": "Ajax - Brest : 2024-3-2"}
        | {"homePlayers": [{"name": "Ajax One", "number": 1}]},
    ],
)
@pytest.mark.parametrize("is_named", [True, False])
def test_match_data_is_taken_wherever_it_stands(tmp_path, data, is_named):
    meta = saved(tmp_path, "meta.json", json.dumps(data))
    match = read_match(second_spectrum(tmp_path), meta=meta if is_named else None)
    assert_is_the_play(match)
    assert (match.pitch, match.players[0].name) == (Pitch(101, 66), "Ajax One")
    assert match.quality["team_names"] == {"home": "Ajax", "away": "Brest"}


def test_a_sound_file_with_a_strange_field_is_not_called_damaged(tmp_path):
    with refused("a field is missing or unexpected"):
        read_match(second_spectrum(tmp_path, gameClock={"seconds": 1}))


def test_a_providers_status_is_a_truth_to_score_against(tmp_path, capsys):
    found = saved(tmp_path, "stoppages.csv", "period,start,end\n1,0,4\n")
    truth = second_spectrum(tmp_path)
    with pytest.raises(SystemExit, match="0"):
        main(["evaluate", "status", "--truth", str(truth), "--found", str(found), "--json"])
    assert json.loads(capsys.readouterr().out)["pooled"]["frames"]["accuracy"] == 1


def test_hawk_eye_gives_its_status_and_its_clubs(tmp_path):
    teams = [
        {"id": {"heId": t}, "name": t.title() + "ton", "home": t == "home"}
        for t in ("away", "home")
    ]
    squads = PLAY.filter(pl.col("team") != "ball").partition_by("team", "player", as_dict=True)
    players = [{"id": {"heId": t + p}, "teamId": {"heId": t}, "jerseyNumber": p} for t, p in squads]

    def samples(rows):
        return [
            {"pos": [x, y, 0.5], "time": time, "play": "In" if time >= 4 else "Out"}
            for time, x, y in rows.select("time", "x", "y").rows()
        ]

    people = [{"personId": {"heId": t + p}, "centroid": samples(r)} for (t, p), r in squads.items()]
    minute = {
        "details": {"teams": teams, "players": players},
        "time": {"startUTC": "2024-03-02T14:30:00Z"},
        "sequences": {"segment": 1},
        "segments": [{"segment": 1, "startTimeUTC": "2024-03-02T14:30:00Z"}],
        "samples": {"people": people, "ball": samples(PLAY.filter(team="ball"))},
    }
    match = read_match(saved(tmp_path, "a.centroids", json.dumps(minute)))
    assert_is_the_play(match)
    assert match.periods[0].provider_in_play.tolist() == [0] * 100 + [1] * 100
    assert match.quality["team_names"] == {"home": "Hometon", "away": "Awayton"}


def test_sportec_keeps_a_player_who_is_not_on_the_sheet(tmp_path):
    raw, meta = FILES / "sportec_positional_w_referee.xml", FILES / "sportec_meta.xml"
    sheet = saved(tmp_path, "a.xml", meta.read_text().replace("DFL-OBJ-002FVJ", "another"))
    found, expected = read_match(raw, meta=sheet), read_match(raw, meta=meta)
    assert (found.players[0].team, found.players[0].id) == ("home", "DFL-OBJ-002FVJ")
    np.testing.assert_array_equal(found.periods[0].positions, expected.periods[0].positions)


def test_tracab_with_names_escaped_twice_and_a_fractional_rate(tmp_path):
    text = (FILES / "tracab_meta_4.xml").read_text().replace("<FrameRate>25", "<FrameRate>29.97")
    match = read_match(FILES / "tracab_raw.dat", meta=saved(tmp_path, "a.xml", text))
    assert match.quality["team_names"]["home"] == "Widzew Łódź"
    assert match.periods[0].time[1] == pytest.approx(1 / 29.97, abs=1e-5)


def test_pffs_first_layout_lists_a_tournament_in_csv(tmp_path):
    def rows(kind, game):
        lines = json.loads((FILES / f"pff_{kind}_{game}.json").read_text())
        return [line | {"game_id": game} for line in lines]

    for kind in ("metadata", "rosters"):
        lines = rows(kind, 10517) + rows(kind, 3812)
        with (tmp_path / f"{kind}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, sorted({name for line in lines for name in line}))
            writer.writeheader()
            writer.writerows(lines)
    raw = saved(tmp_path, "3812.jsonl", (FILES / "pff_3812.jsonl").read_bytes())
    meta = [FILES / f"pff_{kind}_3812.json" for kind in ("metadata", "rosters")]
    assert_same(read_match(raw), read_match(raw, meta=meta))


def test_kinexon_repeats_its_columns_for_each_sensor(tmp_path):
    lines = ["ts in ms" + ";sensor id;number;full name;group name;x in m;y in m" * 7]
    for at, frame in enumerate(FRAMES):
        order = frame[at % 7 :] + frame[: at % 7]
        cells = (
            f";9;{r['player']};A {r['player']};{r['team'].title()};{r['x']};{r['y']}" for r in order
        )
        lines.append(f"{1709389800000 + 40 * at}{''.join(cells)}")
    path = saved(tmp_path, "kinexon.csv", "\n".join(lines))
    assert_is_the_play(read_match(path, periods="14:30:00-14:30:08"))
    with refused("--periods"):
        read_match(path)


def test_catapult_sprint_has_a_stopwatch_and_dots_for_no_fix(tmp_path):
    home = PLAY.filter(team="home")
    for (player,), fixes in as_fixes(home).partition_by("player", as_dict=True).items():
        lines = ["Logan 5.1.7", "Time=14:59:00", f"Athlete=No {player}"]
        lines += [
            "Time, Plyr. Load, GPS Time, GPS Latitude, GPS Longitude, ",
            "0:00.00, 0, .., .., .., ",
        ]
        for at, row in enumerate(fixes.select(stamp(), "latitude", "longitude").rows(), 1):
            lines.append("0:{:05.2f}, 0, {}, {}, {}, ".format(at / 25, *row))
        saved(tmp_path, f"unit{player}.csv", "\n".join(lines))
    match = read_match(tmp_path, corners=corners(120, 80), periods="15:00:12-15:00:20")
    assert [player.id for player in match.players] == ["No 1", "No 2", "No 3"]
    np.testing.assert_allclose(match.periods[0].positions, EXPECTED.positions[:, :3], atol=0.01)
