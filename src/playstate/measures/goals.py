"""Goals, as the restarts show them."""

from typing import Any

import polars as pl

from playstate.core.results import Results


def is_goal(action: dict[str, Any], stoppage: dict[str, Any] | None) -> bool:
    """Whether an action scored, given the stoppage that directly follows it, if one does."""
    return bool(
        action["action"] in ("shot", "header")
        and stoppage
        and stoppage["restart"] == "kick_off"
        and stoppage["team"] != action["team"]
    )


def stoppages_with_goals(results: Results) -> pl.DataFrame:
    """The stoppages with `follows_goal`: a kick-off once the period has had an action."""
    assert results.actions is not None
    opened = results.actions.drop_nulls("team").group_by("period").agg(opened=pl.min("time"))
    follows_goal = (pl.col("restart") == "kick_off") & (pl.col("start") > pl.col("opened"))
    table = results.stoppages.join(opened, on="period", how="left", maintain_order="left")
    return table.with_columns(follows_goal=follows_goal.fill_null(False)).drop("opened")
