"""Which videos in a season's folder are matches of their own, and which are halves of one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from playstate.core.files import VIDEO_ENDINGS

_FIRST, _SECOND = "1st|first|one|1", "2nd|second|two|2"
_HALF = r"(?:half|halbzeit|period|hz|h)"
_NAMED_HALF = re.compile(
    rf"(?P<match>|.*?[\W_])(?:{_HALF}[\W_]*(?P<after>{_FIRST}|{_SECOND})|(?P<before>{_FIRST}|{_SECOND})[\W_]*{_HALF})"
    rf"|(?P<alone>{_FIRST}|{_SECOND})",
    re.IGNORECASE,
)


def video_matches(files: list[Path], has_own_folder: bool) -> Iterator[tuple[str, list[Path]]]:
    """Each match's name, which may be empty, and its one file or two."""
    halves: dict[str, list[tuple[bool, Path]]] = defaultdict(list)
    videos = [
        file
        for file in files
        if file.suffix.lower() in VIDEO_ENDINGS and not file.stem.lower().endswith("overlay")
    ]
    for file in videos:
        named = _NAMED_HALF.fullmatch(file.stem)
        if named and (not named["alone"] or (has_own_folder and len(videos) == 2)):
            is_second = re.fullmatch(
                _SECOND, named["after"] or named["before"] or named["alone"], re.IGNORECASE
            )
            halves[(named["match"] or "").rstrip(" _-.")].append((bool(is_second), file))
        else:
            yield file.stem, [file]
    for name, parts in halves.items():
        yield name, [file for _, file in sorted(parts)]
