"""When the ball was in play, and how each stoppage was restarted."""

from playstate.status.find import find_status, stoppage_table

__all__ = ["find_status", "stoppage_table"]
