"""Where each player would like to stand, given where they believe the ball is."""

import numpy as np

from playstate.core.arrays import Floats
from playstate.train.simulate.state import (
    ATTACK,
    GOAL_LINE,
    KEEPER,
    OUTFIELD,
    TEAM,
    TOUCHLINE,
    Places,
    State,
    limited,
)

_BALL_X = (-52, -30, 0, 25, 52)
_DEFENDING_BACK_LINE = (-49, -39, -22, -8, 0)
_ATTACKING_BACK_LINE = (-46, -35, -11, 3, 9)
_LENGTH_SCALE = (0.75, 0.85, 1, 1.15, 1.2)
_OWN_GOAL = -GOAL_LINE * ATTACK


def team_shape(state: State, squeeze: Floats | float = 0.0) -> Places:
    """`squeeze`, from 0 to 1, packs both teams towards the ball's side, as at a throw-in."""
    style, attacking = state.style, state.attacking
    ball = state.focus * ATTACK
    back = attacking * np.interp(ball.real, _BALL_X, _ATTACKING_BACK_LINE)
    back += (1 - attacking) * np.interp(ball.real, _BALL_X, _DEFENDING_BACK_LINE)
    back += style.line_height_m * np.interp(ball.real, (-45, -10), (0, 1))
    depth = style.length_m * (1 - attacking) * np.interp(ball.real, _BALL_X, _LENGTH_SCALE)
    depth += style.attacking_length_m * attacking
    spread = attacking * (1 - squeeze)
    half_width = style.half_width_m + spread * (style.attacking_half_width_m - style.half_width_m)
    half_width *= np.interp(abs(ball.real), (25, 50), (1, 0.7)) * (1 - 0.15 * squeeze)
    advance = style.slot.real + 0.3 * attacking * style.slot.imag**2 * (1 - style.slot.real)
    slide = style.slide * (1 - 0.3 * spread) + 0.12 * squeeze
    target = back + depth * advance + 1j * (half_width * style.slot.imag + slide * ball.imag)
    looseness = 0.45 + 0.55 * np.maximum(attacking, style.slot.real)
    target += style.drift_m * looseness * state.drift + 2.5 * state.team_drift[TEAM]

    keeper_x = np.interp(ball.real, (-45, -25, 0, 45), (-51.3, -49.5, -42, -30))
    freedom_m = np.interp(ball.real, (-45, -20, 30), (0, 3, 12))
    keeper = keeper_x + freedom_m * style.sweeping + 1j * ball.imag * (0.15 + 0.1 * style.sweeping)
    keeper += (0.8 + 0.1 * freedom_m * style.drift_m) * state.drift
    target = np.where(KEEPER, keeper, target) * ATTACK
    return _inside(_onside(state, _mark(state, _offer(state, target))))


def _offer(state: State, target: Places) -> Places:
    """Players near the ball come closer, but team-mates keep a passing distance from it."""
    away = target - state.focus
    distance = abs(away) + 1e-9
    ideal = 5 + 7 * state.attacking
    pull = np.where(KEEPER, 0, 0.35 * np.exp(-((distance / 20) ** 2)))
    return target + pull * (ideal - distance) * away / distance


def _mark(state: State, target: Places) -> Places:
    """Without the ball, a player leans towards the goal side of the nearest rival."""
    rivals = np.stack(OUTFIELD)[1 - TEAM]
    coming = (state.position + 0.6 * state.velocity)[rivals]
    apart = abs(coming - target[:, None])
    weight = np.exp((apart.min(axis=1, keepdims=True) - apart) / 1.5)
    rival = (coming * weight).sum(axis=1) / weight.sum(axis=1)
    station = rival + limited(_OWN_GOAL - rival, 1.5) + limited(state.focus - rival, 1.2)
    closeness = 0.6 + 0.8 * np.exp(-abs(rival - state.focus) / 18)
    closeness *= 1.6 - 0.6 * state.alertness  # at a restart there is time to get tight
    share = state.style.marking * closeness * (1 - state.attacking) * ~KEEPER
    return target + np.minimum(share, 1) * limited(station - target, 9)


def _onside(state: State, target: Places) -> Places:
    x = state.position.real
    last_rival = np.array([x[OUTFIELD[1]].max(), -x[OUTFIELD[0]].min()])[TEAM]
    line = np.maximum(np.maximum(last_rival, state.focus.real * ATTACK), 0) + state.drift.imag
    return np.minimum(target.real * ATTACK, line) * ATTACK + 1j * target.imag


def _inside(target: Places) -> Places:
    x = np.clip(target.real, 1 - GOAL_LINE, GOAL_LINE - 1)
    return x + 1j * np.clip(target.imag, 1.2 - TOUCHLINE, TOUCHLINE - 1.2)
