"""How a simulated match is played. The ranges are wide, so that real play falls inside them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from playstate.core.arrays import Floats

# Lines from the back: (depth from 0 to 1, then each player's place across, from -1 to 1).
_FORMATIONS = (
    ((0, -1, -0.35, 0.35, 1), (0.5, -0.95, -0.28, 0.28, 0.95), (1, -0.25, 0.25)),
    ((0, -1, -0.35, 0.35, 1), (0.35, 0), (0.58, -0.42, 0.42), (0.9, -0.95, 0.95), (1, 0)),
    ((0, -1, -0.35, 0.35, 1), (0.38, -0.25, 0.25), (0.72, -0.9, 0, 0.9), (1, 0)),
    ((0, -0.55, 0, 0.55), (0.25, -1.1, 1.1), (0.5, -0.45, 0, 0.45), (1, -0.25, 0.25)),
    ((0, -0.55, 0, 0.55), (0.3, -1.1, 1.1), (0.45, -0.25, 0.25), (0.9, -0.6, 0.6), (1, 0)),
)


@dataclass(frozen=True)
class Style:
    """Arrays have a value for each of the 22 players; team-mates share their team's."""

    slot: NDArray[np.complex128]  # depth + i · across
    length_m: Floats  # of the block without the ball
    half_width_m: Floats
    attacking_half_width_m: Floats
    attacking_length_m: Floats
    line_height_m: Floats
    slide: Floats  # how far the block follows the ball across
    marking: Floats
    pressing: Floats
    reaction_s: Floats
    walk_ms: Floats
    pace: float
    agility_s: float
    drift_m: Floats  # some keep their place, and some roam
    fidget_ms: Floats
    sweeping: Floats  # how far the goalkeeper comes out, from -1 to 1
    anticipation: float  # how much of the coming pass the others read from the passer
    flow_ms: float  # how strongly everybody is drawn after the ball
    holding: float  # how long the ball is kept, against the script
    ball_ms: float
    dawdling: float
    roaming_m: float
    restlessness: float  # how lively players stay while the ball is dead
    patience: float  # the tempo below which play at the back comes to a lull
    hope_s: float  # how long a ball that is going out is still chased
    spacing_ms: float  # how strongly team-mates keep apart
    sharpness: float  # how much more quickly those at the ball turn than the others
    relaxing: float = 0.0  # from 0 to 1, how far players switch off while the ball is dead


Styles = Callable[[np.random.Generator], Style]


def random_style(rng: np.random.Generator) -> Style:
    def by_team(low: float, high: float) -> Floats:
        return np.repeat(rng.uniform(low, high, 2), 11)

    slots = []
    for formation in rng.integers(len(_FORMATIONS), size=2):
        slots += [0j] + [complex(depth, y) for depth, *ys in _FORMATIONS[formation] for y in ys]
    return Style(
        slot=np.array(slots) + 0.06 * rng.standard_normal(44).view(complex),
        length_m=by_team(25, 41),
        half_width_m=by_team(16, 25),
        attacking_half_width_m=by_team(27, 41),
        attacking_length_m=by_team(40, 58),
        line_height_m=by_team(-4, 5),
        slide=by_team(0.3, 0.58),
        marking=by_team(0.25, 1.0),
        pressing=by_team(0.25, 1.1),
        reaction_s=rng.uniform(0.15, 0.45) * rng.uniform(0.7, 1.8, 22),
        walk_ms=rng.uniform(1.1, 1.5) * rng.uniform(0.85, 1.15, 22),
        pace=rng.uniform(0.66, 1.25),
        agility_s=rng.uniform(0.5, 1.0),
        drift_m=rng.uniform(2.2, 4.2) * rng.lognormal(0, 0.4, 22),
        fidget_ms=rng.uniform(0.3, 1.05) * rng.lognormal(0, 0.3, 22),
        sweeping=by_team(-0.8, 1),
        anticipation=rng.uniform(0.3, 0.9),
        flow_ms=rng.uniform(0.15, 0.8),
        holding=rng.uniform(0.55, 0.9),
        ball_ms=rng.uniform(11.5, 16),
        dawdling=rng.uniform(0.45, 1.1),
        restlessness=rng.uniform(0.5, 1.8),
        patience=rng.uniform(-1.7, -0.5),
        hope_s=rng.uniform(0.4, 2),
        spacing_ms=rng.uniform(0.8, 2.6),
        sharpness=rng.uniform(1.2, 2.1),
        roaming_m=rng.uniform(0.5, 2.5),
    )


def brisk_style(rng: np.random.Generator) -> Style:
    """Play seldom slackens, restarts come soon, and players stroll until they do.

    With lulls and jostling in every match, a network takes a quick goal kick for a lull.
    """
    return replace(
        random_style(rng),
        patience=rng.uniform(-3, -1.2),
        dawdling=rng.uniform(0.3, 1),
        roaming_m=rng.uniform(1, 4),
        relaxing=rng.uniform(0.4, 1),
    )
