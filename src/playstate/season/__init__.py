"""Analyses a folder of matches, and adds them up into a season's tables and report."""

from playstate.season.run import Season, analyze_season

__all__ = ["Season", "analyze_season"]
