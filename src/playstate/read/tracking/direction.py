"""The direction of play, where the user sets it, and that a period has only one."""

import re
from collections.abc import Sequence

import numpy as np

from playstate.core.errors import Refusal
from playstate.core.match import Period, Player

_WAYS = {"right": 1, "+x": 1, "left": -1, "-x": -1}
# Over this long, a team stands clearly nearer its own goal than its rivals do.
_SETTLED_S = 600
_CLEARLY_M = 1.5


def parse_direction(direction: str | Sequence[str] | None) -> dict[int, int]:
    """By period, the way that the first team attacks. The teams change ends at each half-time."""
    words = re.split(r"[,;\s]+", direction.strip()) if isinstance(direction, str) else direction
    ways = [_WAYS.get(str(word).lower(), 0) for word in words or ()]
    if not all(ways):
        raise Refusal(
            "--direction",
            f"{direction!r} is not a direction",
            "Say which way the first team attacks in period 1, right or left, or give one for"
            " each period: right,left,left,right",
        )
    if len(ways) in (1, 3):
        ways.append(-ways[-1])
    return dict(enumerate(ways, 1))


def refuse_a_change_of_ends(source: str, players: Sequence[Player], period: Period) -> None:
    """Two halves numbered as one would get goal kicks, shots and minutes wrong."""
    each_second = period.positions[:: max(1, round(1 / period.frame_s)), :, 0]
    is_first = np.array([player.team == players[0].team for player in players])
    sides = [each_second[:, side] for side in (is_first, ~is_first)]
    both_seen = np.all([(~np.isnan(side)).any(axis=1) for side in sides], axis=0)
    if both_seen.sum() < 3 * _SETTLED_S:
        return
    ours, theirs = (np.nanmean(side[both_seen], axis=1) for side in sides)
    early, _, late = (part.mean() for part in np.array_split(ours - theirs, 3))
    if early * late < 0 and min(abs(early), abs(late)) > _CLEARLY_M:
        cause = f"the teams change ends within period {period.number}"
        raise Refusal(source, cause, "Give each half its own number in the column period")
