"""Each team's colour, which is the same in every figure."""

from playstate.report.markup import Html, tag
from playstate.results.stored import Results
from playstate.results.words import team_label


def team_class(results: Results, team: str | None) -> str:
    return f"team-{results.teams.index(team)}" if team in results.teams else "team-unclear"


def team_chip(results: Results, team: str) -> Html:
    return tag(f"span.chip.{team_class(results, team)}", team_label(results, team))
