"""The season report: effective time, time lost at restarts, and running from match to match."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl

from playstate import __version__
from playstate.core.game import RESTARTS
from playstate.core.words import clock, counted, plural, term
from playstate.folder.layout import REPORT
from playstate.report.basis import models_block
from playstate.report.markup import (
    Cell,
    Column,
    Html,
    bar,
    document,
    legend,
    number,
    section,
    table,
    tag,
    tile,
)
from playstate.report.players import who
from playstate.report.time_use import STATE_NAMES, state_bar
from playstate.season.tables import SIDES, MatchRows

Tables = Mapping[str, pl.DataFrame]

# A match is shaded when a player's rate is this far from their season's, and more at twice that.
_NOTABLE_CHANGE = 0.05
# A cameo is run at a pace that says nothing of a whole match.
_CAMEO_SHARE = 0.25
_MATCHES_ACROSS = 20
_REVIEWED = {"yes": "reviewed", "partly": "partly reviewed"}


def season_html(
    folder: Path,
    title: str,
    tables: Tables,
    rows: Sequence[MatchRows],
    failed: Mapping[str, str],
    notes: Sequence[str],
) -> bytes:
    """`folder` is where the page will lie, for its links to the matches' own reports."""
    return document(
        f"{title}: season report",
        _headline(title, tables, failed, notes),
        _teams(tables["teams"]),
        _matches(folder, tables["matches"], rows),
        _running(tables),
        _basis(rows),
    )


def _club(team: str) -> str:
    return team.capitalize() if team in SIDES else team


def _time(seconds: float | None) -> Cell:
    return number(None) if seconds is None else Cell(clock(seconds), seconds)


def _headline(title: str, tables: Tables, failed: Mapping[str, str], notes: Sequence[str]) -> Html:
    matches = tables["matches"]
    timed = matches.drop_nulls("share_in_play").sort("effective_s", maintain_order=True)
    verdict: list[Any] = ["No match is seen well enough for an average of effective time."]
    counts = {words: (matches["reviewed"] == state).sum() for state, words in _REVIEWED.items()}
    reviews = ", ".join(f"{count} {words}" for words, count in counts.items() if count)
    tiles = [tile("Matches", len(matches), reviews or "None reviewed")]
    if len(timed):
        mean = timed.select(pl.mean("effective_s", "duration_s", "stopped_s", "stoppages"))
        played, length, stopped, stoppages = mean.row(0)
        verdict = ["On average the ball was in play for ", tag("strong", clock(played))]
        verdict += [f" of {clock(length)}, or ", tag("strong", f"{played / length:.0%}"), "."]
        tiles.append(tile("Stopped, on average", clock(stopped), f"in {stoppages:.0f} stoppages"))
        for label, index in (("Most play", -1), ("Least play", 0)):
            row = timed.row(index, named=True)
            tiles.append(tile(label, clock(row["effective_s"]), row["match"]))
    cautions = [[tag("strong", f"{name} is left out. "), why] for name, why in failed.items()]
    if 0 < len(timed) < len(matches):
        untimed = counted(len(matches) - len(timed), "match")
        cautions.append([f"Averages of time leave out {untimed} with too much unknown or cut out."])
    return tag(
        "header",
        tag("p.label", "Season report"),
        tag("h1", title),
        tag("p.verdict", verdict),
        tag("div.tiles", tiles),
        (tag("p.caution", each) for each in (*cautions, *notes)),
    )


def _teams(teams: pl.DataFrame) -> Html | None:
    teams = teams.filter(pl.col("timed_matches") > 0)
    if teams.is_empty():
        return None
    kinds = [kind for kind in RESTARTS if teams[f"{kind}_restarts"].sum()]
    kinds.sort(key=lambda kind: teams[f"{kind}_s"].sum(), reverse=True)
    most = max(teams["restart_s"] / teams["timed_matches"])

    def cells(row: dict[str, Any]) -> Iterator[Any]:
        matches = row["timed_matches"]
        yield from (_club(row["team"]), number(matches), _time(row["effective_s"] / matches))
        yield from (number(row["share_in_play"], ".0%"), _time(row["restart_s"] / matches))
        yield bar(most, ("team-0", row["restart_s"] / matches))
        for kind in kinds:
            count, seconds = row[f"{kind}_restarts"], row[f"{kind}_s"]
            each = tag("small", f"{seconds / count:.0f} s") if count else None
            lost = tag("span.time", clock(seconds / matches))
            yield Cell([each, lost], seconds / matches) if count else number(None)

    columns = [Column("Team", "text"), Column("Matches"), Column("In play"), Column("Share")]
    columns += [Column("Lost at restarts"), Column("", "chart.narrow")]
    columns += [Column(plural(term(kind)).capitalize()) for kind in kinds]
    lead = (
        "Averages per match. A stoppage counts for the team that restarts, whoever caused the "
        "delay. Small figures are seconds for one restart."
    )
    rows = (list(cells(row)) for row in teams.rows(named=True))
    return section("Teams, and time lost at restarts", lead, table(columns, rows, sortable=True))


def _matches(folder: Path, matches: pl.DataFrame, rows: Sequence[MatchRows]) -> Html:
    longest = max(matches["duration_s"])

    def cells(place: int, match: MatchRows) -> list[Any]:
        row = matches.row(place - 1, named=True)
        review = _REVIEWED.get(row["reviewed"])
        way = os.fsencode(Path(os.path.relpath(match.folder / REPORT, folder)).as_posix())
        link = tag("a", row["match"], href=quote(way))
        return [
            number(place),
            Cell([link, review and tag("small", review)], row["match"]),
            " v ".join(_club(team) for team in (row["team_1"], row["team_2"]) if team),
            state_bar(row, longest),
            *(_time(row[f"{state}_s"]) for state in STATE_NAMES),
            number(row["share_in_play"], ".0%"),
            number(row["stoppages"]),
        ]

    columns = [Column("No."), Column("Match", "text"), Column("Teams", "text.wraps")]
    columns += [Column("", "chart"), *map(Column, (*STATE_NAMES.values(), "Share", "Stoppages"))]
    content = table(columns, (cells(*each) for each in enumerate(rows, 1)), sortable=True)
    return section("Effective time, match by match", None, content, legend(*STATE_NAMES.items()))


def _running(tables: Tables) -> Html:
    title, teams = "Running with the ball in play", tables["teams"]["team"]
    players = tables["players"].filter(pl.col("measured_matches") > 0)
    if players.is_empty():
        return section(title, "No player is tracked enough for totals.")
    shown = list(enumerate(team for team in teams if team in players["team"]))
    options = [tag("option", _club(team), value=k) for k, team in shown]
    choice = tag("select", options, tag("option", "All teams", value=""), id="club")
    blocks = (
        tag("div", tag("h3", _club(team)), _squad(team, players, tables), data_club=k)
        for k, team in shown
    )
    step = f"{_NOTABLE_CHANGE:.0%}", f"{2 * _NOTABLE_CHANGE:.0%}"
    key = legend(
        ("below-2", f"{step[1]} or more below the player's season"),
        ("below-1", f"{step[0]} below"),
        ("above-1", f"{step[0]} above"),
        ("above-2", f"{step[1]} or more above"),
    )
    lead = (
        "Metres in play per minute in play, under each match's number. Grey figures are from less "
        "than a quarter of the match, and a dash is a player who was seen too little."
    )
    return section(
        title, lead, len(shown) > 2 and tag("label.control", "Team ", choice), key, blocks
    )


def _squad(team: str, players: pl.DataFrame, tables: Tables) -> Iterator[Html]:
    """A long season is cut into even parts, each of which fits across a page."""
    places = {name: place for place, name in enumerate(tables["matches"]["match"], 1)}
    matches = tables["team_matches"].filter(team=team).rows(named=True)
    outings = tables["player_matches"].filter(team=team).rows(named=True)
    by_match = {(row["person"], row["match"]): row for row in outings}

    def cells(row: dict[str, Any], matches: list[dict[str, Any]]) -> Iterator[Any]:
        usual = row["m_per_effective_minute"]
        yield from (who(row["player"], row["name"]), number(row["measured_matches"]))
        yield number(row["effective_distance_m"] / 1000, ",.1f")
        yield Cell(tag("strong", number(usual).content), usual)
        for match in matches:
            yield _outing(by_match.get((row["person"], match["match"])), match, usual)

    columns = [Column("Player", "text.who"), Column("Matches"), Column("km", hint="In play")]
    columns.append(Column("Season", "number.before-heat"))
    ranked = players.filter(team=team).sort("minutes", descending=True, maintain_order=True)
    across = math.ceil(len(matches) / math.ceil(len(matches) / _MATCHES_ACROSS))
    for first in range(0, len(matches), across):
        part = matches[first : first + across]
        hints = (" v ".join(filter(None, (each["match"], each["opponent"]))) for each in part)
        numbers = [Column(places[m["match"]], "heat", h) for m, h in zip(part, hints, strict=True)]
        rows = (list(cells(row, part)) for row in ranked.rows(named=True))
        yield tag("div.block.part", table([*columns, *numbers], rows, sortable=True))


def _outing(row: dict[str, Any] | None, match: dict[str, Any], usual: float | None) -> Cell:
    if row is None:
        return Cell(None, None)
    rate = row["m_per_effective_minute"]
    if rate is None or row["effective_distance_m"] is None:
        return number(None)
    steps = min(int(abs(rate / usual - 1) / _NOTABLE_CHANGE), 2) if usual else 0
    shade = f".{'above' if usual and rate > usual else 'below'}-{steps}" if steps else ""
    shade = ".faint" if 60 * row["minutes"] < _CAMEO_SHARE * match["duration_s"] else shade
    hint = f"{row['effective_distance_m']:,.0f} m in {row['effective_minutes']:.0f} min of play"
    return Cell(tag(f"span{shade}", f"{rate:.0f}", title=hint), rate)


def _basis(rows: Sequence[MatchRows]) -> Html:
    models = {repr(model): model for match in rows for model in match.models}
    notes = [
        tag("li", tag("strong", match.match["match"]), ": ", " ".join(match.notes))
        for match in rows
        if match.notes
    ]
    said = tag("ul", notes) if notes else tag("p.model", "Nothing odd was found in any match.")
    pair = tag("div", tag("h3", "The tracking"), said), models_block(list(models.values()))
    footer = tag("footer", f"Made by playstate {__version__}.")
    return section("What the figures rest on", None, tag("div.pair", pair), footer)
