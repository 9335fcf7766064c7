"""The status decoder's settings."""

from dataclasses import dataclass

from playstate.models.file import Model


@dataclass(frozen=True)
class StatusSettings:
    """Chosen by cross-validation, and kept by name in a model's card, under `weights`."""

    frames_per_s: float = 0.4  # neighbouring frames repeat each other, so each counts for little
    edges: float = 0.5
    unseen_edge: float = 0.0  # the logit of a start or an end that lies outside the file
    per_stoppage: float = 3.0
    brief_play: float = 14.0  # the cost of a free kick whose play ends at once, for no clear cause
    pace_share: float = 0.25  # of the second opinion in `pace`; the rest is the network's
    dead_bias: float = 0.6  # on unseen play the network misses more stoppages than it invents
    # Players ease off before the ball crosses the line, so with no ball a start is put this late.
    start_delay_s: float = 0.0
    shortest_stoppage_s: float = 2.0
    usual_durations: bool = True  # False in a simulated game, whose stoppages follow other rules
    longest_blink_s: float = 0.0  # so short a loss of the players is bridged
    confidence_slope: float = 0.75
    confidence_shift: float = -1.5

    @classmethod
    def of(cls, model: Model) -> "StatusSettings":
        return cls(**model.card.settings.get("weights", {}))
