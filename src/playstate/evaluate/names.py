"""Makes a result name teams and players as the truth does, and says where it cannot."""

from collections.abc import Iterator, Sequence

import polars as pl

from playstate.read.names import same_id, team_name

Squads = dict[str, set[str]]
_CLEAR_LEAD = 4  # players


def named_as_in(
    true: pl.DataFrame, found: pl.DataFrame, like: pl.DataFrame | None = None
) -> pl.DataFrame:
    """`found`, with 7 for 07 and clubs for home and away. Teams are paired by `like`."""
    ours = _squads(true)
    teams = _paired_teams(ours, _squads(found if like is None else like))

    def respelt(team: str | None, player: str | None) -> tuple[str | None, str | None]:
        team = team and teams.get(team, team_name(team, ours))
        return team, player and (same_id(player, ours.get(team or "", ())) or player)

    written = found.select("team", "player").rows()
    spelling = {who: respelt(*who) for who in set(written)}
    schema = dict.fromkeys(("team", "player"), pl.String)
    return found.with_columns(
        *pl.DataFrame([spelling[who] for who in written], schema, orient="row")
    )


def doubts(
    name: str, true: pl.DataFrame, found: pl.DataFrame, columns: Sequence[str]
) -> Iterator[str]:
    """Signs that the two sides do not speak of the same periods, teams or players."""
    for column in columns:
        ours, theirs = (sorted(set(table[column].drop_nulls())) for table in (true, found))
        if ours and theirs and not set(ours) & set(theirs):
            yield (
                f"{name}: the two sides share no {column}, so nothing can be right. "
                f"The truth has {ours[:3]} and the result {theirs[:3]}."
            )
    if _are_swapped(_squads(true), _squads(found)):
        yield f"{name}: by their players, the two sides have the teams the other way round."


def _are_swapped(ours: Squads, theirs: Squads) -> bool:
    if len(ours) != 2 or set(ours) != set(theirs):
        return False
    as_named, swapped = (_shared(ours, theirs, way) for way in _pairings(ours, theirs))
    return swapped >= as_named + _CLEAR_LEAD


def _paired_teams(ours: Squads, theirs: Squads) -> dict[str, str]:
    """Teams with other names are paired by their players, if those leave no doubt."""
    if len(ours) != 2 or len(theirs) != 2 or any(team_name(t, ours) in ours for t in theirs):
        return {}
    worse, better = sorted(_pairings(ours, theirs), key=lambda way: _shared(ours, theirs, way))
    lead = _shared(ours, theirs, better) - _shared(ours, theirs, worse)
    return better if lead >= _CLEAR_LEAD else {}


def _pairings(ours: Squads, theirs: Squads) -> list[dict[str, str]]:
    return [dict(zip(sorted(theirs), sorted(ours)[::way], strict=True)) for way in (1, -1)]


def _shared(ours: Squads, theirs: Squads, pairing: dict[str, str]) -> int:
    return sum(bool(same_id(id, ours[pairing[team]])) for team in theirs for id in theirs[team])


def _squads(table: pl.DataFrame) -> Squads:
    squads = table.drop_nulls("team").group_by("team").agg(pl.col("player").drop_nulls().unique())
    return {team: set(players) for team, players in squads.rows()}
