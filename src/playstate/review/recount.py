"""A match folder's results, with totals that agree with its stoppages and actions.

They are behind while a review is under way, after one was killed, and after an edit by hand.
"""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from playstate.errors import Refusal
from playstate.results.stored import Results, read_results
from playstate.write.folder import CHECKED, file_checksum


def current_results(folder: str | PathLike[str], notes: list[str]) -> Results:
    """Writes nothing, and reads the tracking only if the totals are behind."""
    path, results = Path(folder).expanduser(), read_results(folder)
    counted = results.summary.get("files", {})
    labels = ("stoppages.csv", "actions.csv", CHECKED)
    if not counted or all(file_checksum(path / name) == counted.get(name) for name in labels):
        return results
    try:
        results = _recounted(path, results)
    except Refusal as refusal:
        why = f"{Path(refusal.source).name}: {refusal.cause}"
        notes.append(f"The totals of {results.name} do not follow its edited tables ({why}).")
    if (path / CHECKED).exists():
        # Only the review's own store knows how many items are still undecided.
        results = replace(results, summary=results.summary | {"review": {"open": None}})
    return results


def _recounted(path: Path, results: Results) -> Results:
    from playstate.review.evidence import Evidence
    from playstate.review.files import totalled
    from playstate.review.folder import read_folder

    folder = read_folder(path)
    fresh = totalled(folder, Evidence(folder.sheet, None, []), folder.suggestions())
    return replace(results, summary=fresh.summary, status=fresh.status, players=fresh.players)
