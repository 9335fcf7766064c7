"""Sportec's (the DFL's) XML: metres from the centre, with the ball's true status."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
from kloppy import sportec

from playstate.core.files import open_file
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.providers.rows import record, refuse_another_match
from playstate.read.providers.sheets import clubs, load_metadata, members, stated_pitch
from playstate.read.tracking.samples import RawTracking

# Each section's period, and the number that the format gives its first frame.
_SECTIONS = {
    "firstHalf": (1, 10_000),
    "secondHalf": (2, 100_000),
    "firstHalfExtra": (3, 200_000),
    "secondHalfExtra": (4, 250_000),
}
_FIELDS = {"N": "frame", "X": "x", "Y": "y", "Z": "z", "BallStatus": "in_play"}


def read(path: Path, companions: Companions) -> RawTracking:
    meta = companions.one(kinds.SPORTEC_META)
    metadata = load_metadata(sportec.load_tracking, meta, b"<Positions/>")
    sheet = members(metadata, "player_id")
    teams = {member.key: member.team for member in sheet}
    tables = []
    for track in _frame_sets(path):
        if track.get("MatchId", metadata.game_id) != metadata.game_id:
            raise refuse_another_match(path, meta, f"it is of {metadata.game_id}")
        key = track.get("PersonId")
        team = "ball" if track.get("TeamId", "").upper() == "BALL" else teams.get(key)
        if team and track.get("GameSection") in _SECTIONS:
            period, first = _SECTIONS[track.attrib["GameSection"]]
            fields = {
                name: [frame.get(at) or None for frame in track] for at, name in _FIELDS.items()
            }
            table = pl.DataFrame(fields, schema=dict.fromkeys(fields, pl.String)).cast(pl.Float32)
            time = (pl.col("frame").cast(pl.Float64) - first) / metadata.frame_rate
            tables.append(
                table.with_columns(period=period, time=time, team=pl.lit(team), key=pl.lit(key))
            )
    if not tables:
        raise refuse_another_match(path, meta, "it lists none of the tracked players")
    rows = pl.concat(tables)
    people, ball = rows.filter(pl.col("team") != "ball"), rows.filter(team="ball")
    return record(path, sheet, people, ball, stated_pitch(metadata), clubs=clubs(metadata))


def _frame_sets(path: Path) -> Iterator[ElementTree.Element]:
    """One object's frames in one period at a time, since a match is some 400 MB of XML."""
    with open_file(path) as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == "FrameSet":
                yield element
                element.clear()
