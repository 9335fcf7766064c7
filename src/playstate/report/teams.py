"""Each team's colour, which is the same in every figure."""

from playstate.core.results import Results
from playstate.core.words import team_label
from playstate.report.markup import Html, tag


def team_class(results: Results, team: str | None) -> str:
    return f"team-{results.teams.index(team)}" if team in results.teams else "team-unclear"


def team_chip(results: Results, team: str) -> Html:
    return tag(f"span.chip.{team_class(results, team)}", team_label(results, team))
