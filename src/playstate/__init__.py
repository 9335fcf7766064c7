"""What happened in a football match, from where the players were."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from playstate.errors import Refusal

if TYPE_CHECKING:
    from playstate.analysis import Analysis, analyze
    from playstate.sync import sync_events

__version__ = "0.1.0"
__all__ = ["Analysis", "Refusal", "analyze", "sync_events"]

# Imported on first use, so that `playstate --help` waits for no array library.
_MODULES = {
    "Analysis": "playstate.analysis",
    "analyze": "playstate.analysis",
    "sync_events": "playstate.sync",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'playstate' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
