"""The action decoder's settings."""

from dataclasses import dataclass

from playstate.models.file import Model


@dataclass(frozen=True)
class ActionSettings:
    """Chosen by cross-validation, and kept by name in a model's card, under `weights`."""

    frames: float = 0.07  # neighbouring frames repeat each other, so each counts for little
    touches: float = 0.8
    flight: float = 1.1
    per_possession: float = 0.3
    # The score of a ball that comes back to the same player, as after a header. None forbids it.
    to_self: float | None = None
    # Above 0, the evidence says who restarted play and when, up to this long after the stoppage.
    restart_slack_s: float = 0.0
    cross_by_geometry: float = 0.85  # the rest is by the evidence
    # How much likelier a spell's last touch is a shot, if a kick-off or a goal kick follows.
    shot_before_kick_off: float = 300.0
    shot_before_goal_kick: float = 5.0
    # The final path trades its own score against the chance that each of its actions is right.
    hedging: float = 4.0
    break_even: float = 0.45
    doubt: float = 0.2  # the share of an action's chance that ignores the rules of the game
    positions_beside_ball: float = 0.2
    least_confidence: float = 0.25
    confidence_slope: float = 0.6
    confidence_shift: float = -0.35
    ball_confidence_slope: float = 1.0  # where the ball is seen
    ball_confidence_shift: float = 0.3

    @classmethod
    def of(cls, model: Model) -> "ActionSettings":
        return cls(**model.card.settings.get("weights", {}))
