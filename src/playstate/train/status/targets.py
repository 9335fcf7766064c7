"""What the status network should say of a window, and how wrong it is."""

import numpy as np
import polars as pl
from torch import Tensor
from torch.nn import functional

from playstate.core.arrays import Floats, nearest, within
from playstate.core.game import RESTARTS
from playstate.core.labelled import LabelledMatch
from playstate.motion import Motion
from playstate.status.coverage import FEWEST_PLAYERS, enough_players
from playstate.status.evidence import STRIDE
from playstate.train.movement.fit import Arrays, weighted_mean
from playstate.train.movement.labels import UNKNOWN, columns_of, in_window
from playstate.train.movement.windows import Losses, draw_window
from playstate.train.status.mistracking import (
    cut_away,
    mistracked,
    out_of_shape,
    with_gaps,
    without_takers,
)

_WINDOW_FRAMES = 128
_LOSSES = Losses(one_team=0.4, camera=0.12, coarse=0.35)
_TELEVISED, _TELEVISED_SHARE = Losses(one_team=0, camera=1, coarse=0.2), 0.12
_NO_TAKER_SHARE, _GAPS_SHARE = 0.15, 0.25
# Brief stoppages are the hardest and fill little time, so windows are often centred on a restart.
_AT_RESTART_SHARE, _AT_RESTART_S = 0.4, (-8.0, 2.0)
_EDGE_WIDTHS_S = np.array([0.7, 0.45])  # a stoppage's start is vaguer than its end
_RESTART_LEAD_S = 8.0
_TAKER_SPAN_S = (-1.2, 0.6)


class StatusSource:
    def __init__(self, labelled: LabelledMatch, motion: Motion) -> None:
        assert labelled.stoppages is not None
        self._motion = motion
        self._checked = labelled.is_checked("stoppages", motion.period, motion.time)
        self._middles = motion.time[self._checked & enough_players(motion)]
        stoppages = labelled.stoppages.filter(pl.col("period") == motion.period).sort("start")
        # One more, far in the future, so that every frame has a next stoppage.
        self._spans = np.vstack([stoppages.select("start", "end").to_numpy(), [1e6, 1e6]])
        self._at_restarts = self._middles[within(self._middles, self._spans[:, 1:] + _AT_RESTART_S)]
        restarts = [RESTARTS.index(name) if name else UNKNOWN for name in stoppages["restart"]]
        self._restarts = np.array([*restarts, UNKNOWN])
        self._takers = np.append(columns_of(labelled.match, stoppages), UNKNOWN)

    @property
    def size(self) -> int:
        return len(self._middles)

    def draw(self, rng: np.random.Generator) -> tuple[Arrays, Arrays]:
        is_televised = rng.random() < _TELEVISED_SHARE
        losses = _TELEVISED if is_televised else _LOSSES
        is_at_restart = rng.random() < _AT_RESTART_SHARE and len(self._at_restarts)
        middle = rng.choice(self._at_restarts if is_at_restart else self._middles)
        window = draw_window(self._motion, middle, _WINDOW_FRAMES, STRIDE, losses, rng)
        first, last = np.searchsorted(self._spans[:, 1], window.time[[0, -1]])
        takers = self._takers[first : last + 1]
        window = mistracked(out_of_shape(window, takers, rng), rng)
        window = without_takers(window, takers) if rng.random() < _NO_TAKER_SHARE else window
        window = with_gaps(window, rng) if rng.random() < _GAPS_SHARE else window
        window = cut_away(window, self._spans, rng) if is_televised else window
        time = window.time
        counts = self._checked[nearest(self._motion.time, time)]
        counts &= window.seen.sum(axis=1) >= FEWEST_PLAYERS
        start, end = self._spans[np.searchsorted(self._spans[:, 1], time)].T
        edges = np.exp(-0.5 * (self._to_edges(time) / _EDGE_WIDTHS_S) ** 2)
        phase = np.column_stack([(start <= time) & (time < end), edges])

        restarting = np.searchsorted(self._spans[:, 1] + _TAKER_SPAN_S[1], time)
        start, end = self._spans[restarting].T
        restart = np.where(counts & (time >= start), self._restarts[restarting], UNKNOWN)
        taker = np.where(
            counts & (time >= end + _TAKER_SPAN_S[0]), self._takers[restarting], UNKNOWN
        )
        targets = {
            "counts": counts.astype(np.float32),
            "phase": phase.astype(np.float32),
            "restart": restart,
            "restart_weight": np.where(time > end - _RESTART_LEAD_S, 1, 0.15).astype(np.float32),
            "taker": in_window(taker, window),
        }
        return window.inputs, targets

    def _to_edges(self, time: Floats) -> Floats:
        """Seconds to the nearest start and the nearest end, but not those where the file is cut."""
        first, last = self._motion.time[[0, -1]]
        edges = np.where((self._spans > first + 0.5) & (self._spans < last - 0.5), self._spans, 1e6)
        return abs(time[:, None, None] - edges).min(axis=1)


def status_loss(outputs: tuple[Tensor, ...], targets: dict[str, Tensor]) -> Tensor:
    phase, restart, taker = outputs
    phase_loss = functional.binary_cross_entropy_with_logits(
        phase, targets["phase"], reduction="none"
    )
    restart_loss, taker_loss = (
        functional.cross_entropy(
            logits.transpose(1, 2), wanted, ignore_index=UNKNOWN, reduction="none"
        )
        for logits, wanted in ((restart, targets["restart"]), (taker[..., 0], targets["taker"]))
    )
    per_frame = phase_loss @ phase_loss.new_tensor([1.0, 2.0, 2.0])
    per_frame = per_frame + 0.6 * restart_loss * targets["restart_weight"] + 1.2 * taker_loss
    return weighted_mean(per_frame, targets["counts"])
