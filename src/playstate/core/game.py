"""Football's own words and measures."""

from collections.abc import Sequence
from dataclasses import dataclass

ACTIONS = ("drive", "pass", "cross", "throw_in", "shot", "header", "tackle", "block")
KICKS = ("pass", "cross", "throw_in", "shot", "header")
RESTARTS = ("kick_off", "goal_kick", "free_kick", "corner", "penalty", "throw_in", "drop_ball")
AFTER_GOING_OUT = ("throw_in", "goal_kick", "corner")
# Outcomes that only a reviewer or a provider gives. With one of the second, a header is a shot.
GOAL_OUTCOMES = ("goal", "own_goal")
SHOT_OUTCOMES = ("goal", "saved", "missed", "blocked")

NEARLY_A_TEAM = 9  # players
SHORTEST_DRIVE_S = 0.3
FASTEST_BALL_MS = 45.0
# Any action but a drive spans its touch and this much either side: seven frames at 25 Hz.
TOUCH_HALF_SPAN_S = 0.14

PENALTY_AREA_DEPTH_M = 16.5
PENALTY_AREA_HALF_WIDTH_M = 20.16
PENALTY_SPOT_M = 11.0
GOAL_AREA_DEPTH_M = 5.5
GOAL_AREA_HALF_WIDTH_M = 9.16
GOAL_HALF_WIDTH_M = 3.66
CENTRE_CIRCLE_RADIUS_M = 9.15


def sides_of(teams: Sequence[str]) -> list[str]:
    """Both teams of a match. One that was not tracked is `opponent`."""
    return [*teams, "other team" if "opponent" in teams else "opponent"][:2]


@dataclass(frozen=True)
class Pitch:
    """Metres. The origin is the centre spot, and x runs along the length."""

    length: float = 105.0
    width: float = 68.0


# Shirts as video shows them on a bright day, in RGB.
KIT_COLOURS = {
    "white": (205, 208, 210), "grey": (125, 128, 128), "black": (40, 42, 44),
    "red": (195, 50, 55), "maroon": (105, 35, 50), "orange": (225, 120, 45),
    "yellow": (215, 195, 55), "green": (45, 135, 75), "lime": (175, 230, 130),
    "sky blue": (145, 195, 230), "blue": (55, 85, 180), "navy": (38, 52, 90),
    "purple": (120, 60, 160), "pink": (230, 110, 170),
}  # fmt: skip
