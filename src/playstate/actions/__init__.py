"""Who played which action, and when."""

from playstate.actions.find import FoundActions, find_actions

__all__ = ["FoundActions", "find_actions"]
