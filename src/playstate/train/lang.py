"""The public name of `train_lang`."""

from playstate.published.lang.training import train_lang

__all__ = ["train_lang"]
