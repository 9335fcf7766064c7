"""Objects that a table puts in neither team: the ball under some other name, or nobody we need."""

from collections import Counter
from dataclasses import replace

import numpy as np

from playstate.read.blocks import count_each, look_up
from playstate.read.tracking.samples import BALL, NOT_PLAYING, RawTracking, Samples

_FEWEST_IN_A_TEAM = 4
_MOST_CANDIDATES = 8
# The ball's quicker moments, against a player's. A referee's are the same as a player's.
_QUICK_SHARE = 0.9
_LEAST_RATIO = 1.8
_FEWEST_STEPS = 20


def without_the_teamless(raw: RawTracking) -> RawTracking:
    """Such an object is the ball if the table names none, and it alone moves like one."""
    sizes = Counter(track.team for track in raw.tracks)
    is_teamless = np.array([track.team == NOT_PLAYING for track in raw.tracks], bool)
    is_alone = np.array([sizes[t.team] == 1 and t.identified for t in raw.tracks], bool)
    candidates = is_teamless | (is_alone & (max(sizes.values(), default=0) >= _FEWEST_IN_A_TEAM))
    if BALL not in raw.tracks and 0 < candidates.sum() <= _MOST_CANDIDATES and not candidates.all():
        raw = _with_ball_named(raw, candidates)
    kept = np.array([track.team != NOT_PLAYING for track in raw.tracks], bool)
    if kept.all():
        return raw
    samples = raw.samples.keep(look_up(kept, raw.samples.track))
    place = (np.cumsum(kept) - 1).astype(samples.track.dtype)
    return replace(
        raw,
        tracks=tuple(track for track in raw.tracks if track.team != NOT_PLAYING),
        samples=replace(samples, track=look_up(place, samples.track)),
        dropped=raw.dropped + Counter(no_team=len(raw.samples) - len(samples)),
    )


def _with_ball_named(raw: RawTracking, candidates: np.ndarray) -> RawTracking:
    rows = count_each(raw.samples.track, len(raw.tracks)) * ~candidates
    players = np.argsort(-rows, kind="stable")[: min(7, np.count_nonzero(rows))]
    usual = np.median([_quick_speed(raw.samples, at) for at in players])
    balls = [
        at
        for at in np.flatnonzero(candidates).tolist()
        if _quick_speed(raw.samples, at) > _LEAST_RATIO * usual > 0
    ]
    if len(balls) != 1:
        return raw
    tracks = tuple(BALL if at == balls[0] else track for at, track in enumerate(raw.tracks))
    note = "An object in neither team moves like the ball, and is read as the ball."
    return replace(raw, tracks=tracks, notes=[*raw.notes, note])


def _quick_speed(samples: Samples, track: int) -> float:
    """In the table's own units, over half seconds, so that jitter has no say."""
    own = samples.take(np.flatnonzero(samples.track == track))
    own = own.keep(np.isfinite(own.time + own.x + own.y))
    own = own.take(np.lexsort((own.x, own.time, own.period)))
    if (np.diff(own.time) == 0).sum() > 0.05 * len(own):
        return 0.0  # several objects under one name
    own = own.keep(np.diff(np.floor(own.time * 2), prepend=-np.inf) != 0)
    speeds = np.hypot(np.diff(own.x), np.diff(own.y)) / np.abs(np.diff(own.time))
    return float(np.quantile(speeds, _QUICK_SHARE)) if len(speeds) >= _FEWEST_STEPS else 0.0
