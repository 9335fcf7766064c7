"""A provider's other files: those that were named, or else those that lie beside the tracking."""

import re
from functools import cached_property
from pathlib import Path

from playstate.core.errors import Refusal
from playstate.read.providers.kinds import MATCH_DATA, UNKNOWN, Kind, recognise

_OWN_FILES = "Give --meta the provider's own files for this match"
_MOST_NEIGHBOURS = 2000
# Words in a file's name that tell what it holds, but not of which match.
_COMMON_WORDS = re.compile(
    r"meta|(meta|raw|match)?data|raw|match|info(rmation)?|matchinformation|tracking|rosters?|venue"
    r"|home|away|team|ma\d+|jsonl?|xml|csv|txt|dat|gz|bz2|xz|zip|\d\d?"
)


class Companions:
    def __init__(self, tracking: Path, named: list[Path]) -> None:
        self._tracking = tracking
        self._named = {path: recognise(path) for path in named if path != tracking}
        self._used: set[Path] = set()
        for path, kind in self._named.items():
            if kind in (None, UNKNOWN):
                raise Refusal(path, "this is empty, or no provider's file", _OWN_FILES)

    def one(self, *kinds: Kind) -> Path:
        path = self.one_if_any(*kinds)
        if path is None:
            raise Refusal(self._tracking, f"it needs {kinds[0].what}", "Name that file with --meta")
        return path

    def one_if_any(self, *kinds: Kind) -> Path | None:
        found = self.named(*kinds)
        if not found:
            found = [path for path in self._beside(kinds) if not self._is_of_another_match(path)]
            ours = [path for path in found if name_words(path) <= name_words(self._tracking)]
            most = max((len(name_words(path)) for path in ours), default=0)
            found = [path for path in ours if len(name_words(path)) == most] or found
            alike = [path for path in found if _numbers(path) == _numbers(self._tracking)]
            found = alike if alike and _numbers(self._tracking) else found
        if len(found) > 1:
            raise Refusal(
                self._tracking,
                f"it needs {kinds[0].what}, which could be any of"
                f" {', '.join(path.name for path in found[:6])}",
                "Name the right one with --meta",
            )
        return found[0] if found else None

    def match_data(self, *kinds: Kind) -> Path | None:
        """One of the first of these kinds that is named, or else of the first that lies beside."""
        kinds = (*kinds, MATCH_DATA)
        named = [kind for kind in kinds if self.named(kind)]
        return next(filter(None, map(self.one_if_any, named or kinds)), None)

    def named(self, *kinds: Kind) -> list[Path]:
        found = [path for path, kind in self._named.items() if kind in kinds]
        self._used.update(found)
        return found

    def every(self, kind: Kind) -> list[Path]:
        """For formats with a file per half or minute. The caller keeps those of its own match."""
        return self.named(kind) or self._beside((kind,))

    def refuse_unused(self, tracking: Kind) -> None:
        for path, kind in self._named.items():
            if kind and path not in self._used:
                cause = f"this is {kind.what}, which does not go with {tracking.what}"
                raise Refusal(path, cause, _OWN_FILES)

    def _beside(self, kinds: tuple[Kind, ...]) -> list[Path]:
        return [path for path, kind in self._neighbours.items() if kind in kinds]

    @cached_property
    def _neighbours(self) -> dict[Path, Kind | None]:
        files = sorted(path for path in self._tracking.parent.iterdir() if path.is_file())
        kinds = {}
        for path in files if len(files) <= _MOST_NEIGHBOURS else ():
            try:
                if path.name != self._tracking.name and not path.name.startswith("."):
                    kinds[path] = recognise(path)
            except Refusal:
                continue
        return kinds

    def _is_of_another_match(self, path: Path) -> bool:
        theirs, ours = ({n for n in _numbers(p) if len(n) > 2} for p in (path, self._tracking))
        return bool(theirs and ours and not theirs & ours)


def name_words(path: Path) -> set[str]:
    return {w for w in re.findall(r"[^\W_]+", path.name.lower()) if not _COMMON_WORDS.fullmatch(w)}


def _numbers(path: Path) -> set[str]:
    return set(re.findall(r"(?<!ma)(?<!bz)(?<!\d)\d+", path.name.lower()))
