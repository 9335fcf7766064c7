"""Turns decoded possessions into the play-by-play, and into the less likely actions beside it."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playstate.actions.context import as_far_as_shown, kinds_from_flight, kinds_in_context
from playstate.actions.decoder import Decoded
from playstate.actions.evidence import CERTAIN, KINDS
from playstate.actions.kinds import NO_ACTION, kind_probabilities, restart_probabilities
from playstate.actions.possessions import (
    LEAST_CHANCE,
    NOBODY,
    Possessions,
    best_possessions,
    other_possessions,
)
from playstate.actions.settings import ActionSettings
from playstate.actions.spells import Spell
from playstate.core.arrays import Bools, Floats, Ints, calibrated, nearest
from playstate.core.game import ACTIONS, AFTER_GOING_OUT
from playstate.core.match import Period
from playstate.core.rules import DRIVE, lasts_as_drive
from playstate.motion import Motion
from playstate.motion.ball import time_touches

_BALL_REACH_S = 0.35
_LEAST_FLIGHT_S = 0.04  # keeps the order of play plain from the times
_CANDIDATES_PER_ACTION = 1.85
_PLAYED = [ACTIONS.index(name) for name in ("pass", "cross", "throw_in", "header")]
_RARE = ("shot", "header")
_SAME_ACTION = ["column", "action", "time"]


def play_by_play(
    period: Period,
    motion: Motion,
    evidence: Floats,
    spells: list[Spell],
    decoded: Decoded,
    settings: ActionSettings,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The best play-by-play and the candidates, with players as columns and actions as indices."""
    best = best_possessions(decoded)
    maker = _RowMaker(period, motion, evidence, spells, decoded, best, settings)
    rows = pl.concat([maker.rows(best), maker.rows(other_possessions(decoded, best, spells))])
    rows = rows.filter(pl.col("chance") > LEAST_CHANCE)
    rows = rows.with_columns(confidence=_confidence(rows, motion, settings))
    is_likely = pl.col("touch_chance") > settings.least_confidence
    is_kept = pl.col("is_best") & (is_likely | pl.col("is_restart"))
    actions, candidates = rows.filter(is_kept), rows.filter(~is_kept)
    candidates = candidates.join(actions, on=_SAME_ACTION, how="anti", maintain_order="left")
    most = round(_CANDIDATES_PER_ACTION * len(actions))
    return actions, candidates.sort("confidence", "time", descending=True).head(most)


def _confidence(rows: pl.DataFrame, motion: Motion, settings: ActionSettings) -> Floats:
    chance = rows["chance"].to_numpy()
    blind = calibrated(chance, settings.confidence_slope, settings.confidence_shift)
    if motion.ball is None:
        return blind
    seeing = calibrated(chance, settings.ball_confidence_slope, settings.ball_confidence_shift)
    is_lost = np.isnan(motion.ball[nearest(motion.time, rows["time"].to_numpy()), 0])
    return np.where(is_lost, blind, seeing)


@dataclass(frozen=True, eq=False)
class _RowMaker:
    period: Period
    motion: Motion
    evidence: Floats
    spells: list[Spell]
    decoded: Decoded
    best: Possessions
    settings: ActionSettings

    def rows(self, own: Possessions) -> pl.DataFrame:
        """A row for each possession's drive, and one for each action that may have ended it."""
        restart_frames = np.array([spell.first if spell.opened_by else -1 for spell in self.spells])
        is_restart = (own.last == restart_frames[own.spell]) & own.are_best
        began, ended = self._times(own, is_restart)
        is_drive = lasts_as_drive(ended - began)
        drives = self._drives(own, began, ended).filter(is_drive)
        return pl.concat(
            [drives, self._endings(own, ended, is_drive, is_restart)], how="diagonal_relaxed"
        )

    def _times(self, own: Possessions, is_restart: Bools) -> tuple[Floats, Floats]:
        """When each began and ended: to the frame with a ball, in order, and in play."""
        time = self.motion.time
        began, ended = (
            time_touches(self.period, time[frames], own.column, _BALL_REACH_S, sends=sends)
            for frames, sends in ((own.first, False), (own.last, True))
        )
        limits = [spell.limits(time) for spell in self.spells]
        earliest, latest = np.array(limits)[own.spell].T
        ended = np.where(is_restart, earliest, ended)
        began = np.where(own.first == own.last, ended, np.minimum(began, ended))
        times = np.maximum(np.column_stack([began, ended]), earliest[:, None])
        if own.are_best:
            lead = _LEAST_FLIGHT_S * np.arange(len(times))[:, None]
            times = np.maximum.accumulate((times - lead).ravel()).reshape(-1, 2) + lead
        times = np.minimum(times, latest[:, None])
        return times[:, 0], times[:, 1]

    def _drives(self, own: Possessions, began: Floats, ended: Floats) -> pl.DataFrame:
        came, left = (self.motion.position[frames, own.column] for frames in (own.first, own.last))
        chance = self.decoded.drives[own.first, own.column].astype(float)
        return _table(own.column, began, ended, came, left).with_columns(
            action=DRIVE,
            chance=chance,
            touch_chance=chance,
            is_best=own.are_best,
            is_restart=False,
        )

    def _endings(
        self, own: Possessions, ended: Floats, is_drive: Bools, is_restart: Bools
    ) -> pl.DataFrame:
        motion = self.motion
        left = motion.position[own.last, own.column]
        lands = motion.position[own.after_frame, own.after]
        lands[own.after == NOBODY] = np.nan
        team, attack = np.append(motion.team, NOBODY), motion.attack[own.column, None]
        reaches_mate = team[own.after] == team[own.column]
        kinds = kind_probabilities(
            self._kind_logits(own, ended),
            left * attack,
            lands * attack,
            motion.pitch,
            is_first_touch=~is_drive,
            is_keeper=motion.keeper[own.column],
            follows_mate=team[own.before] == team[own.column],
            reaches_mate=reaches_mate,
            shot_odds=self._shot_odds(own),
            cross_by_geometry=self.settings.cross_by_geometry,
        )
        last_frames = np.array([spell.stop - 1 for spell in self.spells])
        still_has_ball = (own.last == last_frames[own.spell]) & ~is_restart
        if self.settings.endings:  # a ball that went out was played, however late that is seen
            still_has_ball &= ~np.isin(self._next_restarts(own), (*AFTER_GOING_OUT, "kick_off"))
        kinds[still_has_ball] = np.eye(len(ACTIONS))[NO_ACTION]
        chance = self.decoded.releases[own.last, own.column].astype(float)
        chance *= own.are_best | ~is_drive  # the end of a drive off the path is only a guess
        for index in np.flatnonzero(is_restart):
            if stoppage := self.spells[own.spell[index]].opened_by:
                kinds[index] = restart_probabilities(stoppage.restart, kinds[index])
                chance[index] *= stoppage.confidence

        if self.settings.sequence:
            is_open = self.evidence[own.last, own.column, KINDS].max(axis=1) < CERTAIN
            kinds[is_open] = as_far_as_shown(
                kinds[is_open], own.last[is_open], motion, self.settings.players_for_challenges
            )

        table = _table(own.column, ended, ended, left, lands).with_columns(
            touch_chance=chance,
            is_restart=is_restart,
            receiver=np.where(reaches_mate, own.after, NOBODY),
            outcome=self._outcomes(own, reaches_mate),
        )
        keenness = np.where(np.isin(ACTIONS, _RARE), self.settings.rare_class_odds, 1)
        which, action = np.nonzero(kinds * (np.arange(len(ACTIONS)) != NO_ACTION))
        return table[which].with_columns(
            pl.when(pl.Series(np.isin(action, _PLAYED))).then(pl.col("receiver", "outcome")),
            action=action,
            chance=chance[which] * kinds[which, action],
            is_best=(action == (kinds * keenness).argmax(axis=1)[which]) & own.are_best,
        )

    def _kind_logits(self, own: Possessions, ended: Floats) -> Floats:
        motion, logits = self.motion, self.evidence[own.last, own.column, KINDS]
        if self.settings.sequence is None:
            return logits
        logits = kinds_in_context(logits, own, self.best, motion, self.spells, self.settings)
        return logits + kinds_from_flight(
            self.period, ended, motion.attack[own.column], motion.pitch
        )

    def _next_restarts(self, own: Possessions) -> NDArray[np.str_]:
        """The restart that follows each, or "" if another touch does."""
        restarts = [(spell.closed_by and spell.closed_by.restart) or "" for spell in self.spells]
        return np.where(own.ends_spell, np.array(restarts)[own.spell], "")

    def _shot_odds(self, own: Possessions) -> Floats:
        restarts, settings = self._next_restarts(own), self.settings
        odds = [settings.shot_before_kick_off, settings.shot_before_goal_kick]
        return np.select([restarts == "kick_off", restarts == "goal_kick"], odds, 1.0)

    def _outcomes(self, own: Possessions, reaches_mate: Bools) -> pl.Series:
        cases = {
            "complete": reaches_mate,
            "lost": own.after != NOBODY,
            "out": np.isin(self._next_restarts(own), AFTER_GOING_OUT),
        }
        return pl.Series(np.select(list(cases.values()), list(cases), "")).replace("", None)


def _table(column: Ints, time: Floats, end: Floats, place: Floats, to: Floats) -> pl.DataFrame:
    places = {"x": place[:, 0], "y": place[:, 1], "end_x": to[:, 0], "end_y": to[:, 1]}
    return pl.DataFrame({"column": column, "time": time, "end": end, **places})
