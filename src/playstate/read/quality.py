"""What reading found and mended, for the summary's data quality."""

from collections import Counter
from typing import Any

import numpy as np

from playstate.match import Period, Player
from playstate.read.samples import BallStatus

_DROPPED = {
    "stray_timestamps": "positions had no period or time, or a time far from all others",
    "stray_positions": "positions were far off the pitch",
    "stray_ball_positions": "positions of the ball were far off the pitch or the period",
    "missing_markers": "positions at exactly (0, 0) stood for a missing player",
    "conflicting_positions": "times had one player in two places",
    "outside_roster_times": "positions were outside the roster's on and off times",
    "extrapolated_positions": "positions were the provider's guesses for players out of view",
}
_GAP_S = 2.0
_NEARLY_A_HALF_S = 2400


def count_seen(period: Period, players: tuple[Player, ...]) -> dict[str, int]:
    """How many of each team are usually seen in a frame."""
    seen = ~np.isnan(period.positions[:: max(1, len(period.time) // 2000), :, 0])
    team = np.array([player.team for player in players])
    teams = dict.fromkeys(player.team for player in players)
    return {name: int(np.median(seen[:, team == name].sum(axis=1))) for name in teams}


def is_live_frames_only(
    periods: list[Period], players: tuple[Player, ...], status: BallStatus | None
) -> bool:
    """Whole teams are tracked, yet the frames stop as often and as long as play does."""
    steps = np.concatenate([np.diff(period.time) for period in periods])
    gaps, span_s = steps[steps > _GAP_S], steps.sum()
    if status is not None and np.isfinite(status.in_play).any():
        return len(gaps) > 0 and not (status.in_play == 0).any()
    if len(gaps) < max(3, span_s / 240) or gaps.sum() < 0.12 * span_s:
        return False
    # Broadcast tracking has such gaps too, at replays, but it sees only part of each team.
    return all(max(count_seen(period, players).values()) >= 10 for period in periods)


def describe(
    periods: list[Period],
    players: tuple[Player, ...],
    dropped: Counter[str],
    live_frames_only: bool,
    notes: list[str],
) -> dict[str, Any]:
    notes = list(notes)
    seen = {period.number: count_seen(period, players) for period in periods}
    for number, teams in seen.items():
        for team, count in teams.items():
            if not 9 <= count <= 11:
                notes.append(f"Period {number} usually has {count} players of {team} in a frame.")
    whole_first_half = len(periods) == 1 and _NEARLY_A_HALF_S < np.ptp(periods[0].time) < 4000
    expected = range(1, max(*seen, 1 + whole_first_half) + 1)
    notes += [f"Period {n} is missing." for n in expected if n not in seen]
    notes += [f"Left out: {dropped[key]:,} {why}." for key, why in _DROPPED.items() if dropped[key]]
    if live_frames_only:
        notes.append(
            "The file seems to hold only frames with the ball in play, so there is no effective"
            " time. Export it with the dead-ball frames."
        )
    return {
        "frame_rate_hz": round(1 / max(periods, key=lambda period: len(period.time)).frame_s, 2),
        "usual_players_seen": {str(number): teams for number, teams in seen.items()},
        "dropped": {key: int(dropped[key]) for key in _DROPPED if dropped[key]},
        "live_frames_only": live_frames_only,
        "notes": notes,
    }
