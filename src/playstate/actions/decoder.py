"""Follows the ball through each spell of play under the rules of the game.

One player has it at a time. It leaves them, flies for as long as the distance takes, and reaches
another. A spell opens with its restart, by its taker.
"""

from dataclasses import dataclass

import numpy as np

from playstate.actions.evidence import LAST, NEXT, RECEIVES, RELEASES
from playstate.actions.spells import Spell
from playstate.arrays import Floats, Ints, length, log_softmax, running_total
from playstate.game import SHORTEST_DRIVE_S
from playstate.lattice import Lattice, pairs_in_ranges
from playstate.motion import RATE_HZ, Motion

_LEAST_TOUCH_LOGIT = -4.0
_MOST_PER_FRAME = 3
_LONGEST_HOLD_FRAMES = 30 * RATE_HZ
_LONGEST_FLIGHT_FRAMES = 7 * RATE_HZ
# Somebody unseen can always have the ball, so that there is always a path.
_NOBODY_EVERY_FRAMES = 10
_LEAST_LOG_PROBABILITY = -7.0
_HOPELESS_SCORE = -9.0
# A flight's median time is this, and the distance at this speed; log-normal, with a long tail.
_FLIGHT_LEAD_S, _FLIGHT_SPEED_MS, _FLIGHT_SPREAD = 0.45, 16.0, 0.33
_FASTEST_BALL_MS = 45.0
# How much of a touch's probability a moment this many frames away can claim as a hit.
_HIT = np.array([0.35, 0.8, 0.93, 0.97, 0.99, 1, 0.99, 0.97, 0.93, 0.8, 0.35], np.float32)


@dataclass(frozen=True)
class ActionWeights:
    """Chosen by cross-validation, and kept in the model file."""

    frames: float = 0.12  # neighbouring frames repeat each other, so each counts for little
    touches: float = 0.6
    flight: float = 0.7
    per_possession: float = 1.0
    # The final path trades its own score against the chance that each of its actions is right.
    hedging: float = 4.0
    break_even: float = 0.4
    positions_beside_ball: float = 0.2
    least_confidence: float = 0.25
    confidence_slope: float = 1.0
    confidence_shift: float = 0.0


@dataclass(frozen=True, eq=False)
class Decoded:
    # For each spell, rows of (first frame, last frame, column). The column after the players' is
    # somebody unseen.
    possessions: list[Ints]
    # (frames, players + 1): the chance that within about a second a drive begins, or a spell on
    # the ball ends.
    drives: Floats
    releases: Floats


@dataclass(frozen=True, eq=False)
class _Moments:
    """Possible receptions or releases, in order of time."""

    frame: Ints
    column: Ints
    spell: Ints
    score: Floats


def decode_play(
    motion: Motion, evidence: Floats, spells: list[Spell], weights: ActionWeights
) -> Decoded:
    nobody = evidence.shape[1] - 1
    first, stop = np.array([(spell.first, spell.stop) for spell in spells]).T
    receptions, releases = _possible_moments(evidence, spells, weights)
    last, upcoming = (
        running_total(
            weights.frames
            * log_softmax(np.ascontiguousarray(evidence[..., role])).clip(_LEAST_LOG_PROBABILITY)
        )
        for role in (LAST, NEXT)
    )
    # Scores are measured against the best that any player could have had, so bad edges stand out.
    last, upcoming = (
        total - running_total(np.diff(total, axis=0).max(axis=1))[:, None]
        for total in (last, upcoming)
    )

    got, gave, hold_score = _holds(receptions, releases, last + upcoming, stop, nobody)
    hold_score += releases.score[gave] + weights.per_possession
    sent, met, flight_score = _flights(motion, releases, receptions, last, upcoming, stop, weights)
    flight_score += receptions.score[met]

    # Nodes: the receptions, the releases, and then each spell's start and end.
    released = len(receptions.frame)
    starts = released + len(releases.frame) + np.arange(len(spells))
    ends = starts + len(spells)
    opens = np.flatnonzero(receptions.frame == first[receptions.spell])
    to_end = stop[releases.spell] - releases.frame
    closes = np.flatnonzero(to_end <= _LONGEST_FLIGHT_FRAMES)
    leaves, column, end = (
        releases.frame[closes],
        releases.column[closes],
        stop[releases.spell[closes]],
    )
    closing_score = (
        last[end, column]
        - last[leaves, column]
        + 0.5 * (upcoming[end, nobody] - upcoming[leaves, nobody])
    )
    lattice = Lattice(
        level=np.concatenate(
            [
                2 * (receptions.frame - first[receptions.spell]) + 1,
                2 * (releases.frame - first[releases.spell]) + 2,
                0 * first,
                2 * (stop - first) + 1,
            ]
        ),
        source=np.concatenate(
            [got, released + sent, starts[receptions.spell[opens]], released + closes]
        ),
        target=np.concatenate([released + gave, met, opens, ends[releases.spell[closes]]]),
        starts=starts,
        ends=ends,
    )
    scores = np.concatenate([hold_score, flight_score, receptions.score[opens], closing_score])

    held = lattice.posterior(scores)[: len(got)]
    begin, finish, holder = receptions.frame[got], releases.frame[gave], releases.column[gave]
    is_drive = finish - begin > SHORTEST_DRIVE_S * RATE_HZ
    drives = _chance_nearby(begin, holder, held * is_drive, evidence.shape[:2])
    endings = _chance_nearby(finish, holder, held, evidence.shape[:2])
    gain = (
        endings[finish, holder]
        - weights.break_even
        + is_drive * (drives[begin, holder] - weights.break_even)
    )
    scores[: len(got)] += weights.hedging * gain
    holds = np.column_stack([begin, finish, holder])
    return Decoded(
        [holds[path[path < len(got)]] for path in lattice.best_paths(scores)], drives, endings
    )


def _possible_moments(
    evidence: Floats, spells: list[Spell], weights: ActionWeights
) -> tuple[_Moments, _Moments]:
    nobody = evidence.shape[1] - 1
    logits = np.ascontiguousarray(evidence[..., [RECEIVES, RELEASES]].transpose(2, 0, 1))
    spell_of = np.full(len(evidence), -1)
    for index, spell in enumerate(spells):
        spell_of[spell.first : spell.stop] = index
        # Whoever has the ball as the view opens or closes needs no touch to explain it.
        for channel, frame in ((0, spell.first), (1, spell.stop - 1)):
            logits[channel, frame] = np.maximum(
                logits[channel, frame], log_softmax(evidence[frame, :, LAST]) - 1
            )

    rank = max(nobody + 1 - _MOST_PER_FRAME, 0)
    possible = (logits >= np.sort(logits, axis=2)[..., rank, None]) & (logits > _LEAST_TOUCH_LOGIT)
    possible[:, ::_NOBODY_EVERY_FRAMES, nobody] = True
    for spell in spells:
        possible[:, spell.first, nobody] = True
        if spell.opened_by is None:
            logits[:, spell.first, nobody] = -1
        elif spell.opened_by.restart is not None:
            taker = nobody if spell.opened_by.taker is None else spell.opened_by.taker
            # The taker plays the ball at once, and may not touch it again before another does.
            possible[:, spell.first] = False
            possible[1, spell.first + 1 : spell.first + 2 * RATE_HZ, taker] &= taker == nobody
            possible[:, spell.first, taker], logits[:, spell.first, taker] = True, 2
    possible[:, spell_of < 0] = False

    def moments(channel: int) -> _Moments:
        frame, column = np.nonzero(possible[channel])
        score = weights.touches * logits[channel, frame, column].clip(-12).astype(float)
        return _Moments(frame, column, spell_of[frame], score)

    return moments(0), moments(1)


def _holds(
    receptions: _Moments, releases: _Moments, total: Floats, stop: Ints, nobody: int
) -> tuple[Ints, Ints, Floats]:
    """Every reception with every later release by the same player, and its score."""
    by_player = np.argsort(releases.column, kind="stable")
    keys = (releases.column * len(total) + releases.frame)[by_player]
    until = np.minimum(receptions.frame + _LONGEST_HOLD_FRAMES, stop[receptions.spell])
    base = receptions.column * len(total)
    got, gave = pairs_in_ranges(*np.searchsorted(keys, [base + receptions.frame, base + until]))
    gave = by_player[gave]
    column = releases.column[gave]
    score = total[releases.frame[gave], column] - total[receptions.frame[got], column]
    kept = score > _HOPELESS_SCORE
    return got[kept], gave[kept], score[kept]


def _flights(
    motion: Motion,
    releases: _Moments,
    receptions: _Moments,
    last: Floats,
    upcoming: Floats,
    stop: Ints,
    weights: ActionWeights,
) -> tuple[Ints, Ints, Floats]:
    """Every release with every reception soon after by another player, and its score."""
    nobody = last.shape[1] - 1
    until = np.minimum(releases.frame + _LONGEST_FLIGHT_FRAMES, stop[releases.spell])
    sent, met = pairs_in_ranges(*np.searchsorted(receptions.frame, [releases.frame + 1, until]))
    leaves, sender = releases.frame[sent], releases.column[sent]
    arrives, receiver = receptions.frame[met], receptions.column[met]
    score = last[arrives, sender] - last[releases.frame, releases.column][sent]
    score += upcoming[receptions.frame, receptions.column][met] - upcoming[leaves, receiver]
    is_way_out = (receiver == nobody) & (arrives - leaves <= _NOBODY_EVERY_FRAMES)
    kept = np.flatnonzero(((score > _HOPELESS_SCORE / 2) & (sender != receiver)) | is_way_out)
    sent, met, score = sent[kept], met[kept], score[kept]

    places = np.pad(motion.position, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
    distance = length(
        places[receptions.frame, receptions.column][met]
        - places[releases.frame, releases.column][sent]
    )
    seconds = (arrives - leaves)[kept] / RATE_HZ
    return sent, met, score + weights.flight * flight_fit(distance, seconds)


def flight_fit(distance_m: Floats, seconds: Floats) -> Floats:
    """The logarithm of how well a time suits a distance: 0 at best, middling if that is unknown."""
    median_s = _FLIGHT_LEAD_S * np.minimum(1, distance_m / 5) + distance_m / _FLIGHT_SPEED_MS + 0.05
    miss = np.log(seconds / median_s) / _FLIGHT_SPREAD
    fit = -3 * np.log1p(miss * miss / 5) - 20 * (distance_m > _FASTEST_BALL_MS * (seconds + 0.2))
    return np.nan_to_num(fit, nan=-1.0)


def _chance_nearby(frame: Ints, column: Ints, chance: Floats, shape: tuple[int, ...]) -> Floats:
    frames, columns = shape
    # Columns lie end to end, with room between them, so that one convolution serves all.
    padded = frames + len(_HIT)
    mass = np.bincount(column * padded + frame, chance, columns * padded).astype(np.float32)
    return np.convolve(mass, _HIT, "same").reshape(columns, padded)[:, :frames].T.clip(max=1)
