"""The kinds of input: what each cannot show, and which of a model's scores hold for it.

All follows from the summary's data quality, so it is known for a folder of any release.
"""

from dataclasses import dataclass
from typing import Any

import polars as pl

_LEAST_FULL_RATE_HZ = 2.5
LEAST_PLAYERS_IN_FULL_VIEW = 18
_LEAST_BALL_SHARE = 0.3  # a good ball track is often absent from every stoppage
_WHOLE_REVIEW_SHARE = 0.9
_CHALLENGES = ("tackle", "block")
_NEED_RIVALS = ("cross", "shot", "header", *_CHALLENGES)


@dataclass(frozen=True)
class InputKind:
    name: str
    words: str  # these follow "from"
    hidden_actions: tuple[str, ...] = ()
    shows_lost_balls: bool = True  # or else pass completion and possession are unknown
    at_least: str | None = None  # the kind whose scores it borrows, as a floor
    caveat: str = ""  # follows the data that a score was measured on


INPUT_KINDS = {
    kind.name: kind
    for kind in (
        InputKind("ball", "both teams and the ball"),
        InputKind("both_teams", "both teams, with no ball", _CHALLENGES),
        InputKind("camera_ball", "a camera's view, with the ball", _CHALLENGES),
        InputKind("camera", "a camera's view, with no ball", _CHALLENGES),
        InputKind("low_rate", "both teams, at a low rate", _CHALLENGES),
        InputKind(
            "one_team",
            "one team",
            _NEED_RIVALS,
            shows_lost_balls=False,
            caveat=", cut to one team with no ball",
        ),
        InputKind(
            "one_team_low_rate",
            "one team, at a low rate",
            ("drive", "pass", *_NEED_RIVALS),  # a watch's noise can hide half of the touches
            shows_lost_balls=False,
            caveat="; real watches are noisier",
        ),
        InputKind("video", "video alone", _CHALLENGES, caveat="; real video is likely to be worse"),
    )
}
_NO_VIDEO = ", without the video"
_WITH_VIDEO = InputKind("with_video", "tracking and video", at_least="both_teams", caveat=_NO_VIDEO)
_ONE_TEAM_WITH_VIDEO = InputKind(
    "one_team_with_video", "one team and video", at_least="one_team", caveat=_NO_VIDEO
)
# A score that names no kind was measured on these.
_WHOLE = ("ball", "both_teams")
_SCORED_BY_KIND = ("status", "actions")


def input_kind(summary: dict[str, Any]) -> InputKind:
    """One system tracks a whole match, so the first period speaks for all."""
    quality = summary["data_quality"]
    period = quality["periods"][0]
    in_view = [side["players_usually_seen"] for side in period["teams"]]
    is_slow = period["rate_hz"] < _LEAST_FULL_RATE_HZ or "slow_updates" in quality["reading"]
    has_ball = summary["ball_used"] and period["ball_seen_share"] >= _LEAST_BALL_SHARE
    added = quality["reading"].get("added_by_video", ())
    if "opponents" in added:
        return _ONE_TEAM_WITH_VIDEO
    if "ball" in added and has_ball and all(in_view) and len(in_view) > 1:
        return _WITH_VIDEO
    if "from_video" in quality["reading"]:
        name = "video"
    elif sum(map(bool, in_view)) < 2:
        name = "one_team_low_rate" if is_slow else "one_team"
    elif is_slow:
        name = "low_rate"
    elif sum(in_view) < LEAST_PLAYERS_IN_FULL_VIEW:
        name = "camera_ball" if has_ball else "camera"
    else:
        name = "ball" if has_ball else "both_teams"
    return INPUT_KINDS[name]


def unknown_actions(summary: dict[str, Any], actions: pl.DataFrame | None) -> list[str]:
    """The classes whose counts are unknown, not 0.

    One stray row does not make a class known. A provider's events or a video model do, if they
    name it, and so does a review of the whole match.
    """
    checked_s = (summary.get("review") or {}).get("checked_s", {}).get("actions", 0)
    if checked_s and checked_s >= _WHOLE_REVIEW_SHARE * summary["total"]["duration_s"]:
        return []
    sees_more = "events" in summary or any(card["task"] == "video" for card in summary["models"])
    named = set(actions["action"]) if sees_more and actions is not None else set()
    return [name for name in input_kind(summary).hidden_actions if name not in named]


def scores_for(kind: InputKind, card: dict[str, Any]) -> list[dict[str, Any]]:
    """Those of a card's headlines that were measured on this kind of input."""
    name = kind.at_least or kind.name
    is_general = name in _WHOLE or card["task"] not in _SCORED_BY_KIND
    return [
        row | {"data": row["data"] + kind.caveat * (card["task"] in _SCORED_BY_KIND)}
        for row in card["scores"].get("headlines", ())
        if (row["input"] == name if "input" in row else is_general)
    ]


def describe_input(summary: dict[str, Any], actions: pl.DataFrame | None) -> dict[str, Any]:
    """The summary's `input`."""
    kind = input_kind(summary)
    return {
        "kind": kind.name,
        "description": kind.words,
        "unknown_actions": unknown_actions(summary, actions),
        "shows_lost_balls": kind.shows_lost_balls,
        "accuracy": [
            {"task": card["task"], **{key: row[key] for key in ("measure", "value", "data")}}
            for card in summary["models"]
            for row in scores_for(kind, card)
        ],
    }
