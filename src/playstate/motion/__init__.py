"""Tracks made regular, once: every later stage reads its movement from here."""

from playstate.motion.grid import RATE_HZ, Motion, find_motion, period_motion

__all__ = ["RATE_HZ", "Motion", "find_motion", "period_motion"]
