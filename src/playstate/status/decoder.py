"""Chooses whole stoppages: each has a start, an end, and a length that suits its restart."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, running_total, sigmoid, softmax
from playstate.core.game import RESTARTS
from playstate.core.lattice import Lattice, pairs_in_ranges
from playstate.status.durations import duration_density
from playstate.status.evidence import STEP_S, SUREST_LOGIT, StatusEvidence
from playstate.status.places import ANYWHERE
from playstate.status.settings import StatusSettings

_LEAST_EDGE_LOGIT = -4.5
_MOST_CUTS_SPANNED = 150
_SHORTEST_PLAY_S = 1.2
_BRIEF_PLAY_S = 8.0
_RESTART_FRAMES = (-5, 2)  # round the end


@dataclass(frozen=True, eq=False)
class DecodedStatus:
    spans: Ints  # (stoppages, 2) the first dead frame, and the frame of the restart
    restart: Floats  # (stoppages, restarts) probabilities
    confidence: Floats  # that some stoppage overlaps this one by half
    dead: Floats  # (frames,) probability


def decode_status(evidence: StatusEvidence, settings: StatusSettings) -> DecodedStatus:
    frames = len(evidence.time)
    cuts = _possible_cuts(evidence)
    later = np.arange(1, len(cuts) + 1)
    left, right = pairs_in_ranges(later, np.minimum(later + _MOST_CUTS_SPANNED, len(cuts)))
    first, stop = cuts[left], cuts[right]
    is_whole = (first > 0) & (stop < frames)
    seconds = (stop - first) * STEP_S
    total = running_total(np.clip(evidence.dead, -SUREST_LOGIT, SUREST_LOGIT))
    dead_score = settings.frames_per_s * STEP_S * (total[stop] - total[first])

    # A penalty is often in the net, or wide, within a moment.
    is_penalty = evidence.restart[first, RESTARTS.index("penalty")] > np.log(0.5)
    may_play = (seconds >= _SHORTEST_PLAY_S) | ~is_whole | is_penalty
    may_stop = np.flatnonzero((seconds >= settings.shortest_stoppage_s) & (dead_score > -12))
    spans = np.column_stack([first, stop])[may_stop]
    restart = _restart_settings(evidence, spans, is_whole[may_stop] & settings.usual_durations)
    edges = np.append(settings.unseen_edge, evidence.starts[1:])[spans[:, 0]]
    edges += np.append(evidence.ends, settings.unseen_edge)[spans[:, 1]]
    stoppage_score = dead_score[may_stop] + settings.edges * edges + settings.per_stoppage
    stoppage_score += np.log(restart.sum(axis=1))

    # Node 2c is "play stops at cut c", and 2c + 1 "play goes on from cut c".
    start, end = 2 * len(cuts), 2 * len(cuts) + 1
    goes_on = np.arange(len(cuts) - 1) * 2 + 1
    source = np.concatenate(
        [
            2 * left[may_stop],
            2 * left[may_play] + 1,
            goes_on[::_MOST_CUTS_SPANNED][:-1],
            [start, start, end - 3, end - 2],
        ]
    )
    target = np.concatenate(
        [
            2 * right[may_stop] + 1,
            2 * right[may_play],
            goes_on[::_MOST_CUTS_SPANNED][1:],
            [0, 1, end, end],
        ]
    )
    level = np.append(np.arange(2 * len(cuts)) // 2 + 1, [0, len(cuts) + 1])
    lattice = Lattice(level, source, target, np.array([start]), np.array([end]))
    # A flurry inside a stoppage, such as a celebration, looks like a free kick and brief play.
    as_free_kick = softmax(evidence.restart)[:, ANYWHERE].sum(axis=1)[first]
    brevity = np.exp(-seconds / _BRIEF_PLAY_S) * as_free_kick * is_whole
    brevity *= sigmoid(-np.append(evidence.starts, 0))[stop]
    scores = np.concatenate([stoppage_score, -settings.brief_play * brevity[may_play]])
    scores = np.pad(scores, (0, len(source) - len(scores)))

    posterior = lattice.posterior(scores)[: len(may_stop)]
    (path,) = lattice.best_paths(scores)
    chosen = path[path < len(may_stop)]
    change = np.bincount(spans.ravel(), np.outer(posterior, [1, -1]).ravel(), frames + 1)
    return DecodedStatus(
        spans=spans[chosen],
        restart=restart[chosen] / restart[chosen].sum(axis=1, keepdims=True),
        confidence=_confidence(spans[chosen], spans, posterior),
        dead=np.clip(0.7 * np.cumsum(change)[:-1] + 0.3 * sigmoid(evidence.dead), 0, 1),
    )


def _possible_cuts(evidence: StatusEvidence) -> Ints:
    is_cut = _is_peak(evidence.starts) | _is_peak(evidence.ends)
    is_cut |= np.diff(np.sign(evidence.dead), prepend=np.nan) != 0
    return np.append(np.flatnonzero(is_cut), len(is_cut))


def _is_peak(logits: Floats) -> Bools:
    padded = np.pad(logits, 1, constant_values=-np.inf)
    return (logits > padded[:-2]) & (logits >= padded[2:]) & (logits > _LEAST_EDGE_LOGIT)


def _restart_settings(evidence: StatusEvidence, spans: Ints, is_whole: Bools) -> Floats:
    """How well each restart fits the scene at the end, and the length."""
    total = running_total(np.exp(evidence.restart))
    first, stop = (np.clip(spans[:, 1] + shift, 0, len(evidence.time)) for shift in _RESTART_FRAMES)
    scene = (total[stop] - total[first]) / (stop - first)[:, None]
    fits = duration_density((spans[:, 1] - spans[:, 0]) * STEP_S) + 0.01
    return scene * np.where(is_whole[:, None], fits, 0.3) + 1e-9


def _confidence(chosen: Ints, spans: Ints, posterior: Floats) -> Floats:
    likely = posterior > 1e-4
    first, stop = spans[likely].T
    shared = np.minimum(chosen[:, 1:], stop) - np.maximum(chosen[:, :1], first)
    covered = np.maximum(chosen[:, 1:], stop) - np.minimum(chosen[:, :1], first)
    return np.minimum((2 * shared >= covered) @ posterior[likely], 1)
