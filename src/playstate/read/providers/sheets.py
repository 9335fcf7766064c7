"""Match sheets, pitch sizes and periods, from the providers' match data as kloppy parses it."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

from playstate.core.files import read_bytes
from playstate.core.game import Pitch
from playstate.read.providers.errors import calling_kloppy
from playstate.read.providers.rows import TEAMS, Member, pitch_of


def load_metadata(load: Callable[..., Any], path: Path, no_frames: bytes = b"") -> Any:
    """kloppy has no loader for match data alone, so it gets a tracking file without frames."""
    content = read_bytes(path).removeprefix(b"\xef\xbb\xbf").lstrip()
    with calling_kloppy(path, "a provider's match data"):
        return load(io.BytesIO(content), io.BytesIO(no_frames)).metadata


def member(player: Any, key: object) -> Member:
    """From a kloppy Player."""
    team = player.team.ground.value
    role = str(player.starting_position or "Unknown")
    made_up = str(player.player_id) == f"{team}_{player.jersey_no}"
    return Member(
        team,
        key,
        player.jersey_no,
        None if made_up else player.player_id,
        player.name or " ".join(filter(None, (player.first_name, player.last_name))) or None,
        None if role == "Unknown" else role.lower(),
    )


def members(metadata: Any, key: str) -> list[Member]:
    """`key` is the attribute of a kloppy Player by which the frames call them."""
    return [member(p, getattr(p, key)) for team in metadata.teams for p in team.players]


def clubs(metadata: Any) -> list[str | None]:
    names = {team.ground.value: team.name for team in metadata.teams}
    return [names.get(team) for team in TEAMS]


def stated_pitch(metadata: Any) -> Pitch | None:
    return pitch_of(metadata.pitch_dimensions.pitch_length, metadata.pitch_dimensions.pitch_width)


def frame_clock(metadata: Any) -> dict[str, pl.Expr]:
    """`period` and `time` from a column `frame`; null outside the periods."""
    period, first = pl.lit(None, pl.Int64), pl.lit(None, pl.Int64)
    for one in metadata.periods:
        start, end = (
            round(moment.total_seconds() * metadata.frame_rate)
            for moment in (one.start_timestamp, one.end_timestamp)
        )
        inside = pl.col("frame").is_between(start, end)
        period = pl.when(inside).then(one.id).otherwise(period)
        first = pl.when(inside).then(start).otherwise(first)
    return {"period": period, "time": (pl.col("frame") - first) / metadata.frame_rate}
