"""The direction of play, where the user sets it."""

import re
from collections.abc import Sequence

from playstate.errors import Refusal

_WAYS = {"right": 1, "+x": 1, "left": -1, "-x": -1}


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
