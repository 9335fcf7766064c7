"""Trains our status model."""

from collections.abc import Sequence
from dataclasses import asdict

from playstate.core.labelled import LabelledMatch
from playstate.core.progress import Progress, silent
from playstate.models.device import choose_device
from playstate.models.file import Card, Model
from playstate.status.settings import StatusSettings
from playstate.train.movement.recipe import (
    Recipe,
    provenance,
    simulated_match,
    starting_model,
    train_network,
    usual_steps,
)
from playstate.train.simulate.style import brisk_style, random_style
from playstate.train.status.network import StatusNetwork
from playstate.train.status.pace import fit_pace
from playstate.train.status.targets import StatusSource, status_loss

STEPS = 600
_PACE_MATCHES = 20  # simulated, for the long stoppages that a few real minutes lack
# Chosen on real play with networks that had seen only simulation, and on spoiled tracks.
SETTINGS = StatusSettings(unseen_edge=-4.0, pace_share=0.5, dead_bias=0.5, start_delay_s=0.4)
START = "status-simulated"
_RECIPE = Recipe(
    "status",
    "stoppages",
    StatusNetwork,
    StatusSource,
    status_loss,
    simulated_share=0.5,
    styles=(random_style, brisk_style),
)


def train_status(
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
    choose_device(device)  # a wrong name is refused before the long work
    earlier = starting_model(start, "status")
    steps = steps or usual_steps(STEPS, matches)
    parts = train_network(
        _RECIPE,
        matches,
        steps=steps,
        seed=seed,
        start=earlier,
        progress=progress,
        simulated_share=simulated_share,
        device=device,
    )
    seeds = range(0 if matches and simulated_share == 0 else _PACE_MATCHES)
    pace = fit_pace(matches, [simulated_match(each, _RECIPE.styles) for each in seeds])
    settings = {"steps": steps, "seed": seed, "weights": asdict(SETTINGS), "pace": pace}
    return Model(Card("status", "default", provenance(matches, earlier), settings=settings), parts)
