"""The players' tables: running, and actions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import polars as pl

from playstate.core.game import ACTIONS
from playstate.core.results import Results
from playstate.core.words import plural, term
from playstate.measures.players import BANDS, COUNTS, EFFECTIVE_BANDS, LEAST_SHARE
from playstate.measures.running import SPEED_BANDS_M_S
from playstate.report.markup import Cell, Column, Html, bar, legend, number, section, table, tag
from playstate.report.teams import team_chip, team_class

_KM_H = 3.6
_BAND_TITLES = ("Walk", "Jog", "Run", "High speed", "Sprint")
_PLAYER = Column("Player", "text.who")


def sections(results: Results) -> Iterator[Html]:
    if results.players is None or results.players.is_empty():
        return
    players = results.players
    sides = [(team, own) for team in results.teams if len(own := players.filter(team=team))]
    unmeasured = players["distance_m"].null_count()
    why = f"Totals need a player to be seen for {LEAST_SHARE:.0%} of the time."
    why += " Other rates are over the time seen, and are marked *."
    if unmeasured == len(players):
        seen = (_team_block(results, team, _seen(results, own)) for team, own in sides)
        lead = f"No player is tracked enough for totals of running or actions. {why}"
        yield section("Players", lead, tag("div.pair", seen))
        return

    lead = "Metres in play per minute in play compares matches with more or fewer stoppages fairly."
    if (share := players.select(pl.sum("estimated_m") / pl.sum("distance_m")).item()) >= 0.005:
        lead += (
            f" {share:.0%} of the metres are estimated, for time in which a player was not seen."
        )
    longest = max(players["distance_m"].drop_nulls())
    yield section(
        "Running",
        f"{lead} {why}" if unmeasured else lead,
        _band_switch(),
        (_team_block(results, team, _running(results, own, longest)) for team, own in sides),
        legend(("team-unclear", "Distance with the ball in play"), ("pale", "While stopped")),
    )
    counts = (_team_block(results, team, _actions(results, own, team)) for team, own in sides)
    yield section("Actions", None, counts)


def _team_block(results: Results, team: str, content: Html) -> Html:
    return tag("div.block", tag("h3", team_chip(results, team)), content)


def who(id: str, name: str | None, is_keeper: bool = False) -> Cell:
    name = name if name != id else None
    content = [tag("span.shirt", id), name and tag("span.named", name)]
    return Cell([content, is_keeper and tag("small", "GK")], name or id)


def _who(results: Results, row: dict[str, Any]) -> Cell:
    return who(row["player"], row["name"], row["player"] in results.goalkeepers(row["team"]))


def _band_switch() -> Html:
    options = tag("option", "in all", value="all"), tag("option", "in play", value="effective")
    return tag("label.control", "Speed bands ", tag("select", options, id="bands"))


def _running(results: Results, players: pl.DataFrame, longest: float) -> Html:
    lowest = [f"{speed * _KM_H:g}" for speed in SPEED_BANDS_M_S.values()]
    ranges = [*(f"{a}–{b}" for a, b in pairwise(lowest)), f"{lowest[-1]}+"]
    columns = [
        _PLAYER,
        Column("Minutes"),
        Column(["Minutes", tag("small", "in play")]),
        Column("", "chart"),
        Column(["Metres", tag("small", "in all")]),
        Column(["Metres", tag("small", "in play")]),
        Column(["m/min", tag("small", "in all")], hint="Metres per minute on the pitch"),
        Column(["m/min", tag("small", "in play")], hint="Metres in play per minute in play"),
        *(
            Column([title, tag("small", f"{speeds} km/h")], f"number.bands-{which}", hint)
            for which, hint in (("all", "Metres in all"), ("effective", "Metres in play"))
            for title, speeds in zip(_BAND_TITLES, ranges, strict=True)
        ),
    ]
    minutes = ",.0f" if max(players["minutes"]) >= 30 else ".1f"

    def cells(row: dict[str, Any]) -> list[Any]:
        total, effective = row["distance_m"] or 0, row["effective_distance_m"] or 0
        kind, rate = team_class(results, row["team"]), _rate(row, "m_per_effective_minute")
        return [
            _who(results, row),
            *(number(row[name], minutes) for name in ("minutes", "effective_minutes")),
            bar(longest, (kind, effective), (f"{kind}.pale", total - effective)),
            *(number(row[name]) for name in ("distance_m", "effective_distance_m")),
            _rate(row, "m_per_minute"),
            Cell(tag("strong", rate.content), rate.value),
            *(number(row[name]) for name in (*BANDS, *EFFECTIVE_BANDS)),
        ]

    return table(columns, map(cells, players.rows(named=True)), sortable=True)


def _rate(row: dict[str, Any], name: str) -> Cell:
    cell = number(row[name])
    is_partial = row["distance_m"] is None and row[name] is not None
    return Cell([cell.content, "*"], cell.value) if is_partial else cell


def _actions(results: Results, players: pl.DataFrame, team: str) -> Html:
    assert results.actions is not None
    passes = results.actions.filter(team=team, action="pass").drop_nulls("outcome")
    completed = dict(passes.group_by("player").agg((pl.col("outcome") == "complete").mean()).rows())
    columns = [_PLAYER, *(Column(plural(term(action)).capitalize()) for action in ACTIONS)]
    # With one team tracked no pass is seen to be cut out, so everyone would complete them all.
    has_rival = results.rival(team) is not None
    columns += [Column("Passes completed", hint="Of those whose outcome is known")] * has_rival

    def cells(row: dict[str, Any]) -> list[Cell]:
        share = None if row["pass_count"] is None else completed.get(row["player"])
        counts = (number(row[name]) for name in COUNTS)
        return [_who(results, row), *counts, *[number(share, ".0%")] * has_rival]

    return table(columns, map(cells, players.rows(named=True)), sortable=True)


def _seen(results: Results, players: pl.DataFrame) -> Html:
    columns = [
        _PLAYER,
        Column("Minutes"),
        Column("Minutes seen"),
        Column(["m/min", tag("small", "while seen")]),
    ]
    rows = (
        [
            _who(results, row),
            number(row["minutes"]),
            number(row["seen_minutes"]),
            _rate(row, "m_per_minute"),
        ]
        for row in players.rows(named=True)
    )
    return table(columns, rows, sortable=True)
