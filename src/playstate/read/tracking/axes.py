"""Tells whether a table's x runs across the pitch rather than along it."""

import numpy as np
import polars as pl

from playstate.core.errors import Refusal
from playstate.read.tracking.samples import Samples

_MOST_ROWS = 40_000
_FEWEST_PLAYERS = 7
_SHORTEST_S = 20
_SHORTEST_FOR_ONE_KEEPER_S = 100
_SHORTEST_FOR_FLOW_S = 240
# As shares of how far all the players reach along an axis.
_KEEPER_GAP = 0.1
_KEEPER_OFF_CENTRE = 0.15
_KEEPER_SIDEWAYS = 0.3
_KEEPER_TO_AND_FRO = 0.06
_WIDEST_PITCH_M = 76


def are_swapped(source: str, people: Samples, knows_units: bool) -> bool:
    """Goalkeepers stay at the ends, and play flows from end to end. It holds in any units."""
    if len(people) > _MOST_ROWS:
        people = people.take(
            np.sort(np.random.default_rng(0).integers(len(people), size=_MOST_ROWS))
        )
    people = people.keep(people.period == np.bincount(people.period).argmax())
    rows = pl.DataFrame({"track": people.track, "x": people.x, "y": people.y})
    edges = {"low": 0.05, "usual": 0.5, "high": 0.95}
    places = rows.group_by("track").agg(
        pl.len(),
        *(pl.col("x", "y").quantile(q).name.suffix(f"_{name}") for name, q in edges.items()),
    )
    places = places.filter(pl.col("len") >= pl.col("len").max() / 2).sort("track")
    low, high = np.quantile([people.x, people.y], [0.005, 0.995], axis=1)
    reach, seconds = high - low, np.ptp(np.quantile(people.time, [0.01, 0.99]))
    if len(places) < _FEWEST_PLAYERS or seconds < _SHORTEST_S or not reach[1] > 0.9 * reach[0] > 0:
        return False
    least, usual, most = (places.select(f"x_{n}", f"y_{n}").to_numpy() for n in edges)
    usual, roams = (usual - low) / reach, (most - least) / reach
    if _count_keepers(usual, roams):
        return False
    keepers = _count_keepers(usual[:, ::-1], roams[:, ::-1])
    if keepers == 2 or (keepers and seconds > _SHORTEST_FOR_ONE_KEEPER_S):
        return True
    if reach[1] < 1.2 * reach[0]:
        return False
    along_x, along_y = np.median(most - least, axis=0)
    if seconds > _SHORTEST_FOR_FLOW_S and along_y > 1.4 * along_x:
        return True
    if not knows_units and low[0] > -5 and high[0] < 70 and _WIDEST_PITCH_M < high[1] < 110:
        raise Refusal(
            source,
            f"positions (x up to {high[0]:.0f}, y up to {high[1]:.0f}) fit both a 0-100 scale and"
            " metres with x across the pitch",
            "Say which with --units 0-100, or with --columns x=y,y=x",
        )
    return False


def _count_keepers(usual: np.ndarray, roams: np.ndarray) -> int:
    """At how many ends of the first axis one player stays far behind all, and near the middle."""
    order = np.argsort(usual[:, 0])
    return sum(
        bool(
            abs(usual[last, 0] - usual[next_to_last, 0]) > _KEEPER_GAP
            and abs(usual[last, 1] - 0.5) < _KEEPER_OFF_CENTRE
            and roams[last, 1] < _KEEPER_SIDEWAYS
            and roams[last, 0] > _KEEPER_TO_AND_FRO
        )
        for last, next_to_last in (order[:2], order[:-3:-1])
    )
