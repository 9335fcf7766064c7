"""The short summary of a match that ends a run."""

import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from playstate.analysis import Analysis
from playstate.cli.terminal import printable
from playstate.core.results import Results
from playstate.core.words import clock, counted, plural, term
from playstate.folder.layout import REPORT
from playstate.measures.effective_time import STATES, in_whole_seconds, share_in_play
from playstate.measures.goal_words import goals_label, score_basis, score_notes, scoreline
from playstate.measures.goals import goals_table

if TYPE_CHECKING:
    from playstate.video.tracks.tracker import Tracked

_FURTHEST = 3


def digest(analysis: Analysis, title: str, folder: Path) -> str:
    summary = analysis.summary
    reading = summary["data_quality"]["reading"]
    has_ball = summary["ball_used"] and "ball" not in reading.get("added_by_video", ())
    used = ["the ball track"] * has_ball + ["the video"] * bool(summary["videos"])
    ball = f"with {' and '.join(used)}" if used else "from the players alone"
    ball = "from the video" if "from_video" in reading else ball
    facts = [
        *_story(analysis.results),
        ("Stoppages", _tally(analysis.stoppages["restart"].fill_null("unclear"))),
    ]
    facts[:0] = [("Video", _start_in_video(each)) for each in summary["videos"]]
    if provider := summary["provider_status"]:
        facts.append(("Provider", _disagreement(provider)))
    if analysis.actions is not None:
        facts.append(("Actions", _actions(analysis.actions["action"], summary["input"])))
    if analysis.players is not None and len(analysis.players):
        facts += _running(analysis.players)
    if analysis.status["in_play"].count():  # or nothing was found that could be right or wrong
        facts += _limits(summary["input"], has_actions=analysis.actions is not None)
    notes = [*summary["data_quality"]["notes"], *score_notes(analysis.results)]
    facts += [("Note", note) for note in notes]
    lines = [
        printable(f"{title} ({' v '.join(summary['teams'])}), {ball}"),
        "",
        *_times(summary),
        "",
        *(paragraph(label, text) for label, text in facts),
        "",
        printable(f"Written to {folder}"),
    ]
    if analysis.players is not None:
        lines.append(printable(f"The report is {folder / REPORT}"))
        lines.append(printable(f"To check or correct it: playstate review {_quoted(folder)}"))
    return "\n".join(lines)


def _start_in_video(video: dict[str, Any]) -> str:
    offset_s, name = video["offset_s"], Path(video["path"]).name
    start = f"at {clock(offset_s)} of" if offset_s > -0.5 else f"{clock(-offset_s)} before"
    drift_s = 3600 * (video.get("rate", 1) - 1)
    drift = f", whose clock {'gains' if drift_s > 0 else 'loses'} {abs(drift_s):.1f} s an hour"
    return f"Period {video['period']} starts {start} {name}{drift * bool(drift_s)}"


def _story(results: Results) -> Iterator[tuple[str, str]]:
    home, score, away = scoreline(results)
    line = f"{results.club(home)} {score} {results.club(away)}"
    yield "Score", ". ".join(filter(None, [line, score_basis(results)]))
    goals = goals_table(results)
    for rank, side in enumerate(side for side in results.sides if side in goals["team"]):
        label = goals_label(results, goals.filter(team=side))
        yield "" if rank else "Goals", f"{results.club(side)}: {label}"
    if results.team_figures is not None:
        share = results.team_figures["possession_share"][0]
        if share is not None:
            first, second = map(results.club, results.sides)
            yield "Possession", f"{first} {round(share, 2):.0%}, {second} {1 - round(share, 2):.0%}"


def _actions(kinds: pl.Series, about: dict[str, Any]) -> str:
    known = kinds.filter(~kinds.is_in(about["unknown_actions"]))
    if len(known) == len(kinds):
        return _tally(kinds)
    partial = f"{len(kinds) - len(known)} of kinds that this input shows only in part"
    return f"{_tally(known)}, and {partial}" if len(known) else partial


def _limits(about: dict[str, Any], has_actions: bool) -> Iterator[tuple[str, str]]:
    if has_actions and about["unknown_actions"]:
        kinds = ", ".join(plural(term(action)) for action in about["unknown_actions"])
        yield "Uncounted", f"This input cannot show all {kinds}"
    firsts = {row["task"]: row for row in reversed(about["accuracy"])}
    for rank, row in enumerate(reversed(firsts.values())):
        yield "" if rank else "Accuracy", f"{row['measure']}: {row['value']:.0%} on {row['data']}"
    if not firsts:
        yield "Accuracy", "Not measured for this input"
    elif unscored := [
        task for task in ("status", "actions")[: 1 + has_actions] if task not in firsts
    ]:
        yield "", f"The {unscored[0]} model's is not measured for this input"


def _quoted(folder: Path) -> str:
    """Double quotes work in every shell."""
    return f'"{folder}"' if " " in str(folder) else str(folder)


def tracking_digest(tracked: "Tracked") -> str:
    table = tracked.table
    frames = max(table.select("period", "time").n_unique(), 1)
    facts = [
        (
            f"Period {each.number}",
            "{} to {} in {}".format(*map(clock, each.span), each.video.path.name),
        )
        for each in tracked.periods
    ]
    facts.append(("Frames", f"{frames:,} with rows"))
    for team, colour in sorted(zip(tracked.teams, tracked.colours, strict=True)):
        rows, name = table.filter(team=team), team if team == colour else f"{team} ({colour})"
        tracks = counted(rows["player"].n_unique(), "track")
        facts.append(("Team", f"{name}: {len(rows) / frames:.1f} usually in view, in {tracks}"))
    facts.append(
        ("Ball", f"Placed in {(table['team'] == 'ball').sum() / frames:.0%} of the frames")
    )
    return "\n".join(paragraph(*each) for each in facts)


def paragraph(label: str, text: str) -> str:
    return textwrap.fill(
        printable(text),
        width=min(max(shutil.get_terminal_size((100, 24)).columns, 60), 100),
        initial_indent=f"{label:<11}",
        subsequent_indent=" " * 11,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _times(summary: dict[str, Any]) -> Iterator[str]:
    layout = "{:<8}{:>9}{:>15}{:>9}{:>9}"
    yield layout.format("Period", "Length", "In play", "Stopped", "Unknown")
    total = [{"period": "All", **summary["total"]}] if len(summary["periods"]) > 1 else []
    wholes = in_whole_seconds(summary["total"], summary["periods"])
    for row, whole in zip(summary["periods"] + total, wholes, strict=False):
        in_play, stopped, unknown = (clock(whole.get(f"{state}_s")) for state in STATES)
        if share := share_in_play(row):
            in_play += f" ({share:.0%})"
        length = sum(whole.values()) if "effective_s" in whole else row["duration_s"]
        yield layout.format(row["period"], clock(length), in_play, stopped, unknown)


def _disagreement(provider: dict[str, Any]) -> str:
    text = (
        f"Its own status differs for {clock(provider['disagreed_s'])} "
        f"of {clock(provider['compared_s'])}"
    )
    if not provider["spans"]:
        return text
    longest = max(provider["spans"], key=lambda span: span["end"] - span["start"])
    return (
        f"{text}, longest from {clock(longest['start'])} to {clock(longest['end'])} "
        f"in period {longest['period']}; summary.json has the list"
    )


def _running(players: pl.DataFrame) -> Iterator[tuple[str, str]]:
    without_totals = players["distance_m"].null_count()
    text = str(len(players))
    if without_totals:
        text += f", with {without_totals} seen too little for totals"
    yield "Players", text
    measured = players.drop_nulls("effective_distance_m")
    furthest = measured.sort("effective_distance_m", descending=True, maintain_order=True)
    for rank, row in enumerate(furthest.head(_FURTHEST).iter_rows(named=True)):
        who = f"{row['team']} {row['player']} {row['name'] or ''}".strip()
        metres = f"{row['effective_distance_m']:,.0f} m in play, {row['distance_m']:,.0f} m in all"
        yield "" if rank else "Furthest", f"{who}: {metres}"


def _tally(kinds: pl.Series) -> str:
    counts = kinds.alias("kind").value_counts().sort("count", "kind", descending=[True, False])
    parts = [f"{kind.replace('_', ' ')} {count}" for kind, count in counts.rows()]
    return f"{len(kinds)} ({', '.join(parts)})" if parts else "0"
