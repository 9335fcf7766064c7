"""Who played which action, from a match's video and its tracking."""

from collections.abc import Callable

from playstate import taad, tables
from playstate.actions import FoundActions
from playstate.match import Match
from playstate.models.file import Model
from playstate.motion import Motion
from playstate.status.result import Status
from playstate.vision.footage import Footage


def video_actions(
    match: Match,
    motions: list[Motion],
    statuses: list[Status],
    footage: Footage,
    models: dict[str, Model],
    progress: Callable[[str, float, float], None],
) -> FoundActions:
    model = models["video"]
    assert model.card.method in taad.METHODS
    found = taad.taad_actions(match, footage, model, progress)
    return FoundActions(found, tables.ACTIONS.to_frame())
