"""Trains one of the default networks on given matches, mixed with simulated ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import torch
from torch import nn

from playstate.core.arrays import Bools
from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch, Labels
from playstate.core.progress import Progress
from playstate.models.file import Model, load_model
from playstate.motion import RATE_HZ, Motion, find_motion
from playstate.status.coverage import FEWEST_PLAYERS, enough_players
from playstate.train.label_checks import check_labels
from playstate.train.movement.fit import Loss, Mix, Source, fit, load_weights, network_parts
from playstate.train.simulate import simulate_match
from playstate.train.simulate.style import Styles, random_style

SIMULATED = "matches simulated by playstate"
_SIMULATED_MINUTES = 8
_DRAMA = (1, 1, 12)  # at their real rates, goals and penalties would be too few to learn
_STEPS_PER_SIMULATED_MATCH = 15
_MOST_SIMULATED_MATCHES = 400
_BATCH_SIZE = 8
_ADAPTING_RATE = 2e-3  # when it starts from a trained network
# Beyond this, training grows longer and simulated matches make up less of a batch.
_SCARCE_HOURS = 2.0


@dataclass(frozen=True)
class Recipe:
    name: str
    labels: Labels
    network: Callable[[], nn.Module]
    source: Callable[..., Source]  # of a labelled match and one period's motion
    loss: Loss
    simulated_share: float  # of each batch, when given matches are scarce
    learning_rate: float = 6e-3
    styles: tuple[Styles, ...] = (random_style,)  # the simulated matches have each in turn


def train_network(
    recipe: Recipe,
    matches: Sequence[LabelledMatch],
    *,
    steps: int,
    seed: int,
    start: Model | None,
    progress: Progress,
    simulated_share: float | None = None,
    imitated: tuple[Sequence[Source], float] = ((), 0),
    device: str | None = None,
) -> dict[str, bytes]:
    """The network's parts of a model file. `imitated` play has a share of the given play's."""
    given = [
        recipe.source(each, motion)
        for each in matches
        for motion in labelled_motions(each, recipe.labels)
    ]
    if simulated_share is None:
        given_hours = sum(source.size for source in given) / RATE_HZ / 3600
        simulated_share = recipe.simulated_share / _plenty(given_hours)
    count = min(_MOST_SIMULATED_MATCHES, 1 + steps // _STEPS_PER_SIMULATED_MATCH)
    count = count if simulated_share or not given else 0
    simulated = []
    for index in range(count):
        progress("Simulating matches", index, count)
        game = simulated_match(seed * _MOST_SIMULATED_MATCHES + index, recipe.styles)
        simulated += [recipe.source(game, motion) for motion in _tagged(game, recipe.labels)]
    rest, imitated_share = 1 - simulated_share, imitated[1] if imitated[0] else 0
    mix = Mix.of(
        (given, rest * (1 - imitated_share)),
        (imitated[0], rest * imitated_share),
        (simulated, simulated_share if given else 1),
    )

    torch.manual_seed(seed)
    network = recipe.network()
    if start is not None:
        load_weights(network, start, recipe.name)
    fit(
        network,
        partial(mix.batch, _BATCH_SIZE),
        recipe.loss,
        title=f"Training the {recipe.name} network",
        steps=steps,
        learning_rate=recipe.learning_rate if start is None else _ADAPTING_RATE,
        seed=seed,
        progress=progress,
        device=device,
    )
    example, _ = mix.batch(1, np.random.default_rng(0))
    return network_parts(recipe.name, network, example)


def usual_steps(for_scarce_data: int, matches: Sequence[LabelledMatch]) -> int:
    """More matches repay longer training."""
    seconds = sum(float(np.ptp(period.time)) for each in matches for period in each.match.periods)
    return round(for_scarce_data * _plenty(seconds / 3600))


def _plenty(hours: float) -> float:
    return max(1, hours / _SCARCE_HOURS) ** 0.5


def starting_model(start: str | Model | None, task: str) -> Model | None:
    model = load_model(start) if isinstance(start, str) else start
    if model is not None and (model.card.task, model.card.method) != (task, "default"):
        cause = f"this is a {model.card.method} model for {model.card.task}"
        raise Refusal(model.name, cause, f"Start from a default model for {task}")
    return model


def provenance(matches: Sequence[LabelledMatch], start: Model | None) -> list[str]:
    names = [each.name for each in matches] + (start.card.data if start else []) + [SIMULATED]
    return list(dict.fromkeys(names))


@lru_cache(maxsize=_MOST_SIMULATED_MATCHES)
def simulated_match(seed: int, styles: tuple[Styles, ...]) -> LabelledMatch:
    drama = _DRAMA[seed % len(_DRAMA)]
    return simulate_match(_SIMULATED_MINUTES, seed, drama, styles[seed % len(styles)])


def labelled_motions(labelled: LabelledMatch, kind: Labels) -> list[Motion]:
    """A given match's periods that can be learnt from."""
    labels = getattr(labelled, kind)
    if labels is None or labels.is_empty():
        cause = f"there are no {kind} to learn from"
        raise Refusal(labelled.name, cause, f"Give a match folder with rows in {kind}.csv")
    check_labels(labelled, kind)
    motions = [
        motion for motion in _tagged(labelled, kind) if _counts(labelled, kind, motion).any()
    ]
    if not motions:
        cause = f"no moment has both checked {kind} and enough players in view"
        remedy = (
            f"Give {FEWEST_PLAYERS} or more players for some seconds, and labels on the same clock"
        )
        raise Refusal(labelled.name, cause, remedy)
    return motions


def _counts(labelled: LabelledMatch, kind: Labels, motion: Motion) -> Bools:
    counts = labelled.is_checked(kind, motion.period, motion.time) & enough_players(motion)
    return counts & (labelled.is_in_play(motion.period, motion.time) | (kind == "stoppages"))


def _tagged(labelled: LabelledMatch, kind: Labels) -> list[Motion]:
    # A period with no labels at all was not tagged; it is not a period in which nothing happened.
    tagged = set(getattr(labelled, kind)["period"])
    return [motion for motion in find_motion(labelled.match) if motion.period in tagged]
