"""TAAD and TAAD + GNN, the video models of Ochin and others (2025).

Running them needs PyTorch, which importing this package does not load.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from playstate.match import Match
    from playstate.models.file import Model
    from playstate.vision.footage import Footage

METHODS = TAAD, TAAD_GNN = ("taad", "taad-gnn")


def taad_actions(
    match: "Match",
    footage: "Footage",
    model: "Model",
    progress: Callable[[str, float, float], None] | None = None,
) -> "pl.DataFrame":
    """Every tube as a row of tables.ACTIONS. As in the paper, no rule of the game is applied."""
    from playstate.taad.detect import detect_actions

    return detect_actions(match, footage, model, progress)
