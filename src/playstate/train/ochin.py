"""The public name of `train_ochin`."""

from playstate.published.ochin.training import train_ochin

__all__ = ["train_ochin"]
