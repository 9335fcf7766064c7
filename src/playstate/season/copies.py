"""Matches that a season's folder holds twice, such as a file beside its own match folder."""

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
        alike[tuple(running.rows()) or task].append(task)
    for tasks in alike.values():
        same = f"{' and '.join(task.place for task in tasks)} hold the same tracking"
        if len(tasks) > 1 and any(task.is_of_a_match_folder for task in tasks):
            best = next((task for task in tasks if rows[task].match["reviewed"] != "no"), tasks[0])
            notes.append(f"{same}, which counts once, with the results in {best.folder.name}.")
            yield tasks[0], best
        else:
            notes += [f"{same}, and each counts as a match."] * (len(tasks) > 1)
            yield from zip(tasks, tasks, strict=True)
