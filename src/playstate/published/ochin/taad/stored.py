"""A network in a model file: its size in the card, and its weights as plain arrays."""

import io
import zipfile
from dataclasses import asdict
from typing import Any

import numpy as np
import torch

from playstate.core.errors import Refusal
from playstate.models.file import Card, Model
from playstate.published.ochin.taad.methods import TAAD, TAAD_GNN
from playstate.published.ochin.taad.network import Taad
from playstate.published.ochin.taad.sizes import Size

_WEIGHTS = "weights.npz"


def as_model(
    network: Taad, data: list[str], settings: dict[str, Any], scores: dict[str, Any]
) -> Model:
    arrays: dict[str, Any] = {name: each.numpy() for name, each in network.state_dict().items()}
    np.savez(weights := io.BytesIO(), **arrays)
    method = TAAD_GNN if network.with_graph else TAAD
    settings = settings | {"size": asdict(network.size)}
    card = Card("video", method, data, scores=scores, settings=settings)
    return Model(card, {_WEIGHTS: weights.getvalue()})


def as_network(model: Model) -> Taad:
    """On the CPU, ready to infer."""
    try:
        stated = model.card.settings["size"].items()
        fields: Any = {key: tuple(each) if type(each) is list else each for key, each in stated}
        with torch.device("meta"):  # nothing is allocated on the card's word alone
            network = Taad(Size(**fields), model.card.method == TAAD_GNN)
        with np.load(io.BytesIO(model.parts[_WEIGHTS])) as arrays:
            weights = {name: torch.from_numpy(arrays[name]) for name in arrays}
        network.load_state_dict(weights, assign=True)
    except (AttributeError, LookupError, TypeError, ValueError, RuntimeError, zipfile.BadZipFile):
        cause = "this is not a whole TAAD model"
        remedy = "Give a file from `playstate train video --method taad` or `taad-gnn`"
        raise Refusal(model.name, cause, remedy) from None
    return network.eval()
