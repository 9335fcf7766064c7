"""Stoppages, actions and events, as people and providers record them."""

from playstate.read.labels.tables import read_actions, read_checked, read_status, read_stoppages

__all__ = ["read_actions", "read_checked", "read_status", "read_stoppages"]
