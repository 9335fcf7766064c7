"""The columns of the players table. `physical/` fills them in."""

import polars as pl

from playstate.core.game import ACTIONS

# A total needs this share of a player's time on the pitch to be seen; an effective one, known too.
LEAST_SHARE = 0.75


def effective(names: list[str]) -> list[str]:
    """The same measures with the ball in play."""
    return [f"effective_{name}" for name in names]


BANDS = ["walking_m", "jogging_m", "running_m", "high_speed_m", "sprinting_m"]
EFFECTIVE_BANDS = effective(BANDS)
COUNTS = [f"{action}_count" for action in ACTIONS]
_FIRST_LOADS = [
    *("high_speed_count", "sprint_count", "acceleration_count", "deceleration_count"),
    *("high_intensity_m", "high_metabolic_m", "energy_kj_kg"),
]
LOADS = [*_FIRST_LOADS]  # add a measure here, and its columns come last
_FIRST_MEASURES = [
    *("minutes", "seen_minutes", "effective_minutes", "distance_m", "effective_distance_m"),
    *BANDS,
    *EFFECTIVE_BANDS,
    *COUNTS,
]
# Those that add up from match to match.
MEASURES = [*_FIRST_MEASURES, "estimated_m", *LOADS, *effective(LOADS)]
RATES = ["m_per_minute", "m_per_effective_minute"]
TEXTS = ("team", "player", "name", "rates_over", "position", "thresholds")
# New columns go last, so that users' spreadsheets keep working.
_NAMES = [
    *("team", "player", *_FIRST_MEASURES, "name", "estimated_m", *RATES, "rates_over"),
    *("top_speed_kmh", *_FIRST_LOADS, *effective(_FIRST_LOADS), "metabolic_power_w_kg"),
    *("top_speed_share", "position", "thresholds"),
    *(column for name in LOADS[len(_FIRST_LOADS) :] for column in (name, *effective([name]))),
]
COLUMNS = pl.Schema(
    (name, pl.String if name in TEXTS else pl.Int64 if name.endswith("_count") else pl.Float64)
    for name in _NAMES
)
