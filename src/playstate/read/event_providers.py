"""The event formats that kloppy reads: which one a file is, and its events as a table."""

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from typing import Any

import polars as pl

from playstate.errors import Refusal
from playstate.read.files import read_bytes, read_head, read_utf8


@dataclass(frozen=True)
class EventProvider:
    name: str
    loader: str  # kloppy's module and function
    sign: str  # a pattern near the start of its event file
    second_file: str | None = None
    second_sign: str = ""
    arguments: tuple[str, str] = ("event_data", "meta_data")


_PROVIDERS = (
    EventProvider("Datafactory", "datafactory.load", r'"homeTeamId"'),
    EventProvider(
        "Impect",
        "impect.load",
        r'"gameTimeInSec"',
        "line-ups file",
        r'"squadHome"',
        ("event_data", "lineup_data"),
    ),
    EventProvider(
        "Metrica", "metrica.load_event", r'"subtypes"', "metadata XML file", r"<GlobalConfig"
    ),
    EventProvider(
        "Opta", "opta.load", r"<Games\b", "F7 file", r"<SoccerFeed", ("f24_data", "f7_data")
    ),
    EventProvider(
        "Sportec",
        "sportec.load_event",
        r"<Event\b[^>]*\bEventTime=",
        "match information file",
        r"<MatchInformation",
    ),
    EventProvider(
        "StatsBomb",
        "statsbomb.load",
        r'"possession_team"',
        "line-ups file",
        r'"jersey_number"',
        ("event_data", "lineup_data"),
    ),
    EventProvider(
        "Stats Perform",
        "statsperform.load_event",
        r'<matchEvents\b|"matchInfo"(?s:.*)"event"\s*:',
        "MA1 file",
        r'"lineUp"|<lineUp\b',
        ("ma3_data", "ma1_data"),
    ),
    EventProvider("Wyscout", "wyscout.load", r'"matchPeriod"'),
)


def find_provider(path: Path) -> EventProvider | None:
    """None for a file that is neither JSON nor XML, and so may be a table."""
    head = _head(path)
    if not head.lstrip("\ufeff \t\r\n").startswith(("{", "[", "<")):
        return None
    for provider in _PROVIDERS:
        if re.search(provider.sign, head):
            return provider
    names = ", ".join(provider.name for provider in _PROVIDERS)
    remedy = f"Give an actions table (CSV, Parquet) or the event file of one of: {names}"
    raise Refusal(path, "this is no event file that playstate knows", remedy)


def load_events(provider: EventProvider, path: Path, meta: Sequence[Path], encoding: str) -> Any:
    """A kloppy EventDataset, in the provider's own coordinates."""
    paths = [path]
    if provider.second_file:
        seconds = [other for other in meta if re.search(provider.second_sign, _head(other))]
        if not seconds:
            cause = f"{provider.name} events cannot be read without their {provider.second_file}"
            raise Refusal(path, cause, "Name it with --events-meta")
        paths.append(seconds[0])
    streams = dict(zip(provider.arguments, (_stream(p, encoding) for p in paths), strict=False))
    module, function = provider.loader.split(".")
    load = getattr(import_module(f"kloppy.{module}"), function)
    try:
        with warnings.catch_warnings(action="ignore"):
            return load(**streams, coordinates=module.replace("statsperform", "opta"))
    except Exception as error:  # kloppy fails on bad files with whatever its parsers raise
        reason = f"{type(error).__name__}: {str(error)[:100]}"
        cause = f"kloppy cannot read this as {provider.name} events ({reason})"
        raise Refusal(path, cause, "Check that the files are whole, and of one match") from error


def event_table(dataset: Any) -> pl.DataFrame:
    """A row for each event: the actions table's first columns, then those of kloppy's tables."""
    rows = []
    for event, record in zip(dataset.events, dataset.to_records(), strict=True):
        team, player = event.team, event.player
        shirt = player and player.jersey_no
        ours = {
            "period": record.pop("period_id"),
            "time": record.pop("timestamp"),
            "team": team and str(team.ground),
            "player": None if shirt is None else str(shirt),
            "action": _action(event, record),
            "player_name": (player and player.full_name) or None,
        }
        rows.append({name: _plain(name, value) for name, value in (ours | record).items()})
    if not rows:
        return pl.DataFrame(schema=["period", "time", "team", "player"])
    return pl.DataFrame(rows, infer_schema_length=None)


def _action(event: Any, record: dict[str, Any]) -> str:
    """One of our eight where it fits; otherwise kloppy's or the provider's word."""
    kind = event.event_type.name
    traits = {getattr(qualifier.value, "name", None) for qualifier in event.qualifiers or ()}
    if kind in ("PASS", "SHOT", "CLEARANCE"):
        if traits & {"HEAD", "HEAD_PASS"}:
            return "header"
        return next(
            (word.lower() for word in ("THROW_IN", "CROSS") if word in traits), kind.lower()
        )
    if kind == "DUEL" and traits & {"TACKLE", "SLIDING_TACKLE"} and record["success"]:
        return "tackle"
    word = {"CARRY": "drive", "GENERIC": event.event_name}.get(kind, kind)
    word = record.get("goalkeeper_type") or word
    return re.sub(r"\W+", "_", word.lower()).strip("_")


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, timedelta):
        return value.total_seconds()
    # Wyscout's ids are numbers, but those of the events that kloppy adds are text.
    return str(value) if name.endswith("_id") and value is not None else value


def _head(path: Path) -> str:
    return read_head(path).decode(errors="ignore").replace("\0", "")


def _stream(path: Path, encoding: str) -> io.BytesIO:
    """XML names its own encoding."""
    is_xml = _head(path).lstrip("\ufeff \t\r\n").startswith("<")
    return io.BytesIO(read_bytes(path) if is_xml else read_utf8(path, encoding))
