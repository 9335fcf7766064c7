"""The match folder's files, as the review has them."""

import io
from collections import Counter
from collections.abc import Sequence
from typing import Any

import polars as pl

from playstate.report import report_html
from playstate.results.players import players_table
from playstate.results.stored import Results
from playstate.results.summary import summarise
from playstate.results.timeline import status_table
from playstate.review.checked import Checked
from playstate.review.evidence import Evidence
from playstate.review.folder import Folder
from playstate.review.items import Item, Kind
from playstate.write.folder import CHECKED, FILES, SUMMARY, TRACKING, checksums, summary_json

REWRITTEN = (*(name for name in FILES if name not in (TRACKING, SUMMARY)), CHECKED)


def label_files(folder: Folder, items: Sequence[Item], checked: Checked) -> dict[str, bytes]:
    """What training reads. They are quick to make, so they are written with every edit."""
    spans = pl.DataFrame(checked, schema=["labels", "period", "start", "end"], orient="row")
    tables = {CHECKED: spans, "stoppages.csv": _account(folder, items, "stoppage")}
    if "actions" in folder.labels:
        tables["actions.csv"] = _account(folder, items, "action")
    return {name: table.write_csv().encode() for name, table in tables.items()}


def all_files(
    folder: Folder, evidence: Evidence, items: Sequence[Item], checked: Checked, edits: int
) -> dict[str, bytes]:
    """The labels and all that follows from them, with the summary last."""
    files, results = label_files(folder, items, checked), totalled(folder, evidence, items)
    summary = results.summary | {"review": _progress(folder, items, checked, edits)}
    results.status.write_parquet(parquet := io.BytesIO())
    files["status.parquet"] = parquet.getvalue()
    if results.players is not None:
        candidates = folder.sheet.table((i for i in items if i.state == "candidate"), "action")
        files["candidates.csv"] = candidates.write_csv().encode()
        files["players.csv"] = results.players.write_csv().encode()
        files["report.html"] = report_html(
            summary, results.status, results.stoppages, results.actions, results.players
        )
    return files | {SUMMARY: summary_json(summary, summary.get("files", {}) | checksums(files))}


def totalled(folder: Folder, evidence: Evidence, items: Sequence[Item]) -> Results:
    """The items as tables, with the status and the totals that follow from them."""
    match = folder.sheet.match
    motions = [evidence.motion(period.number) for period in match.periods]
    statuses = [evidence.status(period.number, items) for period in match.periods]
    status = _with_probability(folder, status_table(match, statuses))
    totals = summarise(match, motions, statuses, status, [])
    summary = folder.summary | {name: totals[name] for name in ("periods", "total")}
    actions = _account(folder, items, "action") if "actions" in folder.labels else None
    players = None if actions is None else players_table(match, motions, statuses, actions)
    stoppages = _account(folder, items, "stoppage")
    return Results(folder.path.name, summary, status, stoppages, actions, players)


def _with_probability(folder: Folder, status: pl.DataFrame) -> pl.DataFrame:
    """The model's probability stays as it was, whatever a person has decided."""
    path = folder.path / "status.parquet"
    if not path.exists():
        return status.fill_nan(None)
    earlier = pl.read_parquet(path, columns=["period", "time", "probability"])
    status = status.drop("probability")
    return status.join(earlier, on=["period", "time"], how="left", maintain_order="left")


def _account(folder: Folder, items: Sequence[Item], kind: Kind) -> pl.DataFrame:
    return folder.sheet.table((item for item in items if item.kind == kind and item.is_live), kind)


def _progress(
    folder: Folder, items: Sequence[Item], checked: Checked, edits: int
) -> dict[str, Any]:
    states = Counter(item.state for item in items if item.kind != "watched")
    return {
        "edits": edits,
        "accepted": states["accepted"],
        "rejected": states["rejected"],
        "open": states["suggested"],
        "checked_s": {
            name: round(sum(end - start for labels, _, start, end in checked if labels == name), 2)
            for name in folder.labels
        },
    }
