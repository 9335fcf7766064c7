"""Turns decoded possessions into the play-by-play, and into the less likely actions beside it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from playstate.actions.decoder import ActionWeights, Decoded
from playstate.actions.evidence import KINDS
from playstate.actions.kinds import NO_ACTION, kind_probabilities, restart_probabilities
from playstate.actions.spells import Spell
from playstate.arrays import Bools, Floats, Ints, calibrated
from playstate.game import ACTIONS, SHORTEST_DRIVE_S
from playstate.match import Period
from playstate.motion import RATE_HZ, Motion
from playstate.motion.ball import time_touches

DRIVE = ACTIONS.index("drive")
NOBODY = -1
_BALL_REACH_S = 0.35
_LEAST_CANDIDATE_CHANCE = 0.03
_CANDIDATES_PER_ACTION = 1.9
_SAME_TOUCH_FRAMES = 5
_TYPICAL_DRIVE_S = 1.0
_PLAYED = [ACTIONS.index(name) for name in ("pass", "cross", "throw_in", "header")]


@dataclass(frozen=True, eq=False)
class _Possessions:
    """Spells on the ball, in order. `before` and `after` are the neighbours' columns."""

    first: Ints
    last: Ints
    column: Ints
    before: Ints
    after: Ints
    after_frame: Ints
    spell: Ints


def tell(
    period: Period,
    motion: Motion,
    evidence: Floats,
    spells: list[Spell],
    decoded: Decoded,
    weights: ActionWeights,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The best account and the candidates, with players as columns and actions as indices."""
    best = _on_the_path(decoded, motion)
    rows = _rows(period, motion, evidence, spells, decoded, best, is_path=True)
    others = _rows(
        period,
        motion,
        evidence,
        spells,
        decoded,
        _off_the_path(decoded, best, spells),
        is_path=False,
    )
    offered = pl.concat([rows, others]).filter(pl.col("chance") > _LEAST_CANDIDATE_CHANCE)
    confidence = calibrated(
        offered["chance"].to_numpy(), weights.confidence_slope, weights.confidence_shift
    )
    offered = offered.with_columns(confidence=confidence)
    is_kept = pl.col("is_best") & (
        (pl.col("touch_chance") > weights.least_confidence) | pl.col("is_restart")
    )
    actions, candidates = offered.filter(is_kept), offered.filter(~is_kept)
    most = round(_CANDIDATES_PER_ACTION * len(actions))
    return actions, candidates.sort("confidence", "time", descending=True).head(most)


def _on_the_path(decoded: Decoded, motion: Motion) -> _Possessions:
    first, last, column = np.concatenate(decoded.possessions).T
    spell = np.repeat(
        np.arange(len(decoded.possessions)), [len(rows) for rows in decoded.possessions]
    )
    column = np.where(column == len(motion.team), NOBODY, column)
    before = np.where(np.diff(spell, prepend=-1) == 0, np.roll(column, 1), NOBODY)
    after = np.where(np.diff(spell, append=-1) == 0, np.roll(column, -1), NOBODY)
    fields = (first, last, column, before, after, np.roll(first, -1), spell)
    return _Possessions(*(field[column != NOBODY] for field in fields))


def _off_the_path(decoded: Decoded, best: _Possessions, spells: list[Spell]) -> _Possessions:
    """A one-frame possession wherever a drive or a release is possible, but is not in `best`."""
    drove = best.last - best.first > SHORTEST_DRIVE_S * RATE_HZ
    drives = _peaks(decoded.drives[:, :-1], best.first[drove], best.column[drove])
    releases = _peaks(decoded.releases[:, :-1], best.last, best.column)
    frame, column = np.concatenate([drives, releases]).T
    first, stop = np.array([(spell.first, spell.stop) for spell in spells]).T
    spell = np.maximum(np.searchsorted(first, frame + _SAME_TOUCH_FRAMES) - 1, 0)
    frame = np.clip(frame, first[spell], stop[spell] - 1)
    length = np.repeat([round(_TYPICAL_DRIVE_S * RATE_HZ), 0], [len(drives), len(releases)])
    unknown = np.full(len(frame), NOBODY)
    return _Possessions(
        frame, np.minimum(frame + length, stop[spell] - 1), column, unknown, unknown, frame, spell
    )


def _peaks(chance: Floats, taken_frames: Ints, taken_columns: Ints) -> Ints:
    """Rows of (frame, column), a second apart from each other and from those taken."""
    reach = np.arange(-_SAME_TOUCH_FRAMES, _SAME_TOUCH_FRAMES + 1)
    free = np.pad(chance, [(_SAME_TOUCH_FRAMES, _SAME_TOUCH_FRAMES), (0, 0)])
    free[taken_frames[:, None] + _SAME_TOUCH_FRAMES + reach, taken_columns[:, None]] = 0
    frame, column = np.nonzero(free > _LEAST_CANDIDATE_CHANCE)
    is_peak = free[frame[:, None] + reach, column[:, None]].argmax(axis=1) == _SAME_TOUCH_FRAMES
    # The foot of a taken touch's own slope is no new touch.
    frame, column = frame[is_peak] - _SAME_TOUCH_FRAMES, column[is_peak]
    around = np.clip(frame[:, None] + [-1, 1], 0, len(chance) - 1)
    is_new = chance[around, column[:, None]].max(axis=1) < 1.3 * chance[frame, column]
    return np.column_stack([frame, column])[is_new]


def _rows(
    period: Period,
    motion: Motion,
    evidence: Floats,
    spells: list[Spell],
    decoded: Decoded,
    own: _Possessions,
    *,
    is_path: bool,
) -> pl.DataFrame:
    """A row for each possession's drive, and one for each kind of action that may have ended it."""
    column = own.column
    opened_by = [spells[index].opened_by for index in own.spell]
    opens = own.last == np.array([spells[index].first for index in own.spell], int)
    is_restart = opens & np.array([stoppage is not None for stoppage in opened_by], bool) & is_path
    began, ended = _timed(period, motion, spells, own, is_restart, is_path)
    is_drive = ended - began > SHORTEST_DRIVE_S

    came, left = motion.position[own.first, column], motion.position[own.last, column]
    lands = np.where(
        own.after[:, None] == NOBODY, np.nan, motion.position[own.after_frame, own.after]
    )
    team, attack = np.append(motion.team, NOBODY), motion.attack[column, None]
    reaches_mate = team[own.after] == team[column]
    kinds = kind_probabilities(
        evidence[own.last, column, KINDS],
        left * attack,
        lands * attack,
        motion.pitch,
        is_first_touch=~is_drive,
        is_keeper=motion.keeper[column],
        follows_mate=team[own.before] == team[column],
        reaches_mate=reaches_mate,
    )
    stop = np.array([spells[index].stop for index in own.spell], int)
    kinds[(own.last == stop - 1) & ~is_restart] = np.eye(len(ACTIONS))[NO_ACTION]
    touch_chance = decoded.releases[own.last, column].astype(float)
    for index in np.flatnonzero(is_restart):
        stoppage = opened_by[index]
        assert stoppage is not None
        kinds[index] = restart_probabilities(stoppage.restart, kinds[index])
        touch_chance[index] *= 0.8 * stoppage.confidence
    drive_chance = decoded.drives[own.first, column].astype(float)
    if not is_path:
        touch_chance[is_drive] = 0

    shared = {"column": column, "is_restart": is_restart}
    drives = pl.DataFrame(
        shared
        | {"time": began, "end": ended, "action": np.full(len(column), DRIVE)}
        | {"x": came[:, 0], "y": came[:, 1], "end_x": left[:, 0], "end_y": left[:, 1]}
        | {
            "chance": drive_chance,
            "touch_chance": drive_chance,
            "is_best": np.full(len(column), is_path),
        }
    ).filter(is_drive)
    which, action = np.nonzero(kinds * (np.arange(len(ACTIONS)) != NO_ACTION))
    is_played = np.isin(action, _PLAYED)
    touches = pl.DataFrame(
        {name: values[which] for name, values in shared.items()}
        | {"time": ended[which], "end": ended[which], "action": action}
        | {
            "x": left[which, 0],
            "y": left[which, 1],
            "end_x": lands[which, 0],
            "end_y": lands[which, 1],
        }
        | {
            "chance": touch_chance[which] * kinds[which, action],
            "touch_chance": touch_chance[which],
        }
        | {"is_best": (action == kinds.argmax(axis=1)[which]) & is_path}
        | {"receiver": np.where(is_played & reaches_mate[which], own.after[which], NOBODY)}
        | {
            "outcome": pl.Series(
                _outcomes(own, spells, team, which, action, is_played, is_path), dtype=pl.String
            )
        }
    )
    return pl.concat([drives, touches], how="diagonal_relaxed")


def _timed(
    period: Period,
    motion: Motion,
    spells: list[Spell],
    own: _Possessions,
    is_restart: Bools,
    is_path: bool,
) -> tuple[Floats, Floats]:
    """When each possession began and ended: to the frame with a ball, in order, and in play."""
    ended = time_touches(period, motion.time[own.last], own.column, _BALL_REACH_S, sends=True)
    began = time_touches(period, motion.time[own.first], own.column, _BALL_REACH_S, sends=False)
    limits = np.array(
        [
            (
                spell.opened_by.end if spell.opened_by else motion.time[spell.first],
                motion.time[spell.stop - 1],
            )
            for spell in spells
        ]
    )
    earliest, latest = limits[own.spell].T
    ended = np.where(is_restart, earliest, ended)
    began = np.where(own.first == own.last, ended, np.minimum(began, ended))
    times = np.clip(np.column_stack([began, ended]), earliest[:, None], latest[:, None])
    if is_path:
        times = np.maximum.accumulate(times.ravel()).reshape(-1, 2)
    return times[:, 0], times[:, 1]


def _outcomes(
    own: _Possessions,
    spells: list[Spell],
    team: Ints,
    which: Ints,
    action: Ints,
    is_played: Bools,
    is_path: bool,
) -> list[str | None]:
    def outcome(index: int) -> str | None:
        if own.after[index] != NOBODY:
            return "complete" if team[own.after[index]] == team[own.column[index]] else "lost"
        spell = spells[own.spell[index]]
        is_last = (
            not spell.first < own.after_frame[index] < spell.stop
            or own.after_frame[index] <= own.last[index]
        )
        restart = spell.closed_by.restart if spell.closed_by and is_last and is_path else None
        return "out" if restart in ("throw_in", "goal_kick", "corner") else None

    outcomes = [outcome(index) for index in range(len(own.column))]
    return [
        outcomes[index] if played else None for index, played in zip(which, is_played, strict=True)
    ]
