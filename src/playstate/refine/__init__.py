"""Makes any detector's list of actions into a legal, likely play-by-play."""

from playstate.refine.refining import Refined, refine_actions

__all__ = ["Refined", "refine_actions"]
