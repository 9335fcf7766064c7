"""Hands a provider's file to the module that reads its kind."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from playstate.core.errors import Refusal
from playstate.read.providers.companions import Companions
from playstate.read.providers.errors import reading_as
from playstate.read.providers.kinds import UNKNOWN, Kind
from playstate.read.tracking.samples import RawTracking


def read_provider(path: Path, kind: Kind, meta: list[Path]) -> RawTracking:
    """A provider's module has `read(path, companions)`, and is imported only when it is needed."""
    if kind.module is None:
        raise Refusal(
            path, f"this is {kind.what}{'' if kind is UNKNOWN else ', not tracking'}", kind.remedy
        )
    read: Callable[[Path, Companions], RawTracking]
    read = import_module(f"{__package__}.{kind.module}").read
    companions = Companions(path, meta)
    with reading_as(path, kind.what):
        raw = read(path, companions)
    companions.refuse_unused(kind)
    return raw
