"""The public name of `train_taad`."""

from playstate.published.ochin.taad.training import train_taad

__all__ = ["train_taad"]
