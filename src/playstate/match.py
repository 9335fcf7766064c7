"""The public name of `Match`."""

from playstate.core.match import Match

__all__ = ["Match"]
