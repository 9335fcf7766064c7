"""Instants of open play, with who has the ball and who will have it next."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from playstate.core.arrays import nearest
from playstate.motion import RATE_HZ
from playstate.train.actions.labelled_play import LabelledPlay
from playstate.train.movement.windows import PLAYERS

STEP_S = 1 / RATE_HZ
# The roles: who has the ball or had it last, who gets it next, and who after that.
HOLDER, RECEIVER, THIRD = range(3)
UNSEEN = -1
# The times: the holder's first and last touch, the receiver's, and the third player's first.
GOT, RELEASES, ARRIVES, GOES_ON, ARRIVES_AGAIN = range(5)
_UNKNOWN_S = 8.0


class Situations(NamedTuple):
    """Vectors are complex numbers, x + iy. Where a player is unseen, they are zero."""

    position: Tensor  # (situations, players)
    velocity: Tensor
    push: Tensor  # the acceleration over the last step
    earlier_push: Tensor
    seen: Tensor
    attack: Tensor
    keeper: Tensor
    roles: Tensor  # (situations, 3) players; only the third may be UNSEEN
    times: Tensor  # (situations, 5) seconds from now
    kinds: Tensor  # (situations, 2) how the holder's and the receiver's turns end
    sent_from: Tensor  # (situations,) where the ball left the holder, once it has
    style: Tensor  # the period that it is from, since players and tracking systems differ

    def at(self, rows: Tensor | int) -> "Situations":
        return Situations(*(each[rows] for each in self))

    def of_role(self, values: Tensor, role: int) -> Tensor:
        """(situations, 1), from (situations, players)."""
        return values.gather(1, self.roles[:, role, None].clamp(min=0))


def situations(plays: Sequence[LabelledPlay], most: int) -> tuple[Situations, Tensor]:
    """At most about `most`, and each player's push over the next step: NaN if unseen."""
    found = [_of_play(play, style, most // len(plays)) for style, play in enumerate(plays)]
    *fields, coming = (torch.from_numpy(np.concatenate(each)) for each in zip(*found, strict=True))
    return Situations(*(each.nan_to_num() for each in fields)), coming


def _of_play(play: LabelledPlay, style: int, most: int) -> list[np.ndarray]:
    motion, (spell, turn_spell) = play.motion, play.spells()
    position, velocity = (
        np.pad(
            each @ np.array([1, 1j], np.complex64), [(0, 0), (0, PLAYERS)], constant_values=np.nan
        )
        for each in (motion.position, motion.velocity)
    )
    push = np.diff(velocity, axis=0, prepend=np.complex64(np.nan)) / STEP_S
    seen = ~np.isnan(push + np.roll(push, 1, axis=0))
    # With spare turns at the end, for the roles that nobody has.
    columns_of_turns: list[Any] = [*play.turns, turn_spell]
    first, last, player, kind, own_spell = (np.append(c, [UNSEEN] * 3) for c in columns_of_turns)

    frame = np.flatnonzero(play.counts[:-1] & play.knows_receptions)
    turn = np.searchsorted(play.turns.first, motion.time[frame, None], "right") + np.arange(-1, 2)
    is_known = (own_spell[turn] == spell[frame, None]) & (player[turn] >= 0)
    is_known &= seen[frame[:, None], player[turn].clip(0)]
    kept = np.flatnonzero(is_known[:, HOLDER] & is_known[:, RECEIVER])
    kept = kept[:: 1 + len(kept) // max(most, 1)]
    frame, turn, is_known = frame[kept], turn[kept], is_known[kept]

    # Those with a role come first, then the others who are seen.
    has_role = (player[turn][..., None] == np.arange(seen.shape[1])).any(axis=1) & seen[frame]
    columns = np.argsort(-1 * seen[frame] - has_role, axis=1, kind="stable")[:, :PLAYERS]
    roles = (columns[:, None] == player[turn][..., None]).argmax(axis=2)
    times = np.stack([first[turn], last[turn]], axis=2).reshape(-1, 6)[:, :5]
    times = times - motion.time[frame, None]
    times[~is_known[:, THIRD], ARRIVES_AGAIN] = _UNKNOWN_S
    holder, now = player[turn[:, HOLDER]], frame[:, None]
    sent_from = position[nearest(motion.time, last[turn[:, HOLDER]]), holder]
    return [
        *(each[now, columns] for each in (position, velocity, push)),
        push[now - 1, columns],
        seen[now, columns],
        *(
            np.pad(each, (0, PLAYERS))[columns].astype(np.float32)
            for each in (motion.attack, motion.keeper)
        ),
        np.where(is_known, roles, UNSEEN),
        times.astype(np.float32),
        kind[turn[:, :THIRD]],
        np.where(np.isnan(sent_from), position[frame, holder], sent_from),
        np.full(len(frame), style),
        np.where(seen[now, columns], push[now + 1, columns], np.nan),
    ]
