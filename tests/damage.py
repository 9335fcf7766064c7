"""Real play, damaged in the ways that trackers damage it. Each takes and gives a `Tracks`."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl

from playstate.demo import EXCERPT
from playstate.read import read_match


@dataclass(frozen=True)
class Tracks:
    time: np.ndarray
    xy: np.ndarray  # (frames, players, 2)
    who: tuple  # each column's team and id

    @property
    def rate(self):
        return round(1 / np.median(np.diff(self.time)), 3)

    def table(self, period=1):
        team, player = (pl.Series(names) for names in zip(*self.who, strict=True))
        frame, column = np.nonzero(~np.isnan(self.xy[..., 0]))
        x, y = self.xy[frame, column].T
        rows = {"period": period, "time": self.time[frame], "x": x, "y": y}
        return pl.DataFrame(rows).with_columns(team=team[column], player=player[column])

    def where(self, frames=slice(None), columns=slice(None)):
        who = tuple(map(tuple, np.array(self.who)[columns].tolist()))
        return Tracks(self.time[frames], self.xy[frames][:, columns], who)

    def stale(self, is_stale):
        """Each position in a (frames, players) or (frames, 1) mask repeats the last that is not."""
        frames = np.where(is_stale, 0, np.arange(len(self.time))[:, None])
        last = np.maximum.accumulate(np.broadcast_to(frames, self.xy.shape[:2]))
        return replace(self, xy=np.take_along_axis(self.xy, last[..., None], axis=0))


@cache
def real(path=EXCERPT):
    match = read_match(path, use_ball=False)
    who = tuple((player.team, player.id) for player in match.players)
    return Tracks(match.periods[0].time, match.periods[0].positions.astype(float), who)


def jitter(tracks, random, metres=0.3):
    return replace(tracks, xy=tracks.xy + random.normal(0, metres, tracks.xy.shape))


def whole_metres(tracks, random):
    return replace(tracks, xy=tracks.xy.round())


def five_decimals(tracks, random):
    """Degrees at 51° north make a grid of 0.70 by 1.11 m, which lies askew on the pitch."""
    turn = np.exp(1j * random.uniform(0, np.pi))
    points = (tracks.xy[..., 0] + 1j * tracks.xy[..., 1]) * turn
    points = ((points.real / 0.7).round() * 0.7 + 1.11j * (points.imag / 1.11).round()) / turn
    return replace(tracks, xy=np.stack([points.real, points.imag], axis=-1))


def repeated_frames(tracks, random):
    return tracks.stale(random.random((len(tracks.time), 1)) < 1 / 12)


def slow_updates(tracks, random, rate=5):
    update = np.floor((tracks.time + 1e-6) * rate)
    return tracks.stale(np.diff(update, prepend=-1)[:, None] == 0)


def twice_a_second(tracks, random):
    return slow_updates(tracks, random, 2)


def each_second(tracks, random):
    return slow_updates(tracks, random, 1)


def about_each_second(tracks, random):
    """Each player's updates come up to a tenth of a second early or late."""
    seconds = np.arange(np.ceil(tracks.time[0]) + 1, tracks.time[-1] - 0.1)
    due = seconds[:, None] + random.uniform(-0.1, 0.1, (len(seconds), len(tracks.who)))
    is_stale = np.ones(tracks.xy.shape[:2], bool)
    np.put_along_axis(is_stale, np.searchsorted(tracks.time, due), False, axis=0)
    return tracks.stale(is_stale)


def _now_and_then(tracks, random):
    """Four seconds in twenty, at each player's own times, but not in the first or the last."""
    phase = (tracks.time[:, None] + random.uniform(0, 20, len(tracks.who))) % 20
    inner = (tracks.time > tracks.time[0] + 1) & (tracks.time < tracks.time[-1] - 1)
    return (phase < 4) & inner[:, None]


def held(tracks, random):
    return tracks.stale(_now_and_then(tracks, random))


def dropouts(tracks, random):
    return replace(tracks, xy=np.where(_now_and_then(tracks, random)[..., None], np.nan, tracks.xy))
