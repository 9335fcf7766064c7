"""Trains our action model: one network that reads the players, and one that reads a ball."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from torch import nn

from playstate.actions.evidence import ONE_TEAM
from playstate.actions.settings import ActionSettings
from playstate.core.input_kinds import LEAST_PLAYERS_IN_FULL_VIEW
from playstate.core.labelled import LabelledMatch
from playstate.core.progress import Progress, silent
from playstate.models.device import choose_device
from playstate.models.file import Card, Model, load_model
from playstate.train.actions.labelled_play import LabelledPlay
from playstate.train.actions.networks import BallNetwork, PositionsNetwork
from playstate.train.actions.targets import ActionSource, OneTeamSource, action_loss
from playstate.train.imitate.play import imitated_play
from playstate.train.movement.recipe import (
    Recipe,
    labelled_motions,
    provenance,
    starting_model,
    train_network,
    usual_steps,
)

STEPS = 2400
START = "actions-simulated"
SEQUENCES = "action-sequences"
# Chosen by cross-validation. Those that are not named keep their defaults.
SETTINGS = ActionSettings(
    sharpens=True,
    endings=1.5,
    hedging=6.0,
    break_even=0.4,
    shot_before_kick_off=30.0,
    shot_before_goal_kick=1.0,
    rare_class_odds=2.2,
)
_BALL_STEPS_SHARE = 0.4  # reading a ball is much the easier job
_FINISHING_SHARE = 0.2  # on given play alone, as imitated touches are less true than real ones
_MOST_IMITATIONS = 5000


@dataclass(frozen=True)
class Stage:
    """One run of training. A network with no steps stays as it was, if there is one."""

    steps: int
    ball_steps: int = 0
    one_team_steps: int = 0
    simulated_share: float | None = None  # by default, each network's own
    seed: int = 0
    imitates: bool = True


@dataclass(frozen=True)
class _Network:
    name: str
    make: Callable[[], nn.Module]
    source: Callable[..., ActionSource]  # of a `LabelledPlay`
    simulated_share: float
    imitated_share: float  # of the rest


_POSITIONS = _Network(
    "positions", PositionsNetwork, partial(ActionSource, touch_width_s=0.25), 0.1, 0.55
)
_ONE_TEAM = _Network(
    ONE_TEAM, PositionsNetwork, partial(OneTeamSource, touch_width_s=0.3), 0.15, 0.8
)
_BALL = _Network("ball", BallNetwork, partial(ActionSource, touch_width_s=0.13), 0.4, 0)


def train_actions(
    matches: Sequence[LabelledMatch],
    *,
    steps: int | None = None,
    seed: int = 0,
    start: str | Model | None = START,
    simulated_share: float | None = None,
    device: str | None = None,
    progress: Progress = silent,
) -> Model:
    """Adapts `start` to the matches. With no `start` and no matches, it pretrains on simulation."""
    choose_device(device)
    steps = steps or usual_steps(STEPS, matches)
    finishing = int(steps * _FINISHING_SHARE) if matches and simulated_share != 0 else 0
    ball_steps = max(1, round(steps * _BALL_STEPS_SHARE))
    stage = Stage(steps - finishing, ball_steps, 0, simulated_share, seed)
    model = train_stage(matches, stage, starting_model(start, "actions"), device, progress)
    if finishing:
        stage = Stage(finishing, simulated_share=simulated_share, seed=seed, imitates=False)
        model = train_stage(matches, stage, model, device, progress)
    return replace(model, card=replace(model.card, settings=model.card.settings | {"steps": steps}))


def train_stage(
    matches: Sequence[LabelledMatch],
    stage: Stage,
    start: Model | None,
    device: str | None = None,
    progress: Progress = silent,
) -> Model:
    is_real_football = bool(matches) and stage.simulated_share != 0
    imitated = _imitated(matches, stage, progress) if is_real_football and stage.imitates else []

    def train(
        network: _Network, given: Sequence[LabelledMatch], steps: int, start: Model | None
    ) -> dict[str, bytes]:
        # Simulated play never runs out, so it needs no warping until given matches join it.
        source = partial(network.source, warps=bool(matches) and network is not _BALL)
        recipe = Recipe(
            network.name,
            "actions",
            network.make,
            lambda labelled, motion: source(LabelledPlay.of(labelled, motion)),
            action_loss,
            network.simulated_share,
        )
        return train_network(
            recipe,
            given,
            steps=steps,
            seed=stage.seed,
            start=start,
            simulated_share=stage.simulated_share,
            imitated=(list(map(source, imitated)), network.imitated_share),
            device=device,
            progress=progress,
        )

    kept = (f"{_BALL.name}.", f"{ONE_TEAM}.") if is_real_football else f"{_BALL.name}."
    parts = (
        {name: part for name, part in start.parts.items() if name.startswith(kept)} if start else {}
    )
    parts |= train(_POSITIONS, matches, stage.steps, start)
    with_ball = [each for each in matches if each.match.has_ball]
    if stage.ball_steps and (start is None or with_ball):
        parts |= train(_BALL, with_ball, stage.ball_steps, start)
    if start and stage.one_team_steps:
        own = replace(start, parts={f"{ONE_TEAM}.npz": parts["positions.npz"]} | start.parts)
        parts |= train(
            _ONE_TEAM, list(filter(_is_in_full_view, matches)), stage.one_team_steps, own
        )
    settings = {"steps": stage.steps, "seed": stage.seed, "weights": ActionSettings().as_json()}
    model = Model(Card("actions", "default", provenance(matches, start), settings=settings), parts)
    return for_real_play(model, load_model(SEQUENCES)) if is_real_football else model


def _imitated(
    matches: Sequence[LabelledMatch], stage: Stage, progress: Progress
) -> list[LabelledPlay]:
    plays = [
        LabelledPlay.of(each, motion)
        for each in matches
        for motion in labelled_motions(each, "actions")
    ]
    return imitated_play(plays, min(stage.steps, _MOST_IMITATIONS), stage.seed, progress)


def _is_in_full_view(labelled: LabelledMatch) -> bool:
    """A camera's view shows too few of one team to teach the network for that."""
    seen = ~np.isnan(labelled.match.periods[0].positions[..., 0])
    return bool(np.median(seen.sum(axis=1)) >= LEAST_PLAYERS_IN_FULL_VIEW)


def for_real_play(model: Model, sequences: Model) -> Model:
    """With the sequence model, and the decoder's settings that lean on it."""
    data = list(dict.fromkeys(model.card.data + sequences.card.data))
    settings = model.card.settings | {"weights": SETTINGS.as_json()}
    card = replace(model.card, data=data, settings=settings)
    return replace(model, card=card, parts=model.parts | sequences.parts)
