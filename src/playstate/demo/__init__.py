"""Four minutes of a real match, to try playstate on."""

from playstate.demo.excerpt import CAVEAT, CREDIT, EXCERPT, TITLE

__all__ = ["CAVEAT", "CREDIT", "EXCERPT", "TITLE"]
