"""Tracking with one row per frame, and an x and a y column for each player, such as `home_7_x`."""

import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from playstate.core.errors import Refusal
from playstate.core.limits import MOST_PLAYERS, too_many_players
from playstate.core.match import Player
from playstate.read.names import is_official, team_name
from playstate.read.tabular.columns import Column
from playstate.read.tabular.table import Table
from playstate.read.tracking.samples import BALL, NO_TEAM, RawTracking, Samples

_COORDINATE = re.compile(
    r"(?:(?P<before>.+?)[\s_.:-]+(?:pos[\s_.]*)?(?P<last>[xyz])"
    r"|(?P<number>.*\d|ball)(?P<joined>[xyz])"
    r"|(?P<first>[xyz])(?:[\s_.:-]+|(?=\d))(?P<after>.+?))(?:\s*[(\[]c?m[)\]])?",
    re.IGNORECASE,
)
# Such columns measure something else of a player.
_NO_POSITION = re.compile(
    r"(^|[\W_])(v|a|d|vel|velocity|speed|acc|accl|accel|acceleration|gyro|box|start|end)$"
    r"|^(v|vel|velocity|speed|acc|accel|acceleration)([\W_]|$)",
    re.IGNORECASE,
)
_TEAM_AND_ID = re.compile(r"(home|away|[ha](?=[\W_]*\d))[\W_]*(.+)", re.IGNORECASE)
_PLAYER = re.compile(r"^(?:player|p)[\W_]*(?=\d)", re.IGNORECASE)

Objects = dict[Player, dict[str, Column]]


def is_coordinate(written: str) -> bool:
    return _label_and_axis(written) is not None


def find_objects(table: Table) -> Objects:
    """Each player's and the ball's columns, by axis."""
    labels: dict[str, dict[str, Column]] = {}
    spellings: dict[str, str] = {}
    for at, written in enumerate(table.header):
        if found := _label_and_axis(written):
            label, axis = spellings.setdefault(found[0].casefold(), found[0]), found[1]
            if labels.setdefault(label, {}).setdefault(axis, Column(at)).place != at:
                raise Refusal(table.source, f"two columns are called {written!r}", "Remove one")
    pairs = {label: axes for label, axes in labels.items() if "x" in axes or "y" in axes}
    whole = [label for label, axes in pairs.items() if "x" in axes and "y" in axes]
    if whole and (halves := sorted(set(pairs) - set(whole))):
        cause = f"{halves[0]} has only one of the columns x and y"
        raise Refusal(table.source, cause, "Add the other, or remove it")
    if len(whole) > MOST_PLAYERS:
        raise too_many_players(table.source)
    return {track: pairs[label] for label, track in _name_tracks(whole).items()}


def read_objects(table: Table, columns: Mapping[str, Column], objects: Objects) -> RawTracking:
    def heading(column: Column) -> str:
        return table.header[column.place].strip()

    wanted = {name: columns[name] for name in ("period", "time")}
    wanted |= {heading(column): column for axes in objects.values() for column in axes.values()}
    rows = table.read(wanted, wanted, compact=True)

    def frame_by_frame(axis: str) -> np.ndarray:
        values = np.full((len(objects), rows.height), np.nan, np.float32)
        for at, axes in enumerate(objects.values()):
            if axis in axes:
                values[at] = rows[heading(axes[axis])].cast(pl.Float32).to_numpy()
        return values.T.ravel()

    period = rows["period"].cast(pl.Int8, strict=False).fill_null(-1).to_numpy()
    samples = Samples(
        period.repeat(len(objects)),
        rows["time"].to_numpy().repeat(len(objects)),
        np.tile(np.arange(len(objects), dtype=np.int16), rows.height),
        *map(frame_by_frame, "xyz"),
    )
    return RawTracking(table.source, tuple(objects), samples)


def _label_and_axis(written: str) -> tuple[str, str] | None:
    parts = _COORDINATE.fullmatch(written.strip().strip('"')[:200])
    if not parts:
        return None
    label = parts["before"] or parts["number"] or parts["after"]
    axis = parts["last"] or parts["joined"] or parts["first"]
    return None if _NO_POSITION.search(label) else (label, axis.lower())


def _name_tracks(labels: list[str]) -> dict[str, Player]:
    """A label is a team and an id if all have one of two first words. Otherwise it is an id."""
    ball = [label for label in labels if re.fullmatch(r"(?i)ball([\W_]+ball)?", label)]
    people = {label: _team_and_id(label) for label in labels if label not in ball}
    people = {label: parts for label, parts in people.items() if not is_official(parts[0])}
    teams = [team for team, _ in people.values()]
    has_teams = len({team.lower() for team in teams}) <= 2 and all(i for _, i in people.values())
    tracks = {
        label: Player(team_name(team, teams), id) if has_teams else Player(NO_TEAM, label)
        for label, (team, id) in people.items()
    }
    return tracks | dict.fromkeys(ball, BALL)


def _team_and_id(label: str) -> tuple[str, str]:
    if _PLAYER.match(label):
        return NO_TEAM, _PLAYER.sub("", label)
    if parts := _TEAM_AND_ID.fullmatch(label):
        return "home" if parts[1][0] in "hH" else "away", _PLAYER.sub("", parts[2])
    parts = re.fullmatch(r"(.+?)[\s_.:-]+((?:player[\W_]*)?\d+)|([^_]+)_(.+)", label, re.IGNORECASE)
    if not parts:
        return label, ""
    return parts[1] or parts[3], _PLAYER.sub("", parts[2] or parts[4])
