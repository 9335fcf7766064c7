"""Learns from labelled play, and then plays on from its moments in new ways.

Each kick moves 22 players, so a few real minutes teach far more about how players run than about
kicks. Play that is made from that gives the action networks any number of kicks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from playstate.core.progress import Progress
from playstate.motion import Motion
from playstate.train.actions.labelled_play import LabelledPlay, Turns
from playstate.train.imitate.passing import Passing, new_turns, passing_loss
from playstate.train.imitate.running import Examples, Running, running_loss
from playstate.train.imitate.situations import (
    ARRIVES,
    GOES_ON,
    GOT,
    HOLDER,
    RECEIVER,
    RELEASES,
    STEP_S,
    THIRD,
    UNSEEN,
    Situations,
    situations,
)
from playstate.train.movement.fit import fit

_FRAMES = 110  # before errors have added up to shapes that no team has
_SETTLING_S = 2.0  # until then it is much like the real moment
_SIDE_BY_SIDE = 400
_MOST_SITUATIONS = 20_000
_FEWEST_TURNS = 60
_OTHER_STYLE_SHARE = 0.25
_TOP_SPEED_MS = 9.0
_BEYOND_LINES_M = 5.0


def imitated_play(
    plays: Sequence[LabelledPlay], count: int, seed: int, progress: Progress
) -> list[LabelledPlay]:
    """Nearly `count` stretches; none without some minutes of labels that have drives and rivals."""
    known, coming = situations(plays, _MOST_SITUATIONS)
    starts = torch.nonzero(known.seen.all(dim=1) & (known.roles[:, THIRD] != UNSEEN))[:, 0]
    if new_turns(known).sum() < _FEWEST_TURNS or not len(starts):
        return []
    torch.manual_seed(seed)
    examples, passing = Examples(known, coming), Passing(known)
    running = Running(examples.vectors.shape[1], examples.numbers.shape[1], len(plays))
    for network, batch, loss, title, steps, rate in (
        (running, examples.batch, running_loss, "Learning how players run", 5000, 3e-3),
        (passing, passing.batch, passing_loss, "Learning whom they pass to", 300, 2e-2),
    ):
        fit(
            network,
            batch,
            loss,
            title=title,
            steps=min(steps, 4 * count),
            learning_rate=rate,
            seed=seed,
            progress=progress,
            device="cpu",  # quickest for so small a network
        )

    made: list[LabelledPlay] = []
    for done in range(0, count, _SIDE_BY_SIDE):
        progress("Imitating play", done, count)
        size = min(_SIDE_BY_SIDE, count - done)
        first = known.at(starts[torch.randint(len(starts), (size,))])
        other = known.style[torch.randint(len(known.style), (size,))]
        style = torch.where(torch.rand(size) < _OTHER_STYLE_SHARE, other, first.style)
        history = play_on(first._replace(style=style), running, passing)
        made += _stretches(history, [plays[each].motion for each in first.style.tolist()])
    return made


@torch.no_grad()
def play_on(now: Situations, running: Running, passing: Passing) -> Situations:
    """Each situation's next frames, along a new second axis."""
    history = []
    for _ in range(_FRAMES):
        history.append(now)
        velocity = now.velocity + STEP_S * running.draw_push(now)
        velocity *= _TOP_SPEED_MS / velocity.abs().clamp(min=_TOP_SPEED_MS)
        position = now.position + STEP_S * (now.velocity + velocity) / 2
        is_held = now.times[:, RELEASES] > 0
        now = now._replace(
            position=position,
            velocity=velocity,
            push=(velocity - now.velocity) / STEP_S,
            earlier_push=now.push,
            times=now.times - STEP_S,
            sent_from=torch.where(is_held, now.of_role(position, HOLDER)[:, 0], now.sent_from),
        )
        if (arrived := now.times[:, ARRIVES] <= 0).any():
            changes = zip(now, passing.passed_on(now.at(arrived)), strict=True)
            now = Situations(*(whole.index_put((arrived,), part) for whole, part in changes))
    return Situations(*(torch.stack(each, dim=1) for each in zip(*history, strict=True)))


def _stretches(history: Situations, origins: Sequence[Motion]) -> Iterator[LabelledPlay]:
    time = np.arange(_FRAMES) * STEP_S
    for index, origin in enumerate(origins):
        own = history.at(index)
        position, pitch = torch.view_as_real(own.position).numpy(), origin.pitch
        if (abs(position) > np.array([pitch.length, pitch.width]) / 2 + _BEYOND_LINES_M).any():
            continue
        turns, attack = _turns(own, torch.from_numpy(time)), own.attack[0].numpy()
        touched = np.column_stack([turns.first, turns.last]).ravel()
        frames = (touched / STEP_S).round().astype(int).clip(0, _FRAMES - 1)
        places = position[frames, turns.player.repeat(2)]
        pushes = np.diff(position, 2, axis=0) / np.float32(STEP_S**2)
        motion = replace(
            origin,
            time=time,
            position=position,
            velocity=np.gradient(position, STEP_S, axis=0),
            acceleration=np.pad(pushes, [(1, 1), (0, 0), (0, 0)], "edge"),
            ball=np.column_stack(
                [*(np.interp(time, touched, each) for each in places.T), 0 * time]
            ),
            team=(attack > 0).astype(int),
            attack=attack,
            keeper=own.keeper[0].numpy() > 0,
        )
        yield LabelledPlay(motion, turns, np.zeros(_FRAMES, bool), time > _SETTLING_S)


def _turns(frames: Situations, time: Tensor) -> Turns:
    """The first holder's, and then each receiver's."""
    times = frames.times + time[:, None]
    is_new = times[:, ARRIVES].diff(prepend=torch.tensor([-torch.inf])) > 1e-3
    holders = (
        times[:1, GOT],
        times[:1, RELEASES],
        frames.roles[:1, HOLDER],
        frames.kinds[:1, HOLDER],
    )
    later = (
        times[:, ARRIVES],
        times[:, GOES_ON],
        frames.roles[:, RECEIVER],
        frames.kinds[:, RECEIVER],
    )
    return Turns(*(np.append(a, b[is_new]) for a, b in zip(holders, later, strict=True)))
