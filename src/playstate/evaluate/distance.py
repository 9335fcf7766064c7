"""Lang's fourth evaluation: what errors of status do to each player's distance in play."""

import numpy as np
import polars as pl

from playstate.core.arrays import Bools
from playstate.core.labelled import LabelledMatch
from playstate.evaluate.frames import found_at
from playstate.evaluate.ratios import BLOCK_S, Z_95, Figures, draw_blocks, middle_95, with_blocks
from playstate.measures.running import distance_per_frame
from playstate.motion import Motion

PAPER_IN_PLAY_SHARE = 0.596
# A player is there throughout if seen this much, and this near both ends of every period.
LEAST_SEEN_SHARE = 0.9
EDGE_S = 30

_PLAYER = ["match", "team", "player"]
_METRES = dict.fromkeys(("total_m", "true_m", "found_m"), pl.Float64)
_SCHEMA = {"period": pl.Int64, "time": pl.Float64, "team": pl.String, "player": pl.String} | _METRES


def compare_distances(
    truth: LabelledMatch,
    motions: list[Motion],
    stoppages: pl.DataFrame,
    status: pl.DataFrame | None,
) -> pl.DataFrame:
    """Metres in each minute for each outfield player who is there throughout."""
    players = truth.match.players
    counted = np.array([player.identified for player in players], bool)
    for motion in motions:
        counted &= _is_there_throughout(motion) & ~motion.keeper
    rows = []
    for motion in motions:
        period, times = motion.period, motion.time
        metres = distance_per_frame(motion)[:, counted].astype(float)
        metres *= truth.is_checked("stoppages", period, times)[:, None]
        true = truth.is_in_play(period, times)
        found = found_at(period, times, stoppages, status)["in_play"].fill_null(False).to_numpy()
        firsts = np.unique(times // BLOCK_S, return_index=True)[1]
        kinds = np.stack([metres, metres * true[:, None], metres * found[:, None]], axis=-1)
        rows += [
            (period, time, players[column].team, players[column].id, *sums)
            for time, minute in zip(times[firsts], np.add.reduceat(kinds, firsts), strict=True)
            for column, sums in zip(np.flatnonzero(counted), minute.tolist(), strict=True)
            if sums[0] > 0
        ]
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def score_distances(minutes: pl.DataFrame, naive_share: float) -> Figures | None:
    """The model's error beside that of total distance times `naive_share`."""
    minutes = minutes.filter(pl.col("true_m").sum().over(_PLAYER) > 0)
    if minutes.is_empty():
        return None
    minutes = minutes.with_columns(naive_m=pl.col("total_m") * naive_share)
    players = minutes.group_by(_PLAYER, maintain_order=True).agg(pl.col(*_METRES, "naive_m").sum())
    return {
        "model": _errors(players, "found_m") | _intervals(minutes, "found_m"),
        "naive": _errors(players, "naive_m") | _intervals(minutes, "naive_m"),
        "naive_share": naive_share,
        "players": players.to_dicts(),
    }


def _is_there_throughout(motion: Motion) -> Bools:
    seen = motion.seen[motion.seen.any(axis=1)]
    edge = EDGE_S * motion.rate_hz
    is_enough = seen.sum(axis=0) >= LEAST_SEEN_SHARE * len(seen)
    return is_enough & seen[:edge].any(axis=0) & seen[-edge:].any(axis=0)


def _errors(players: pl.DataFrame, estimate: str) -> Figures:
    error = pl.col(estimate) - pl.col("true_m")
    relative = error / pl.col("true_m")
    return players.select(
        bias_m=error.mean(),
        deviation_m=error.std(),
        mean_absolute_m=error.abs().mean(),
        lower_limit_m=error.mean() - Z_95 * error.std(),
        upper_limit_m=error.mean() + Z_95 * error.std(),
        bias=relative.mean(),
        mean_absolute=relative.abs().mean(),
    ).row(0, named=True)


def _intervals(minutes: pl.DataFrame, estimate: str) -> Figures:
    """Stretches of time are drawn, not players: one wrong stoppage wrongs them all alike."""
    rows = with_blocks(minutes).with_columns(column=pl.struct(_PLAYER).rank("dense") - 1)
    cells = rows["block"].to_numpy(), rows["column"].to_numpy()
    sums = np.zeros((cells[0].max() + 1, cells[1].max() + 1, 2))
    if len(sums) < 2:
        return {"intervals": {"bias": None, "mean_absolute": None}}
    np.add.at(sums, cells, rows.select("true_m", estimate).to_numpy())
    draws, is_in_block = draw_blocks(len(sums)), sums[..., 0] > 0
    true, found = draws @ sums[..., 0], draws @ sums[..., 1]
    relative = np.divide(found - true, true, out=np.zeros_like(true), where=true > 0)
    # A player counts as often as their match is drawn.
    weight = draws @ is_in_block / is_in_block.sum(axis=0)
    with np.errstate(invalid="ignore"):
        weight /= weight.sum(axis=1, keepdims=True)
    errors = {"bias": relative, "mean_absolute": np.abs(relative)}
    return {"intervals": {name: middle_95((e * weight).sum(axis=1)) for name, e in errors.items()}}
