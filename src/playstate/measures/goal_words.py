"""How the score and the goals are written, in the report and in the terminal."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from playstate.core.results import Results
from playstate.core.words import counted, person_label, team_label
from playstate.measures.effective_time import match_minute
from playstate.measures.goals import goals_table


def scoreline(results: Results) -> tuple[str, str, str]:
    """A side, the score and the other side. A team that is tracked alone and away comes second."""
    is_away = results.teams == ["away"] or results.summary.get("is_away")
    first, second = results.sides[:: -1 if is_away else 1]
    goals = [results.summary["score"][side] for side in (first, second)]
    return first, "v" if _has_no_score(results) else "{}–{}".format(*goals), second


def _has_no_score(results: Results) -> bool:
    """0–0 would be a claim about play that nobody saw."""
    is_given = "known_score" in results.summary or any(results.summary["score"].values())
    return not is_given and not results.status["in_play"].count()


def score_basis(results: Results) -> str | None:
    """A caution, unless the score was given or a review has decided everything."""
    if _has_no_score(results):
        return "Too few players were seen to tell the score."
    if "known_score" in results.summary or results.reviewed == "yes":
        return None
    return "The score was not given, so a goal may be missed; see analyze --score."


def goals_label(results: Results, goals: pl.DataFrame) -> str:
    """As in "Bo Nine (16’, 45+2’), Ada Seven (70’)", for one team's rows of the goals table."""
    names, minutes = results.player_names(), defaultdict(list)
    for goal in goals.rows(named=True):
        team = results.other_side(goal["team"]) if goal["own_goal"] else goal["team"]
        name = goal["player"] and person_label(goal["player"], names.get((team, goal["player"])))
        minute = match_minute(results, goal["period"], goal["time"])
        minutes[name or ""].append(f"{minute} own goal" if goal["own_goal"] else minute)
    scorers = sorted(minutes.items(), key=lambda each: not each[0])
    return ", ".join(f"{name or 'Scorer unknown'} ({', '.join(own)})" for name, own in scorers)


def score_notes(results: Results) -> Iterator[str]:
    """Where the score and the list of goals differ."""
    teams = goals_table(results)["team"].to_list()
    for side, known in results.summary.get("known_score", {}).items():
        if (found := teams.count(side)) != known:
            yield (
                f"The given score has {counted(known, 'goal')} for {team_label(results, side)}, "
                f"and the list of goals has {found}."
            )
    if unclear := teams.count(None):
        yield f"The score leaves out {counted(unclear, 'goal')} whose team is not clear."
