"""Stops play: who takes the restart, how long it takes, and where everybody stands."""

import numpy as np

from playstate.core.game import CENTRE_CIRCLE_RADIUS_M, PENALTY_SPOT_M
from playstate.status.durations import USUAL_DURATIONS
from playstate.train.simulate.state import (
    ATTACK,
    GOAL_LINE,
    KEEPER,
    OUTFIELD,
    TEAM,
    TOUCHLINE,
    Dead,
    Places,
    State,
    direction,
    on_pitch,
)

_SET_PIECE_RANGE_M = 45.0
_WALL_RANGE_M = 32.0
# Injuries, substitutions and video reviews.
_DELAY_CHANCE = {"free_kick": 0.1, "drop_ball": 0.9, "penalty": 1.0, "kick_off": 1.0}
_OTHER_DELAY_CHANCE = 0.04
# A restart that comes sooner than this may find everybody still on the move: a kick, a throw-in.
_LIVELY_S = (11.0, 20.0)
_WHISTLED = ("free_kick", "penalty", "drop_ball")


def stop_play(state: State, restart: str, team: int, place: complex) -> None:
    """`team` takes the restart, at `place`."""
    rng, attack = state.rng, 1 - 2 * team
    to_goal = abs(GOAL_LINE * attack - place)
    is_set_piece = restart == "free_kick" and to_goal < _SET_PIECE_RANGE_M and state.chance(0.8)
    taker = _choose_taker(state, restart, team, place, is_set_piece)

    median_s, spread = USUAL_DURATIONS[restart]
    if restart == "free_kick":
        median_s, spread = (40, 0.4) if is_set_piece else (15, 0.65)
    if restart in ("kick_off", "penalty", "drop_ball"):
        median_s, spread = 25, 0.3
    duration = state.style.dawdling * median_s * np.exp(0.9 * spread * rng.normal())
    duration = max(duration, 3.5 + abs(state.position[taker] - place) / 3)
    is_delayed = state.time > 0 and state.chance(_DELAY_CHANCE.get(restart, _OTHER_DELAY_CHANCE))
    ready = state.time + (min(150, 30 * rng.lognormal(0, 0.6)) if is_delayed else 0)

    line_up = _line_up(state, restart, team, place * attack, is_set_piece)
    outwards = 1j * np.sign(place.imag) if restart == "throw_in" else np.sign(place.real)
    fetches = restart in ("throw_in", "goal_kick") and duration > 9 and state.chance(0.5)
    reach = rng.uniform(1, 5) + (5 if restart == "goal_kick" else 0)
    wait_at = _waiting_places(state, restart, team, place)
    if is_delayed:
        duration = max(duration, 18)
    state.phase = Dead(
        restart=restart,
        taker=taker,
        place=place,
        since=state.time,
        ready=ready,
        until=ready + duration,
        wait_at=wait_at,
        line_up=None if line_up is None else line_up * attack,
        whistle=state.time
        + (rng.uniform(0, 1.2 if restart in _WHISTLED else 0.5) if state.time > 0 else 0),
        errand=place + reach * outwards + state.scatter(1) if fetches else None,
        haste_ms=rng.uniform(0, 5 if restart == "throw_in" else 3),
        liveliness=rng.random() * np.exp(-((duration / _LIVELY_S[restart == "throw_in"]) ** 2)),
    )
    state.run_until[:] = 0
    state.stoppages.append(state.phase)


def _choose_taker(state: State, restart: str, team: int, place: complex, is_set: bool) -> int:
    players = OUTFIELD[team]
    slot, attack = state.style.slot[players], 1 - 2 * team
    is_deep = restart == "free_kick" and place.real * attack < -28 and state.chance(0.6)
    if is_deep or (restart == "goal_kick" and state.chance(0.85)):
        return 11 * team
    closeness = -abs(state.position[players] - place)
    if restart == "throw_in":
        is_full_back = slot.imag * np.sign(place.imag) * attack - slot.real
        return state.pick(players, closeness / 4 + 4 * is_full_back)
    if restart in ("kick_off", "penalty", "corner") or is_set:
        return state.pick(players, 3 * slot.real)
    return state.pick(players, closeness / 3 - 2 * slot.real)


def _waiting_places(state: State, restart: str, team: int, place: complex) -> Places:
    """In a long delay players stay put, gather round something, or go for a drink."""
    stay = state.position + state.velocity + 3 * state.scatters(22)
    if restart == "kick_off":
        party = complex(np.sign(state.focus[0].real) * 45, state.rng.uniform(-33, 33))
        joins = (team != TEAM) & ~KEEPER & (state.rng.random(22) < 0.8)
        stay = np.where(team == TEAM, 0.6 * stay + 0.4 * (-15 * ATTACK), stay)
        return np.where(joins & state.chance(0.85), party + 0.7 * state.scatters(22), stay)
    bench = 1j * (TOUCHLINE - 1) * state.rng.choice([-1, 1]) - 9 * ATTACK
    meeting = bench if state.chance(0.4) else on_pitch(place + state.scatter(6))
    joins = (state.rng.random(22) < state.rng.uniform(0.1, 0.8)) & ~KEEPER
    return np.where(joins, meeting + 2 * state.scatters(22), stay)


def _line_up(state: State, restart: str, team: int, place: complex, is_set: bool) -> Places | None:
    """With `team` attacking towards +x."""
    slot, ours = state.style.slot, np.equal(TEAM, team)
    facing, noise = np.where(ours, 1, -1), state.scatters(22)
    if restart == "kick_off":
        spot = -21 + 20 * slot.real + 1j * 21 * slot.imag + 2 * noise
        spot = np.minimum(spot.real, -0.6) + 1j * spot.imag
        spot *= np.maximum(1, (CENTRE_CIRCLE_RADIUS_M + 0.5) * ~ours / abs(spot))
        return np.where(KEEPER, -43 + 2 * noise, spot) * facing
    if restart == "goal_kick":
        return _goal_kick(state, ours, noise) if state.chance(0.65) else None
    if restart not in ("corner", "penalty") and not is_set:
        return None

    if restart == "corner":
        spot = np.where(ours, 43.5 + 3 * noise.real, 46.5 + 2.5 * noise.real) + 4.5j * noise.imag
    else:
        line = 34.5 if restart == "penalty" else np.clip(place.real + 11, 30, 44)
        spot = line - 1.2 * ours - 1.2 * abs(noise.real) + 7.5j * noise.imag
    for side in (team, 1 - team):
        # The deepest attackers stay back to cover, and the most advanced defenders stay up.
        by_depth = OUTFIELD[side][
            np.argsort((slot.real * facing + 0.2 * noise.real)[OUTFIELD[side]])
        ]
        count = state.rng.integers(2, 5) if side == team else state.rng.integers(0, 3)
        stays = by_depth[:count]
        spot[stays] = state.rng.uniform(3, 32, count) + 9j * noise.imag[stays]
        if state.chance(0.4) and restart != "penalty":
            spot[by_depth[count]] = on_pitch(
                place + (9 if side != team else 3) * direction(35 - place)
            )
    if restart == "free_kick" and abs(GOAL_LINE - place) < _WALL_RANGE_M:
        wall = OUTFIELD[1 - team][3 : 3 + state.rng.integers(2, 6)]
        across = CENTRE_CIRCLE_RADIUS_M + 0.6j * (np.arange(len(wall)) - 1)
        spot[wall] = place + direction(GOAL_LINE - place) * across
    spot[KEEPER] = np.where(ours, -28 + 7 * noise.real, GOAL_LINE - 0.7)[KEEPER]
    return spot


def _goal_kick(state: State, ours: np.ndarray, noise: Places) -> Places:
    depth, across = state.style.slot.real, state.style.slot.imag
    if state.chance(0.5):  # played short
        x = np.where(
            ours,
            -47 + 47 * depth + state.rng.uniform(2, 22) * across**2 * (1 - depth),
            0 - 33 * depth,
        )
        x += (
            np.where(ours, 0, state.rng.uniform(-2, 8))
            - 8 * ours * np.sin(np.pi * depth) * state.rng.random()
        )
        y = np.where(ours, 28 * across, -20 * across)
    else:
        x = np.where(ours, -20 + 29 * depth, 12 - 29 * depth)
        y = np.where(ours, 15 * across, -15 * across) + state.rng.uniform(-14, 14)
    spot = x + 1j * np.clip(y, -30, 30) + 2 * noise
    return np.where(KEEPER, np.where(ours, -50, 34 + 4 * noise.real), spot)


def penalty_spot(team: int) -> complex:
    return complex((GOAL_LINE - PENALTY_SPOT_M) * (1 - 2 * team))
