"""A trained refiner, and its place in a model file."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from playstate.core.errors import Refusal
from playstate.core.game import ACTIONS
from playstate.models.file import Card, Model, load_model
from playstate.models.network import Network
from playstate.refine.calibration import Calibration, proposals
from playstate.refine.detector import Detector
from playstate.refine.events import Events
from playstate.refine.links import link_inputs, possible_events, shortlist
from playstate.refine.paths import Paths
from playstate.refine.sites import describe, find_sites

TASK = "refine"
LINK_SCORES = ("own", "links", "opens", "closes")
_SITES_AT_ONCE = 4000


class Networks:
    def __init__(self, sites: bytes, links: bytes) -> None:
        self.parts = {"sites.onnx": sites, "links.onnx": links}
        self._sites, self._links = Network(sites), Network(links)

    def propose(self, prepared: Events) -> Events:
        """Every event worth a thought, in order, with its chance over all legal play-by-plays."""
        sites = find_sites(prepared)
        pieces = [
            self._sites(features=describe(sites[first : first + _SITES_AT_ONCE], prepared))
            for first in range(0, len(sites), _SITES_AT_ONCE)
        ]
        judged = {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
        events, site = possible_events(sites, shortlist(judged["logits"]))
        if not len(events):
            return events
        paths = Paths.through(events)
        scores = self._links(**judged, **link_inputs(events, site, paths, prepared))
        chance = paths.posterior(*(scores[name] for name in LINK_SCORES))[0]
        return proposals(replace(events, score=chance))


@dataclass(frozen=True, eq=False)
class Refiner:
    detector: Detector
    networks: Networks
    calibration: Calibration

    def events(self, detections: Events) -> Events:
        """One period's possible events, in order, with calibrated scores."""
        prepared = self.detector.prepare(detections)
        return self.calibration.calibrated(self.networks.propose(prepared), prepared)

    def as_model(self, **card: Any) -> Model:
        settings = {"detector": asdict(self.detector), "calibration": asdict(self.calibration)}
        return Model(Card(TASK, "default", settings=settings, **card), self.networks.parts)


def load_refiner(choice: Model | str | Path) -> Refiner:
    remedy = "Train one for your detector with `playstate train refine`"
    try:
        model = choice if isinstance(choice, Model) else load_model(choice)
    except Refusal as refusal:
        if Path(str(choice)).is_file():
            raise
        raise Refusal(refusal.source, refusal.cause, remedy) from None
    name = model.name if model is choice else choice
    if model.card.task != TASK:
        raise Refusal(name, f"this model is for {model.card.task}, not for refining", remedy)
    try:
        refiner = Refiner(
            Detector(**model.card.settings["detector"]),
            Networks(model.parts["sites.onnx"], model.parts["links.onnx"]),
            Calibration(**model.card.settings["calibration"]),
        )
        # A trial on one event of each kind finds any part that does not fit the others.
        each = np.arange(len(ACTIONS))
        trial = Events(40 * each, each, each, np.ones(len(each)))
        refiner.events(trial)
        refiner.calibration.best_play_by_play(refiner.calibration.calibrated(trial, trial))
    except Exception as error:  # ONNX Runtime's errors have no other base
        raise Refusal(name, "this is not a whole refiner", "Train the model again") from error
    return refiner
