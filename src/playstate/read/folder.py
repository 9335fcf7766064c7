"""The public name of `read_labelled`."""

from playstate.folder.labelled import read_labelled

__all__ = ["read_labelled"]
