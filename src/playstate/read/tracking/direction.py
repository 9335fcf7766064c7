"""The direction of play, where the user sets it, and that a period has only one."""

import re
from collections.abc import Sequence

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints
from playstate.core.errors import Refusal
from playstate.core.match import Period
from playstate.read.tracking.frames import each_second

_WAYS = {"right": 1, "+x": 1, "left": -1, "-x": -1}
# Over this long, a team stands clearly nearer its own goal than its rivals do.
_SETTLED_S = 600
_CLEARLY_M = 1.5
_SHORTEST_S = 300
_FEWEST_PLAYERS = 5
_REVERSED = -0.6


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


def refuse_a_change_of_ends(
    source: str, period: Period, team: Ints, identified: Bools, remedy: str
) -> None:
    """Two halves numbered as one would get goal kicks, shots and minutes wrong."""
    x = each_second(period)[1][..., 0]
    if len(x) < _SHORTEST_S:
        return
    for parts in (3, 6):
        early, *_, late = np.array_split(x, parts)
        if len(early) >= _SHORTEST_S / 3 and _are_turned(early, late, team, identified):
            raise Refusal(source, f"the players change ends within period {period.number}", remedy)


def _are_turned(early: Floats, late: Floats, team: Ints, identified: Bools) -> bool:
    """Those who were behind the others are now ahead of them, as players and as teams."""
    (before, was_seen), (after, is_seen) = _depths(early), _depths(late)
    if len(early) >= _SETTLED_S and all(
        (team[seen] == k).any() for seen in (was_seen, is_seen) for k in (0, 1)
    ):
        leads = [
            depth[seen & (team == 0)].mean() - depth[seen & (team == 1)].mean()
            for depth, seen in ((before, was_seen), (after, is_seen))
        ]
        if leads[0] * leads[1] < 0 and min(np.abs(leads)) > _CLEARLY_M:
            return True
    both = was_seen & is_seen & identified
    before, after = before[both], after[both]
    if len(before) < _FEWEST_PLAYERS or min(before.std(), after.std()) < _CLEARLY_M:
        return False
    return bool(np.corrcoef(before, after)[0, 1] < _REVERSED)


def _depths(x: Floats) -> tuple[Floats, Bools]:
    """How far each player usually is to the right of all, and who is seen enough to say."""
    seen = ~np.isnan(x)
    middle = np.nansum(x, axis=1, keepdims=True) / seen.sum(axis=1, keepdims=True).clip(1)
    seconds = seen.sum(axis=0)
    return np.nansum(x - middle, axis=0) / seconds.clip(1), seconds > seconds.max() / 2
