"""The lattice whose paths are the legal play-by-plays that can be made of some possible events."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, Ints
from playstate.core.lattice import Lattice, pairs_in_ranges
from playstate.core.rules import may_follow
from playstate.read.labels.footpass import RATE_HZ
from playstate.refine.events import Events, relation

# Events further apart are not linked: between them lies a lull, in which play is stopped or unseen.
LONGEST_LINK_FRAMES = 150


@dataclass(frozen=True, eq=False)
class Paths:
    """Edges are the links from `first` to `second`, each event's way out of a lull, each one's
    way into the next, and the waits within lulls."""

    lattice: Lattice
    first: Ints
    second: Ints
    count: int

    @classmethod
    def through(cls, events: Events) -> "Paths":
        """There is at least one event, and they are in order."""
        count, frame = len(events), events.frame
        reach = [frame + 1, frame + LONGEST_LINK_FRAMES + 1]
        first, second = pairs_in_ranges(*np.searchsorted(frame, reach))
        is_legal = may_follow(
            events.action[first],
            events.action[second],
            relation(events.player[first], events.player[second]),
            (frame[second] - frame[first]) / RATE_HZ,
        )
        first, second = first[is_legal], second[is_legal]

        # A lull has a node just before each frame with events. Where no link can span a gap, one
        # graph ends and the next begins, so that they are all worked on side by side.
        moments, moment = np.unique(frame, return_inverse=True)
        opens = np.diff(moments, prepend=-(2**62)) > LONGEST_LINK_FRAMES
        graph, opening = np.cumsum(opens) - 1, np.flatnonzero(opens)
        lull = count + np.arange(len(moments)) + graph
        ends = np.append(lull[opening[1:]] - 1, lull[-1] + 1)
        depth = np.arange(len(moments)) - opening[graph]
        level = np.zeros(ends[-1] + 1, int)
        level[:count], level[lull], level[ends] = depth[moment] + 1, depth, depth.max() + 2
        resumes = np.append(lull, ends[-1])[np.searchsorted(moments, reach[1])]
        event = np.arange(count)
        lattice = Lattice(
            level,
            source=np.concatenate([first, lull[moment], event, lull]),
            target=np.concatenate(
                [second, event, np.minimum(resumes, ends[graph[moment]]), lull + 1]
            ),
            starts=lull[opening],
            ends=ends,
        )
        return cls(lattice, first, second, count)

    def posterior(self, own: Floats, links: Floats, opens: Floats, closes: Floats) -> list[Floats]:
        """The chance of each event, of each link, and that each event ends and begins a lull."""
        share = self.lattice.posterior(self._scores(own, links, opens, closes))
        linked, opened, closed, _ = np.split(share, len(links) + self.count * np.arange(3))
        return [opened + np.bincount(self.second, linked, self.count), linked, opened, closed]

    def best(self, gain: Floats) -> Ints:
        """The events of the legal play-by-play with the most gain."""
        scores = self._scores(gain, np.zeros(len(self.first)), 0 * gain, 0 * gain)
        nodes = self.lattice.target[np.concatenate(self.lattice.best_paths(scores))]
        return nodes[nodes < self.count]

    def _scores(self, own: Floats, links: Floats, opens: Floats, closes: Floats) -> Floats:
        scores = np.concatenate([links + own[self.second], opens + own, closes], dtype=float)
        return np.pad(scores, (0, len(self.lattice.source) - len(scores)))
