import bz2
import gzip
import io
import lzma
import zipfile

import pytest
from read.reading_helpers import assert_same, refused, saved, tracking

from playstate.core import files
from playstate.read import read_match
from playstate.read.tabular import table
from playstate.read.tabular.table import read_table

CLEAN = tracking().write_csv()
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, CLEAN)
    return buffer.getvalue()


HABITS = {
    "semicolons and decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "capitals": CLEAN.upper(),
    "units in the header": "Period,Time (s),Team,Player,X [m],Y [m],Z [m]\n" + BODY,
    "units under the header": f"{HEADER}\n,s,,,m,m,m\n{BODY}",
    "title rows": f'Match "A v B, by time\n\nsep=,\n{CLEAN}',
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,,\n"),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "joined files": CLEAN + CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "typographic minus": CLEAN.replace("-", "−"),
    "clock times": HEADER + "\n" + BODY.replace("\n1,", "\n1,00:0"),
    "full-width digits": CLEAN.replace("1", "\uff11"),
    "NA": CLEAN.replace(",\n", ",NA\n"),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped("a.csv", "__MACOSX/._a.csv"),
    "all at once": gzip.compress(f"\ufeffTitle;;\r\n\r\n{EUROPEAN.upper()}\n;;;;;;\n".encode()),
}


@pytest.mark.parametrize("habit", HABITS)
def test_habits_give_the_clean_result(tmp_path, habit):
    assert_same(read_match(saved(tmp_path, "a.csv", HABITS[habit])), read_match(tracking()))


def test_other_encodings_are_named(tmp_path):
    for encoding in ("cp1252", "utf-16"):
        path = saved(tmp_path, "a.csv", CLEAN.replace("home", "Köln").encode(encoding))
        with refused("not UTF-8 text.*--encoding"):
            read_match(path)
        assert read_match(path, encoding=encoding).teams == ("Köln", "away")
    with refused("'klingon' is not an encoding"):
        read_match(path, encoding="klingon")


def parquet():
    buffer = io.BytesIO()
    tracking().write_parquet(buffer)
    return buffer.getvalue()


FAULTS = {
    "is empty": "\n",
    "cut off in its last row": CLEAN[:-14],
    "file is cut off or damaged": gzip.compress(CLEAN.encode())[:-30],
    "table is cut off or damaged": parquet()[:-30],
    "unknown format": bytes(range(256)),
    "line 3 has more cells": f"{HEADER}\n1,0,home,1,2,3,\n1,0,home,2,1,5,2,5,\n",
    "x is 'far' in line 4": f"title\n{HEADER}\n1,0,home,1,2,3,\n1,0,home,2,far,3,\n",
    "two columns are called 'x'": CLEAN.replace("z", "X", 1),
    "holds 2 files": zipped("a.csv", "b.csv"),
    "Excel": zipped("[Content_Types].xml"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_faults_are_named(tmp_path, cause):
    with refused(f"a.csv: .*{cause}"):
        read_match(saved(tmp_path, "a.csv", FAULTS[cause]))


def test_missing_file_and_folder(tmp_path):
    with refused("no such file"):
        read_match(tmp_path / "a.csv")
    with refused("is a folder"):
        read_match(tmp_path)


def test_size_limits(tmp_path, monkeypatch):
    path = saved(tmp_path, "a.csv.gz", gzip.compress(CLEAN.encode()))
    monkeypatch.setattr(table, "MOST_ROWS", 100)
    with refused("over 100 rows"):
        read_match(path)
    monkeypatch.setattr(files, "LARGEST_FILE_BYTES", len(CLEAN) - 1)
    with refused("holds over"):
        read_match(path)


def test_thousands_marks(tmp_path):
    for text in ('time\n"1,234.5"\n2.5\n"1,234"\n', "time;x\n1.234,5;0\n2,5;0\n1 234;0\n"):
        found = read_table(saved(tmp_path, "a.csv", text), ["time"])
        assert found["time"].to_list() == [1234.5, 2.5, 1234]


def test_other_columns_can_be_kept(tmp_path):
    found = read_table(
        saved(tmp_path, "a.csv", ",Time,Id,Id\n0,1.5,007,b\n"), ["time"], keep_others=True
    )
    assert found.to_dicts() == [{"column_1": "0", "time": 1.5, "Id": "007", "Id_4": "b"}]
