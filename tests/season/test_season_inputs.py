import shutil

import pytest
from read.reading_helpers import KLOPPY_FILES

from playstate import Refusal
from playstate.core.game import Pitch
from playstate.read.options import DEFAULTS
from playstate.season.fixtures import Fixture, read_fixtures
from playstate.season.inputs import find_matches


def lay_out(folder, *names, **samples):
    """Empty files, and kloppy's samples under other names."""
    for name in (*names, *samples):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in samples:
            shutil.copy(KLOPPY_FILES / samples[name], folder / name)
        else:
            (folder / name).write_text("a\n")


def found(folder, earlier=None):
    matches, notes = find_matches(folder, folder / "out", earlier or {})
    return {name: [file.name for file in match.files] for name, match in matches.items()}, notes


def test_each_match_is_found_once_with_its_own_files(tmp_path):
    samples = {
        "cup_raw.dat": "tracab_raw.dat",
        "cup_meta.xml": "tracab_meta.xml",
        "derby_raw.dat": "tracab_raw.dat",
        "derby_meta.xml": "tracab_meta.xml",
        "away day/Away.csv": "metrica_away.csv",
        "away day/Home.csv": "metrica_home.csv",
        "hawk/1.ball": "hawkeye_1_1.football.samples.ball",
        "hawk/1.centroids": "hawkeye_1_1.football.samples.centroids",
        "hawk/2.centroids": "hawkeye_2_46.football.samples.centroids",
        "halves/p1.json": "signality_p1_raw_data_subset.json",
        "halves/p2.json": "signality_p2_raw_data_subset.json",
    }
    tables = ["week 10.csv.gz", "week 2.parquet", "week 2_roster.csv", "roster.csv"]
    tables += ["labelled/tracking.csv", "labelled/roster.csv", "labelled/actions.csv"]
    tables += ["vests/periods.csv", "vests/corners.csv", "vests/home/7.csv", "vests/home/9.csv"]
    others = ["notes.txt", "plan.xlsx", "photo.jpg", ".hidden.csv", "out/old.csv", "fixtures.csv"]
    lay_out(tmp_path, *tables, *others, **samples)
    (tmp_path / "loop").symlink_to(tmp_path)
    matches, notes = found(tmp_path)
    assert list(matches.items()) == [
        ("away day", ["Away.csv", "Home.csv"]),
        ("cup_raw", ["cup_meta.xml", "cup_raw.dat"]),
        ("derby_raw", ["derby_meta.xml", "derby_raw.dat"]),
        ("halves", ["p1.json", "p2.json"]),
        ("hawk", ["1.ball", "1.centroids", "2.centroids"]),
        ("labelled", ["roster.csv", "tracking.csv"]),
        ("vests", ["corners.csv", "7.csv", "9.csv", "periods.csv"]),
        ("week 2", ["week 2.parquet", "week 2_roster.csv"]),
        ("week 10", ["week 10.csv.gz"]),
    ]
    assert notes == ["Not part of any match: notes.txt, plan.xlsx, roster.csv."]


def test_a_match_keeps_its_name_when_a_namesake_or_a_neighbour_arrives(tmp_path):
    lay_out(tmp_path, "A.csv", "a.parquet", "may/1.csv", "may/2.csv")
    matches, _ = found(tmp_path, {"a.parquet": "a", "may/2.csv": "may"})
    assert matches == {"a": ["a.parquet"], "A-2": ["A.csv"], "may": ["2.csv"], "may_1": ["1.csv"]}


def test_a_folder_with_no_tracking_is_refused(tmp_path):
    lay_out(tmp_path, "notes.txt")
    with pytest.raises(Refusal, match="no tracking"):
        found(tmp_path)


def test_fixtures_give_the_order_the_clubs_and_the_pitches(tmp_path):
    lay_out(tmp_path, "01.csv", "b.csv", "c.csv")
    file, notes = tmp_path / "Fixtures.csv", []
    file.write_text("Our season\nMatch;Home;Away;Pitch\nc.csv;X;Y;100x64\n\n1;Y;X;\nd;X;Z;\n")
    matches, _ = find_matches(tmp_path, tmp_path / "out", {})
    assert list(read_fixtures(tmp_path, matches, DEFAULTS, notes).items()) == [
        ("c", Fixture("X", "Y", Pitch(100, 64), tracked="X")),
        ("01", Fixture("Y", "X", tracked="X")),
        ("b", Fixture(tracked="X")),
    ]
    assert notes == ["In Fixtures.csv, but with no tracking: d."]
    for rows, cause in (("b,X,Y,\nb,Y,X,", "two rows"), ("b,X,X,", "itself"), ("b,X,Y,big", "big")):
        file.write_text(f"match,home,away,pitch\n{rows}\n")
        with pytest.raises(Refusal, match=cause):
            read_fixtures(tmp_path, matches, DEFAULTS, notes)
