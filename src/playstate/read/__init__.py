"""Reads tracking, in any form that playstate knows, into a Match."""

from playstate.read.sources import read_match

__all__ = ["read_match"]
