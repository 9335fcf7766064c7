"""Simulated matches with exact labels. They teach a network the game before it sees real play."""

from playstate.train.simulate.match import simulate_match

__all__ = ["simulate_match"]
