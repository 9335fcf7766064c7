"""What reading found and mended, for the summary's data quality."""

from collections import Counter
from typing import Any

import numpy as np

from playstate.core.arrays import Floats, length
from playstate.core.errors import Refusal
from playstate.core.limits import is_slow
from playstate.core.match import Period, Player
from playstate.read.clock import is_too_slow
from playstate.read.names import natural
from playstate.read.tracking.frames import each_second
from playstate.read.tracking.samples import BALL, BallStatus

_DROPPED = {
    "stray_timestamps": "positions with no period or time, or a time far from all others",
    "stray_positions": "positions far off the pitch",
    "stray_ball_positions": "positions of the ball far off the pitch or outside the period",
    "missing_markers": "positions at exactly (0, 0) that stand for a missing player",
    "conflicting_positions": "times at which one player is in two places",
    "outside_roster_times": "positions outside the roster's on and off times",
    "held_positions": "positions that the tracker held after losing a player, or while it froze",
    "no_team": "positions of objects in neither team",
    "not_match_time": "positions before a kick-off, after a final whistle or in a shoot-out",
    "substitutes": "positions of substitutes by the touchline",
    "no_fix": "samples without a satellite fix",
    "extrapolated_positions": "positions that the provider guessed for players out of view",
}
# These are left out of most matches of their kind, so they are counted but need no note.
_EXPECTED = (
    "outside_the_periods",
    "away_from_the_pitch",
    "bench",
    "not_players",
    "repeated_positions",
)
# Counts that the summaries of release 0.1.0 lack.
LATER_COUNTS = (
    "held_positions",
    "no_team",
    "not_match_time",
    "substitutes",
    "not_players",
    "repeated_positions",
)
_GAP_S = 2.0
_LEAST_RUN_MS = 1.8


def is_live_frames_only(
    periods: list[Period],
    players: tuple[Player, ...],
    status: BallStatus | None,
    stale: dict[int, Floats],
) -> bool:
    """Whole teams are tracked, yet the frames stop as often and as long as play does.

    `stale` has each period's frames in which the feed froze. Those are no gaps in the file.
    """
    steps = np.concatenate([np.diff(np.union1d(p.time, stale.get(p.number, []))) for p in periods])
    gaps, span_s = steps[steps > _GAP_S], steps.sum()
    if status is not None and np.isfinite(status.in_play).any():
        return len(gaps) > 0 and not (status.in_play == 0).any()
    if len(gaps) < max(3, span_s / 240) or gaps.sum() < 0.12 * span_s:
        return False
    if _resumes_in_full_flow(periods):  # so the gaps are dropouts
        return False
    # Broadcast tracking has such gaps too, at replays, but it sees only part of each team.
    return all(fullest_team(period, players) >= 10 for period in periods)


def _resumes_in_full_flow(periods: list[Period]) -> bool:
    """After most gaps the players are running harder than they do at a restart."""
    paces, after_gaps = [], []
    for time, places in map(each_second, periods):
        seconds, moved = np.diff(time), length(np.diff(places, axis=0))
        pace = np.nansum(moved, axis=1) / np.isfinite(moved).sum(axis=1).clip(min=1) / seconds
        paces += pace[seconds <= _GAP_S].tolist()
        after_gaps += pace[1:][seconds[:-1] > _GAP_S].tolist()
    return bool(paces and after_gaps) and np.median(after_gaps) > 1.1 * np.quantile(paces, 0.25)


def fullest_team(period: Period, players: tuple[Player, ...]) -> float:
    """How many of the better-seen team are usually in a frame."""
    seen = ~np.isnan(period.positions[:: max(1, len(period.time) // 2000), :, 0])
    team = np.array([player.team for player in players])
    return max(float(np.median(seen[:, team == name].sum(axis=1))) for name in set(team))


def too_slow(periods: list[Period]) -> list[str]:
    """A note, if the frames are too far apart to show any movement."""
    slow = [p.frame_s for p in periods if len(p.time) > 10 and is_too_slow(p.frame_s)]
    return [f"Frames are {max(slow):.3g} s apart, too far to tell what happened."] if slow else []


def refuse_frames_as_seconds(source: str, periods: list[Period]) -> None:
    """Frame numbers pass for a file of one frame a second, but then nobody ever runs."""
    for period in (each for each in periods if is_slow(each.frame_s) and len(each.time) > 10):
        speed = length(np.diff(period.positions, axis=0)) / np.diff(period.time)[:, None]
        if np.isfinite(speed).any() and np.nanquantile(speed, 0.98) < _LEAST_RUN_MS:
            raise Refusal(
                source,
                f"period {period.number} has {1 / period.frame_s:.3g} frames a second, and at that"
                " rate nobody moves faster than a walk",
                "Give time in seconds. If it counts frames, divide it: --columns time=NAME/25",
            )


def never_playing(worn: tuple[Player, ...], playing: tuple[Player, ...]) -> list[str]:
    """A note, since a unit with no fix or a wrong clock looks just like an unused substitute."""
    seen = {(player.team, player.id) for player in (*playing, BALL)}
    unused = sorted((track.id for track in worn if (track.team, track.id) not in seen), key=natural)
    return [f"Never on the pitch in the periods: {', '.join(unused)}."] if unused else []


def describe(dropped: Counter[str], live_frames_only: bool, notes: list[str]) -> dict[str, Any]:
    counts = {key: int(dropped[key]) for key in (*_DROPPED, *_EXPECTED) if dropped[key]}
    left_out = [
        f"Left out: {what} ({counts[key]:,})." for key, what in _DROPPED.items() if key in counts
    ]
    return {"dropped": counts, "live_frames_only": live_frames_only, "notes": notes + left_out}


def how_much_was_filmed(periods: list[Period]) -> dict[str, float]:
    """For tracking from a video, in which a frame with no camera has no rows."""
    frames = sum(len(period.time) for period in periods)
    lost_s = whole_s = 0.0
    for period in periods:
        steps = np.diff(period.time)
        lost_s += float((steps[steps > 1.6 * period.frame_s] - period.frame_s).sum())
        whole_s += float(steps.sum()) + period.frame_s
    players = sum(int(np.isfinite(period.positions[..., 0]).sum()) for period in periods)
    balls = sum(
        int(np.isfinite(each.ball[:, 0]).sum()) for each in periods if each.ball is not None
    )
    return {
        "pitch_in_view_share": round(1 - lost_s / whole_s, 3),
        "players_in_view": round(players / frames, 1),
        "ball_seen_share": round(balls / frames, 3),
    }
