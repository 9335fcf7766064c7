"""Reads tracking, in any form that playstate knows, into a Match."""

from playstate.read.options import ReadOptions
from playstate.read.sources import read_match

__all__ = ["ReadOptions", "read_match"]
