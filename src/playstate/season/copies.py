"""Matches that a season's folder holds twice, such as a file beside its own match folder."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from playstate.season.tables import MatchRows
from playstate.season.task import Task


def without_copies(rows: Mapping[Task, MatchRows], notes: list[str]) -> Iterator[tuple[Task, Task]]:
    """Each match that counts, with the one whose results it takes: a reviewed copy, or itself.

    A match folder is only playstate's copy of its input. Two files that the user gave both count.
    """
    alike: dict[object, list[Task]] = defaultdict(list)
    for task, each in rows.items():
        running = each.players["seen_minutes", "distance_m"].sort("seen_minutes", "distance_m")
        filmed = each.from_video and (json.dumps(each.from_video), each.match["duration_s"])
        alike[tuple(running.rows()) or filmed or task].append(task)
    for first, *others in alike.values():
        folders = [task for task in (first, *others) if task.is_of_a_match_folder]
        further_files = [task for task in (first, *others) if task not in folders][1:]
        copies = [first, *(task for task in others if task not in further_files)]
        best = next((task for task in copies if rows[task].match["reviewed"] != "no"), first)
        yield first, best
        yield from zip(further_files, further_files, strict=True)
        if len(copies) > 1:
            places = " and ".join(task.place for task in copies)
            notes.append(f"{places} are one match, which counts once, as in {best.place}.")
        if further_files:
            names = ", ".join(task.name for task in (first, *further_files))
            notes.append(f"These have the same tracking, and each counts as a match: {names}.")
