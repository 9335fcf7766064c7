"""Damaged input is read into a sound match or refused; and any mix of habits changes nothing."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.reading_helpers import KLOPPY_FILES, saved, tracking
from read.vest_files import as_fixes, corners, stamp
from xopen import xopen

from playstate.core.errors import Refusal
from playstate.read import read_match
from playstate.read.labels import read_actions, read_stoppages
from playstate.read.labels.events import read_events

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "25"))
LONG = tracking(seconds=3, periods=(1, 2), per_team=2)
FIXES = as_fixes(LONG.filter(team="home")).with_columns(time=stamp("%F %T%.3f")).drop("clock")
WHISTLES = "15:00:12-15:00:15,16:03-16:03:03"
ROSTER = (
    "team,player,name,role,on,off\nhome,2,José,GK,,45+2\nhome,1,Ann,,0:01,\naway,1,Bo,,,2 0:02\n"
)
ACTIONS = "period,time,team,player,action\n1,12.5,home,7,pass\n2,1234.56,away,10,throw_in\n"
STOPPAGES = "period,start,end,restart\n1,12.5,30.25,throw_in\n2,1200.4,1234.5,\n"


def wide():
    label = pl.format("{}_{}", "team", "player")
    return LONG.with_columns(label=label).pivot(
        "label", index=["period", "time"], values=["x", "y"]
    )


def vests(source=FIXES, **options):
    return read_match(source, **{"corners": corners(), "periods": WHISTLES} | options)


# Each table that is read, and its reader.
TABLES = {
    "tracking": (LONG.write_csv(), read_match),
    "wide": (wide().write_csv(), read_match),
    "vests": (FIXES.write_csv(), vests),
    "corners": (
        "latitude,longitude\n" + "".join(f"{a:.6f},{b:.6f}\n" for a, b in corners()),
        lambda path: vests(corners=path),
    ),
    "periods": (
        "period,start,end\n1,15:00:12,15:00:15\n2,16:03,16:03:03\n",
        lambda path: vests(periods=path),
    ),
    "roster": (ROSTER, lambda path: read_match(LONG, roster=path)),
    "stoppages": (STOPPAGES, read_stoppages),
    "actions": (ACTIONS, read_actions),
}
OTHER_FILES = {
    "events": (ACTIONS, read_events),
    "tracab": ("tracab_raw.dat", "tracab_meta.xml"),
    "stats perform": ("statsperform_tracking_ma25.txt", None),
    "epts": ("epts_metrica_tracking.txt", "epts_metrica_metadata.xml"),
    "metrica": ("metrica_home.csv", "metrica_away.csv"),
    "skillcorner": ("skillcorner_v3_raw_data.jsonl", "skillcorner_meta_data.json"),
}
OPTIONS = {
    "periods": (WHISTLES, lambda text: vests(periods=text)),
    "corners": (
        ";".join(f"{a:.6f},{b:.6f}" for a, b in corners()),
        lambda text: vests(corners=text),
    ),
    "columns": ("time=time/1,x=x,player=player", lambda text: read_match(LONG, columns=text)),
    "pitch": ("105x68", lambda text: read_match(LONG, pitch=text)),
}
PIECES = [*',;:"\n\r\t .-+/=e019é٣', "", "", "nan", "inf", "1e400", "9" * 25, "ball", "-1", ",,,,"]


def damaged(text, seed):
    draw = random.Random(seed)
    for _ in range(draw.randint(1, 3)):
        at = draw.randrange(min(len(text), draw.choice([120, len(text)])) + 1)
        text = text[:at] + draw.choice(PIECES) + text[at + draw.choice([0, 0, 1, 1, 3, 30]) :]
    return text


def read_or_refuse(read, source):
    with contextlib.suppress(Refusal):
        for period in getattr(read(source), "periods", ()):
            assert (np.diff(period.time) > 0).all() and np.isfinite(period.time).all()
            assert np.nanmax(np.abs(period.positions)) <= 90


@pytest.mark.parametrize("name", TABLES | OTHER_FILES)
def test_damaged_files(name, tmp_path):
    text, read = (TABLES | OTHER_FILES)[name]
    if not callable(read):
        meta = [KLOPPY_FILES / read] if read else []
        text, read = (KLOPPY_FILES / text).read_text(), lambda path: read_match(path, meta=meta)
    for seed in range(ROUNDS):
        read_or_refuse(read, saved(tmp_path, "a", damaged(text, seed)))


@pytest.mark.parametrize("name", OPTIONS)
def test_damaged_options(name):
    text, read = OPTIONS[name]
    for seed in range(ROUNDS):
        read_or_refuse(read, damaged(text, seed))


def zstandard(data):
    class Kept(io.BytesIO):
        def close(self):
            pass

    with xopen(file := Kept(), "wb", format="zst", threads=0) as stream:
        stream.write(data)
    return file.getvalue()


@st.composite
def as_people_save_it(draw, text, keeps_order):
    header, *rows = (line.split(",") for line in text.splitlines())
    separator = draw(st.sampled_from(",;\t|"))
    if separator != "," and draw(st.booleans()):
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
    header = [draw(st.sampled_from([str, str.upper, str.title]))(cell) for cell in header]
    rows += draw(st.lists(st.sampled_from([*rows, [""] * len(header), []]), max_size=5))
    if not keeps_order:
        random.Random(draw(st.integers(0, 99))).shuffle(rows)
    order = draw(st.permutations(range(len(header))))
    cell = draw(st.sampled_from(["{}", '"{}"', " {}"]))
    lines = [separator.join(cell.format(row[at]) for at in order if row) for row in [header, *rows]]
    title = draw(st.sampled_from([[], ["Team sheet, by time", ""], [f"Date{separator}14.03.2026"]]))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    data = (draw(st.sampled_from(["", "\ufeff"])) + end.join(title + lines) + end).encode()
    return draw(st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress, zstandard]))(
        data
    )


def facts(result):
    if isinstance(result, pl.DataFrame):
        return result.rows()
    arrays = [a for period in result.periods for a in (period.time, period.positions, period.ball)]
    return result.players, result.pitch, [None if a is None else a.tobytes() for a in arrays]


@pytest.mark.parametrize("name", TABLES)
@settings(max_examples=ROUNDS // 2, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_any_mix_of_habits_gives_the_clean_result(name, tmp_path_factory, data):
    text, read = TABLES[name]
    folder = tmp_path_factory.getbasetemp()
    content = data.draw(as_people_save_it(text, keeps_order=name == "roster"))
    assert facts(read(saved(folder, "mixed", content))) == facts(read(saved(folder, "clean", text)))
