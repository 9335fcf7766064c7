"""Our status model: a network's evidence, decoded into whole stoppages with their restarts."""

from dataclasses import replace

import numpy as np

from playstate.arrays import Bools, Floats, calibrated, runs, sigmoid
from playstate.match import Period
from playstate.models.file import Model
from playstate.models.network import Network
from playstate.motion import Motion
from playstate.motion.ball import time_touches
from playstate.status.coverage import enough_players
from playstate.status.decoder import StatusWeights, decode_status
from playstate.status.evidence import STEP_S, StatusEvidence, status_evidence
from playstate.status.restarts import find_restart
from playstate.status.result import Status, Stoppage

_FIRST_TOUCH_REACH_S = 1.2
_SHORTEST_SEEN_S = 1.0


def default_status(period: Period, motion: Motion, model: Model) -> Status:
    known = enough_players(motion)
    evidence = status_evidence(motion, known, Network(model.parts["status.onnx"]))
    return status_from(
        period, motion, known, evidence, StatusWeights(**model.card.settings["weights"])
    )


def status_from(
    period: Period, motion: Motion, known: Bools, evidence: StatusEvidence, weights: StatusWeights
) -> Status:
    decoded = decode_status(evidence, weights)
    frames = len(evidence.time)
    period_end = period.time[-1] + period.frame_s
    confidence = calibrated(decoded.confidence, weights.confidence_slope, weights.confidence_shift)
    restarts = {
        index: find_restart(motion, evidence, stop, decoded.restart[index])
        for index, stop in enumerate(decoded.spans[:, 1].tolist())
        if stop < frames
    }
    starts = [
        _peak_time(evidence.time, evidence.starts, first) if first else period.time[0]
        for first in decoded.spans[:, 0]
    ]
    ends = np.array(
        [
            _peak_time(evidence.time, evidence.ends, stop) if stop < frames else period_end
            for stop in decoded.spans[:, 1]
        ]
    )
    taken = [index for index, restart in restarts.items() if restart.taker is not None]
    takers = np.array([restarts[index].taker for index in taken], int)
    ends[taken] = time_touches(period, ends[taken], takers, _FIRST_TOUCH_REACH_S, sends=True)
    ends = np.minimum(ends, np.append(np.array(starts[1:]) - STEP_S, period_end)[: len(ends)])

    stoppages = []
    for index, (start, end) in enumerate(zip(starts, ends.tolist(), strict=True)):
        for first, last in _seen_parts(motion, known, float(start), end):
            stoppage = Stoppage(round(first, 3), round(last, 3), float(confidence[index]))
            if last == end and (restart := restarts.get(index)):
                team = None if restart.taker is None else int(motion.team[restart.taker])
                stoppage = replace(
                    stoppage,
                    restart=restart.kind,
                    team=team,
                    taker=restart.taker,
                    place=restart.place,
                )
            stoppages.append(stoppage)
    in_play = 1 - np.interp(motion.time, evidence.time, decoded.dead)
    return Status(
        motion.period, motion.time, known, np.where(known, in_play, np.nan), tuple(stoppages)
    )


def _peak_time(time: Floats, logits: Floats, frame: int) -> float:
    """Finer than a frame: the centre of the probability round it."""
    around = slice(max(frame - 1, 0), frame + 2)
    return float(np.average(time[around], weights=sigmoid(logits[around]) ** 2 + 1e-12))


def _seen_parts(
    motion: Motion, known: Bools, start: float, end: float
) -> list[tuple[float, float]]:
    """Unknown time is not stopped time, so a stoppage is cut where the players are lost."""
    half_step = 0.5 / motion.rate_hz
    edges = np.concatenate([[-np.inf], motion.time[1:] - half_step, [np.inf]])
    parts = np.clip(edges[runs(known)], start, end)
    return [(first, last) for first, last in parts.tolist() if last - first >= _SHORTEST_SEEN_S]
