"""What the action networks should say of a window, and how wrong they are."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from playstate.actions.evidence import KINDS, LAST, NEXT, RECEIVES, RELEASES
from playstate.core.arrays import Floats, Ints, nearest
from playstate.status.coverage import enough_players
from playstate.train.actions.labelled_play import LabelledPlay
from playstate.train.movement.fit import Arrays
from playstate.train.movement.labels import NOBODY_SEEN, UNKNOWN, in_window
from playstate.train.movement.windows import PLAYERS, Losses, Window, draw_window, warped

_WINDOW_FRAMES = 64
_LOSSES = Losses(one_team=0.05, camera=0.1, coarse=0.25)
_SIDE = 11


class ActionSource:
    """`touch_width_s` is how sharply to time a touch. `warps` suits no network that sees a ball."""

    losses = _LOSSES

    def __init__(self, play: LabelledPlay, touch_width_s: float, warps: bool = False) -> None:
        self._play, self._touch_width_s, self._warps = play, touch_width_s, warps
        self._motion, self._counts = play.motion, play.counts
        self._first, self._last, self._player, self._kind = play.turns
        self.middles = play.motion.time[play.counts & enough_players(play.motion)]
        self._last_and_next = self._neighbouring_touches()

    @property
    def size(self) -> int:
        return len(self.middles)

    def _neighbouring_touches(self) -> Ints:
        """(frames, 2): who touched the ball last and who will next, within one spell of play."""
        time = self._motion.time
        spell, own_spell = self._play.spells()
        player, own_spell = np.append(self._player, UNKNOWN), np.append(own_spell, -1)
        last = np.searchsorted(self._first, time + 0.1) - 1
        upcoming = np.searchsorted(self._last, time - 0.1)
        spell_end = np.minimum(np.searchsorted(spell, spell, side="right"), len(time) - 1)
        goes_out = np.where(self._play.dead[spell_end], NOBODY_SEEN, UNKNOWN)
        last_player = np.where(
            (own_spell[last] == spell) & self._play.knows_receptions, player[last], UNKNOWN
        )
        next_player = np.where(own_spell[upcoming] == spell, player[upcoming], goes_out)
        return np.where(self._counts[:, None], np.column_stack([last_player, next_player]), UNKNOWN)

    def draw(self, rng: np.random.Generator) -> tuple[Arrays, Arrays]:
        middle_s = rng.choice(self.middles)
        window = draw_window(self._motion, middle_s, _WINDOW_FRAMES, 1, self.losses, rng)
        window = warped(window, rng) if self._warps else window
        return window.inputs, self.targets(window)

    def targets(self, window: Window) -> Arrays:
        frames = nearest(self._motion.time, window.time)
        counts = self._counts[frames] & window.seen.any(axis=1)
        roles = [
            in_window(np.where(counts, role, UNKNOWN), window)
            for role in self._last_and_next[frames].T
        ]
        receives, _ = self._bumps(self._first, window)
        releases, kind = self._bumps(self._last, window)
        return {
            "counts": (counts[:, None] * np.array([self._play.knows_receptions, 1])).astype(
                np.float32
            ),
            "roles": np.stack(roles, axis=1),
            "touches": np.stack([receives, releases], axis=-1),
            "kind": kind,
        }

    def _bumps(self, moments: Floats, window: Window) -> tuple[Floats, Ints]:
        """(frames, players + 1): a bump round each moment for its player, and that touch's kind."""
        bumps = np.zeros((len(window.time), PLAYERS + 1), np.float32)
        kind = np.zeros(bumps.shape, int)
        frames = np.arange(len(window.time))
        for index in range(*np.searchsorted(moments, window.time[[0, -1]] + np.array([-1, 1]))):
            who = self._player[index] if self._player[index] != UNKNOWN else NOBODY_SEEN
            place = in_window(np.full(len(frames), who), window)
            bump = np.exp(
                -0.5 * np.minimum(abs(window.time - moments[index]) / self._touch_width_s, 8) ** 2
            )
            higher = bump > bumps[frames, place]
            bumps[frames[higher], place[higher]] = bump[higher]
            kind[frames[higher], place[higher]] = self._kind[index]
        return bumps, kind


class OneTeamSource(ActionSource):
    """Windows of one side alone. With half the columns, they take under half the time."""

    losses = Losses(one_team=1, camera=0, coarse=0.45)

    def draw(self, rng: np.random.Generator) -> tuple[Arrays, Arrays]:
        inputs, targets = super().draw(rng)
        kept = np.argsort(~inputs["seen"][0].any(axis=0), kind="stable")[:_SIDE]
        by_frame = ("position", "velocity", "acceleration", "seen")
        inputs |= {name: inputs[name][:, :, kept] for name in by_frame}
        inputs |= {name: inputs[name][:, kept] for name in ("attack", "keeper")}
        place = np.full(PLAYERS + 1, _SIDE)
        place[kept] = np.arange(_SIDE)
        roles = targets["roles"]
        targets["roles"] = np.where(roles == UNKNOWN, UNKNOWN, place[roles.clip(0)])
        targets |= {name: targets[name][:, [*kept, PLAYERS]] for name in ("touches", "kind")}
        return inputs, targets


def action_loss(outputs: tuple[Tensor, ...], targets: dict[str, Tensor]) -> Tensor:
    evidence, counts, touches = outputs[0], targets["counts"], targets["touches"]
    roles = sum(
        weight
        * functional.cross_entropy(
            logits[..., LAST : NEXT + 1].transpose(1, 2),
            targets["roles"],
            ignore_index=UNKNOWN,
            reduction="sum",
        )
        for logits, weight in zip(outputs, (0.5, 0.2), strict=False)
    )
    timing = functional.binary_cross_entropy_with_logits(
        evidence[..., RECEIVES : RELEASES + 1], touches, reduction="none"
    )
    releases = touches[..., 1] * counts[..., 1:]
    near = torch.nonzero(releases > 0.2, as_tuple=True)
    kinds = functional.cross_entropy(
        evidence[near][:, KINDS], targets["kind"][near], reduction="none"
    )
    total = roles + (timing.sum(dim=2) * counts).sum() + 0.7 * kinds @ releases[near]
    return total / (counts[..., 1].sum() + 1)
