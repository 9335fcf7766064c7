"""The teams side by side, for tracking that has no names, as from a video."""

from collections.abc import Iterator

from playstate.core.game import ACTIONS
from playstate.core.results import Results
from playstate.core.words import plural, term
from playstate.measures.teams import team_actions
from playstate.report.markup import Column, Html, number, section, table, tag
from playstate.report.teams import team_chip

# Each row's title, column and layout.
_ACTIONS = [
    *((plural(term(action)).capitalize(), f"{action}_count", ",.0f") for action in ACTIONS),
    ("Passes completed, of those whose outcome is known", "passes_completed", ".0%"),
    ("Restarts taken", "restarts", ",.0f"),
]
_RUNNING = [
    ("Metres a minute, of an outfield player in view", "m_per_minute", ",.0f"),
    ("Of those, at 19.8 km/h or more", "high_speed_m_per_minute", ",.1f"),
]


def sections(results: Results) -> Iterator[Html]:
    if results.actions is None or results.players is None or len(results.players):
        return
    figures = [(_ACTIONS, team_actions(results).to_dicts())]
    if running := results.summary.get("running_in_view"):
        figures.append((_RUNNING, running))
    rows = (
        [title, *(number(team[name], layout) for team in teams)]
        for lines, teams in figures
        for title, name, layout in lines
    )
    columns = [
        Column("", "text.wraps"),
        *(Column(team_chip(results, team)) for team in results.teams),
    ]
    lead = (
        "The tracks have no names, so figures are for each team. They count only what was in view. "
        "Passes and drives are found best; shots, headers, tackles and blocks are often missed."
    )
    yield section("Teams", lead, tag("div.pair", table(columns, rows)))
