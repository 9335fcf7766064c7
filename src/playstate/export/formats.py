"""The formats, and the options that some of them take."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum

from playstate.core.errors import Refusal


class Format(StrEnum):
    spadl = "spadl"
    cdf = "cdf"
    sportscode = "sportscode"
    soccernet = "soccernet"
    footpass = "footpass"
    xlsx = "xlsx"


ENDINGS = {
    Format.spadl: (".csv", ".parquet"),
    Format.cdf: (".jsonl",),
    Format.sportscode: (".xml",),
    Format.soccernet: (".json",),
    Format.footpass: (".json",),
    Format.xlsx: (".xlsx",),
}


class Clips(StrEnum):
    actions = "actions"
    goals = "goals"
    in_play = "in-play"
    possessions = "possessions"
    set_pieces = "set-pieces"


@dataclass(frozen=True)
class Options:
    """Those of `export_match`. None is an option that was not given."""

    match_id: str | None = None
    kick_off: Sequence[str | datetime] | None = None
    video_offset: Sequence[str | float] | None = None
    only: str | None = None
    period: int | None = None
    lead: float | None = None
    lag: float | None = None

    def check_for(self, format: Format) -> None:
        """An option that would change nothing is refused, so that nobody relies on it."""
        for option in fields(self):
            takers = _TAKEN_BY[option.name]
            if getattr(self, option.name) is not None and format not in takers:
                flag = f"--{option.name.replace('_', '-')}"
                cause = f"this option is for {' and '.join(takers)}, not {format}"
                raise Refusal(flag, cause, "Leave it out")


_TAKEN_BY = {
    "match_id": [Format.spadl, Format.cdf, Format.soccernet, Format.footpass, Format.xlsx],
    "kick_off": [Format.cdf],
    "video_offset": [Format.sportscode, Format.soccernet, Format.footpass],
    "only": [Format.sportscode],
    "period": [Format.sportscode],
    "lead": [Format.sportscode],
    "lag": [Format.sportscode],
}
