"""Which of a table's columns is which: by our names, by common aliases, or as the user says."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from playstate.core.errors import Refusal

# In order of preference. An alias counts only where the table lacks our own name.
ALIASES = {
    "period": "period_id period_number period_no half match_period phase halbzeit period_name",
    "time": "timestamp time_seconds period_time period_elapsed_time game_clock game_time match_time"
    " date_time utc_time time_utc time_of_day local_time gps_time excel_timestamp unix_time epoch"
    " ts clock elapsed_time seconds secs t",
    "team": "team_id team_name side home_away squad club group_name",
    "player": "player_id jersey_number jersey_no jersey shirt_number shirt_no shirt number"
    " player_number player_name player_display_name athlete athlete_name athlete_id full_name name"
    " object_id track_id device_id unit_id sensor_id id",
    "x": "pos_x x_pos position_x x_position x_coord x_coordinate coordinates_x location_x",
    "y": "pos_y y_pos position_y y_position y_coord y_coordinate coordinates_y location_y",
    "z": "pos_z z_pos position_z z_position z_coord z_coordinate coordinates_z location_z",
    "latitude": "lat gps_lat gps_latitude",
    "longitude": "lon lng long gps_lon gps_long gps_longitude",
    "speed": "velocity gps_speed gps_velocity raw_velocity smooth_velocity doppler_speed vel v",
    "name": "player_name player_display_name full_name athlete athlete_name",
    "number": "jersey_number jersey_no jersey shirt_number shirt_no shirt squad_number no nr",
    "role": "position pos",
    "minute": "minutes min",
    "second": "seconds sec secs",
    "on": "minute_on time_on sub_on in",
    "off": "minute_off time_off sub_off out",
    "start": "start_time time_start begin from kick_off",
    "end": "end_time time_end stop to",
    "action": "type_name event_type action_type action_name type event kind",
    "restart": "restart_type set_piece",
}
_UNIT = re.compile(
    r"(?:[ _]*[(\[](?=.*[)\]]$)|(?:[ _]in)?[ _])"
    r"(s|secs?|seconds|ms|milliseconds|utc|iso-utc|local|m|metres|meters|cm|mm|yds?|yards|ft|px"
    r"|deg|degrees|°|m/s|mps|km/h|kmh|kph|mph|knots)[)\]]?$"
)
# How many make a second or a metre. Centimetres are told from the positions.
_DIVISORS = dict.fromkeys(("ms", "milliseconds", "mm"), 1000.0) | {"ft": 1 / 0.3048}
_DIVISORS |= dict.fromkeys(("yd", "yds", "yards"), 1 / 0.9144)
_HOW = "Write it as --columns time=Clock,x=PosX, or time=Frame/25 for frame numbers"

Renames = str | Mapping[str, str] | None


@dataclass(frozen=True)
class Column:
    place: int
    divisor: float = 1.0  # 1000 for a time in milliseconds


class MissingColumns(Refusal):
    """Keeps the columns that are there, so that a caller can say what the table is instead."""

    found: Sequence[str] = ()


def column_name(written: str) -> str:
    """In lower case, with underscores, and without a unit in brackets."""
    name = written.strip().strip('"').lower()
    return re.sub(r"[\s-]+", "_", _UNIT.sub("", name) if name.endswith((")", "]")) else name)


def parse_renames(renames: Renames) -> dict[str, str]:
    """Our names, and the table's for them."""
    if not isinstance(renames, str):
        return {column_name(ours): theirs for ours, theirs in (renames or {}).items()}
    pairs = [pair.partition("=") for pair in re.split(r"[,;](?=[^,;=]*=)", renames) if pair.strip()]
    if not all(ours.strip() and theirs.strip() for ours, _, theirs in pairs):
        raise Refusal("--columns", f"{renames!r} is not a list of names", _HOW)
    return {column_name(ours): theirs.strip() for ours, _, theirs in pairs}


def could_head(names: Collection[str], renames: Mapping[str, str]) -> Callable[[str], bool]:
    """A test of whether a cell could head one of these columns."""
    spellings = {_key(name) for name in names} | {a for name in names for a in _aliases(name)}
    spellings |= {_key(part) for theirs in renames.values() for part in (theirs, _split(theirs)[0])}
    return lambda written: _key(written) in spellings or _bare(written)[0] in spellings


def find_columns(
    source: str, header: Sequence[str], names: Sequence[str], renames: Mapping[str, str]
) -> dict[str, Column]:
    """Those of `names` that the header has. One column serves one name, and ours comes first."""
    found = {name: _renamed(source, header, renames[name]) for name in names if name in renames}
    keys = [(_key(written), *_bare(written)) for written in header]

    def claim(name: str, spelling: str) -> None:
        taken = {column.place for column in found.values()}
        free = [(at, *key) for at, key in enumerate(keys) if at not in taken]
        fits = [Column(at) for at, whole, _, _ in free if whole == spelling] or [
            Column(at, divisor) for at, _, bare, divisor in free if bare == spelling
        ]
        if len(fits) > 1:
            cause = f"two columns are called {column_name(header[fits[0].place])!r}"
            raise Refusal(source, cause, "Remove or rename one")
        if fits:
            found[name] = fits[0]

    tries = [(name, _key(name)) for name in names]
    tries += [(name, alias) for name in names for alias in _aliases(name)]
    for name, spelling in tries:
        if name not in found:
            claim(name, spelling)
    return found


def missing_columns(
    source: str, header: Sequence[str], missing: Sequence[str], remedy: str
) -> MissingColumns:
    shown = ", ".join(written.strip()[:20] for written in header[:12])
    cause = f"there is no column {', '.join(map(repr, missing))} (the columns are {shown})"
    refusal = MissingColumns(source, cause, remedy)
    refusal.found = [column_name(written) for written in header]
    return refusal


def _renamed(source: str, header: Sequence[str], theirs: str) -> Column:
    for name, divisor in ((theirs, None), _split(theirs)):
        for at, written in enumerate(header):
            if _key(name) in (_key(written), _bare(written)[0]):
                return Column(at, divisor or _bare(written)[1])
    raise missing_columns(source, header, [theirs], _HOW)


def _split(theirs: str) -> tuple[str, float | None]:
    """Frame/25 is the column Frame, divided by 25."""
    name, _, number = theirs.rpartition("/")
    with suppress(ValueError):
        if name and 0 < float(number) < float("inf"):
            return name, float(number)
    return theirs, None


@cache
def _aliases(name: str) -> list[str]:
    return [_key(alias) for alias in ALIASES.get(name, "").split()]


def _key(written: str) -> str:
    """The same for `player_id`, `Player ID` and `playerId`."""
    return re.sub(r"[\W_]+", "", written.lower())


def _bare(written: str) -> tuple[str, float]:
    """The key of a name without its unit, and how many of that unit make one of ours."""
    name = written.strip().strip('"').lower()
    unit = _UNIT.search(name)
    return (_key(name[: unit.start()]), _DIVISORS.get(unit[1], 1.0)) if unit else (_key(name), 1)
