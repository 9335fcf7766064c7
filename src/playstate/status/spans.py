"""From the decoder's spans to halts: their times, the parts that were seen, and their takers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from playstate.core.arrays import Bools, Ints, calibrated, nearest, runs, sigmoid
from playstate.core.game import AFTER_GOING_OUT, RESTARTS
from playstate.core.match import Period
from playstate.motion import Motion
from playstate.motion.ball import time_touches
from playstate.status.ball import line_odds, reaches_line
from playstate.status.decoder import DecodedStatus
from playstate.status.evidence import STEP_S, StatusEvidence
from playstate.status.facts import KnownRestart
from playstate.status.halts import KICK_OFF, UNSEEN, Halt
from playstate.status.origins import origin_odds
from playstate.status.restarts import find_line_up, restart_chances
from playstate.status.settings import StatusSettings
from playstate.status.television import SHORTEST_CUT_S

_FIRST_TOUCH_REACH_S = 1.2
_VAGUE_FRAMES = 4  # either side of a start that no ball times
_SHORTEST_SEEN_S = 1.0
_PLAY_AFTER_RESTART_S = 1.0
_LINED_UP_CHANCE = 0.3
_ORIGIN_WEIGHT = 0.5  # the network has seen some of it already


def halts_of(
    period: Period,
    motion: Motion,
    known: Bools,
    evidence: StatusEvidence,
    decoded: DecodedStatus,
    settings: StatusSettings,
    restarts: Sequence[KnownRestart],
) -> list[Halt]:
    confidence = calibrated(
        decoded.confidence, settings.confidence_slope, settings.confidence_shift
    ).tolist()
    given = {int(nearest(evidence.time, each.end)): each for each in restarts}
    is_real = settings.usual_durations
    delay_s = settings.start_delay_s * (motion.ball is None)
    halts = []
    for index, (start, end) in enumerate(_times(period, evidence, decoded.spans, delay_s)):
        stop, sureness = int(decoded.spans[index, 1]), confidence[index]
        # With so little after it, a restart is only the decoder's way of ending the file.
        if is_real and stop not in given and end > period.time[-1] - _PLAY_AFTER_RESTART_S:
            stop, end = len(evidence.time), period.time[-1] + period.frame_s
        went_out = decoded.restart[index, np.isin(RESTARTS, AFTER_GOING_OUT)].sum() > 0.5
        if is_real and went_out and motion.ball is not None:
            start = reaches_line(motion, start, end - settings.shortest_stoppage_s)
        parts = _seen_parts(motion, known, start, end, SHORTEST_CUT_S * is_real)
        is_shown = parts and parts[-1][1] == end and stop < len(evidence.time)
        if stop not in given:
            unnamed = parts[:-1] if is_shown else parts
            halts += [Halt(*part, sureness, seen=(part,)) for part in unnamed]
        if stop in given or is_shown:
            kinds = decoded.restart[index] * line_odds(motion, evidence.out, start)
            line_up = find_line_up(motion, start, end) if is_real else None
            if line_up is not None:
                kinds[KICK_OFF] = max(kinds[KICK_OFF], _LINED_UP_CHANCE)
            kinds = kinds[:, None] * origin_odds(motion, start) ** (_ORIGIN_WEIGHT * is_real)
            chance, taker, place = restart_chances(
                motion, evidence, stop, kinds, given.get(stop), line_up
            )
            halt = partial(Halt, chance=chance, taker=taker, place=place)
            if stop in given:
                halts.append(
                    halt(
                        min(start, given[stop].end - period.frame_s),
                        given[stop].end,
                        1.0,
                        is_given=True,
                    )
                )
            else:
                halts.append(halt(*parts[-1], sureness, seen=(parts[-1],)))
    return _timed_by_the_ball(period, halts) if is_real else halts


def _times(
    period: Period, evidence: StatusEvidence, spans: Ints, delay_s: float
) -> list[list[float]]:
    """Rows of (start, end), finer than a frame."""
    times = np.tile([period.time[0], period.time[-1] + period.frame_s], (len(spans), 1))
    for index, edge in np.argwhere((spans > 0) & (spans < len(evidence.time))):
        logits = (evidence.starts, evidence.ends)[edge]
        is_vague = edge == 0 and delay_s > 0
        reach = _VAGUE_FRAMES if is_vague else 1
        around = slice(max(spans[index, edge] - reach, 0), spans[index, edge] + reach + 1)
        weights = sigmoid(logits[around]) ** 2 + 1e-12
        times[index, edge] = np.average(evidence.time[around], weights=weights) + delay_s * is_vague
    times[:, 0] = np.minimum(times[:, 0], times[:, 1] - STEP_S)
    times[:-1, 1] = np.minimum(times[:-1, 1], times[1:, 0] - STEP_S)
    return times.tolist()


def _timed_by_the_ball(period: Period, halts: list[Halt]) -> list[Halt]:
    """With a ball, a halt ends at its likeliest taker's touch."""
    takers = {
        index: column
        for index, halt in enumerate(halts)
        if halt.taker is not None
        and not halt.is_given
        and (column := halt.taker.flat[halt.chance.argmax()]) != UNSEEN
    }
    rough, columns = np.array([halts[i].end for i in takers]), np.array([*takers.values()], int)
    ends = time_touches(period, rough, columns, _FIRST_TOUCH_REACH_S, sends=True)
    timed = list(halts)
    for index, end in zip(takers, ends.tolist(), strict=True):
        halt, later = halts[index], halts[index + 1 : index + 2]
        end = min([max(end, halt.start + STEP_S), *(each.start - STEP_S for each in later)])
        timed[index] = replace(halt, end=end, seen=((halt.start, end),))
    return timed


def _seen_parts(
    motion: Motion, known: Bools, start: float, end: float, bridged_s: float
) -> list[tuple[float, float]]:
    """Unknown time is not stopped time, so a stoppage is cut where the players are long lost."""
    half_step = 0.5 / motion.rate_hz
    edges = np.concatenate([[-np.inf], motion.time[1:] - half_step, [np.inf]])
    parts: list[tuple[float, float]] = []
    for first, last in np.clip(edges[runs(known)], start, end).tolist():
        if last - first >= min(_SHORTEST_SEEN_S, end - start) > 0:
            is_joined = parts and first - parts[-1][1] < bridged_s
            parts.append((parts.pop()[0] if is_joined else first, last))
    return parts
