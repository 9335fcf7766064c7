"""What a file is, judged from its first bytes."""

import re
from dataclasses import dataclass
from pathlib import Path

from playstate.read.files import read_head

_HEAD_BYTES = 1 << 15
_AS_META = "Give the tracking file first, and this one with --meta"
_NOT_TRACKING = "Give the match's tracking file"


@dataclass(frozen=True)
class Kind:
    what: str
    marks: tuple[str, ...]  # patterns that must all occur
    module: str | None = None  # for tracking: the module that reads it
    remedy: str = _AS_META


def _keys(*names: str) -> tuple[str, ...]:
    return (r"\A\s*[\[{]", *(rf'"(?:{name})"\s*:' for name in names))


def _tags(*names: str) -> tuple[str, ...]:
    return (r"\A\s*<", *(rf"<(?:{name})[\s>]" for name in names))


def _events(provider: str, marks: tuple[str, ...]) -> Kind:
    return Kind(f"{provider} event data", marks, remedy=_NOT_TRACKING)


TRACAB_DAT = Kind(
    "Tracab tracking", (r"\A\s*\d+:;?(?:-?\d,-?\d+,-?\d+(?:,[-\d.]+){3};|:)",), "tracab"
)
TRACAB_JSON = Kind("Tracab tracking", _keys("FrameData"), "tracab")
TRACAB_META = Kind("Tracab's match data", (r"\A\s*[<{]", "Phase1StartFrame"))
PERIODS_XML = Kind("Tracab's or Second Spectrum's match data", (*_tags("match"), "iFrameRateFps"))
SECOND_SPECTRUM_META = Kind("Second Spectrum's match data", _keys("pitchLength", "fps"))
SKILLCORNER_META = Kind(
    "SkillCorner's match data", _keys("home_team", "trackable_object", "team_id")
)
SPORTEC_META = Kind("Sportec's match information", _tags("MatchInformation"))
STATS_PERFORM_META = Kind("Stats Perform's MA1 match data", (r"\A\s*[<{]", "matchInfo", "lineUp"))
METRICA_HOME = Kind(
    "Metrica's home team's tracking", (r"\A,,,(?i:home),", r"[\r\n]Period,Frame"), "metrica"
)
METRICA_AWAY = Kind(
    "Metrica's away team's tracking", (r"\A,,,(?i:away),", r"[\r\n]Period,Frame"), "metrica"
)
EPTS_META = Kind("FIFA EPTS match data", _tags("Metadata", "GlobalConfig"))
PFF_META = Kind("PFF's match data", _keys("awayTeamKit|homeTeamKit|homeTeamStartLeft", "homeTeam"))
PFF_ROSTER = Kind("PFF's roster", _keys("positionGroupType", "shirtNumber"))
HAWK_EYE_PLAYERS = Kind("Hawk-Eye tracking", _keys("heId", "jerseyNumber|centroid"), "hawk_eye")
HAWK_EYE_BALL = Kind("Hawk-Eye's ball track", _keys("heId", "samples", "ball"), "hawk_eye")
HAWK_EYE_JSON = Kind("Hawk-Eye's match data", _keys("KickOffTime", "MatchId"))
HAWK_EYE_XML = Kind("Hawk-Eye's match data", _tags("Match", "kickOffTime"))
SIGNALITY = Kind("Signality tracking", _keys("utc_time", "match_time", "phase"), "signality")
SIGNALITY_META = Kind("Signality's match data", _keys("team_home_players"))
SIGNALITY_VENUE = Kind("Signality's venue information", _keys("pitch_size"))
UNKNOWN = Kind(
    "JSON or XML in an unknown format",
    (r'\A\s*(?:\{\s*["}]|\[\s*[\[{\]]|<[?!\w])',),
    remedy="Give a tracking table, or a file from a provider in docs/inputs.md",
)

_KINDS = (
    TRACAB_DAT,
    TRACAB_JSON,
    Kind("Stats Perform tracking", (r"\A\s*\d+;\d+,\d+,\d+:",), "stats_perform"),
    Kind("FIFA EPTS tracking", (r"\A\s*\d+:[-\d.Na]*,[-\d.,Na]*;",), "epts"),
    Kind("Second Spectrum tracking", _keys("frameIdx", "gameClock"), "second_spectrum"),
    Kind("SkillCorner tracking", _keys("frame", "possession", "data|player_data"), "skillcorner"),
    Kind("Sportec tracking", _tags("Positions", "FrameSet"), "sportec"),
    Kind("PFF tracking", _keys("frameNum", "periodElapsedTime"), "pff"),
    METRICA_HOME,
    METRICA_AWAY,
    HAWK_EYE_PLAYERS,
    HAWK_EYE_BALL,
    SIGNALITY,
    _events("Sportec", _tags("PutDataRequest", "Event")),
    _events("Opta", _tags("Games?", "Event")),
    _events("Stats Perform", (r"\A\s*[<{]", "matchInfo", r'<event\s|"event"\s*:')),
    _events("StatsBomb", _keys("possession_team|freeze_frame|player_nickname")),
    _events("Wyscout", _keys("events", "matchPeriod")),
    _events("Metrica", _keys("data", "subtypes")),
    _events("Impect", _keys("gameTimeInSec|squadHome")),
    _events("DataFactory", _keys("homeTeamId", "scheduledStart")),
    _events("Sportscode", _tags("ALL_INSTANCES")),
    Kind("Opta's match sheet", _tags("SoccerDocument"), remedy=_NOT_TRACKING),
    TRACAB_META,
    PERIODS_XML,
    SECOND_SPECTRUM_META,
    SKILLCORNER_META,
    SPORTEC_META,
    STATS_PERFORM_META,
    EPTS_META,
    PFF_META,
    PFF_ROSTER,
    HAWK_EYE_JSON,
    HAWK_EYE_XML,
    SIGNALITY_META,
    SIGNALITY_VENUE,
    UNKNOWN,
)


def recognise(path: Path) -> Kind | None:
    """None for what may be a table."""
    head = read_head(path, _HEAD_BYTES).decode("utf-8-sig", errors="replace")
    return next((k for k in _KINDS if all(re.search(mark, head) for mark in k.marks)), None)
