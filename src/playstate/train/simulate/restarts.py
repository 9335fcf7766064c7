"""Stops play: who takes the restart, how long it takes, and where everybody stands."""

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.game import (
    CENTRE_CIRCLE_RADIUS_M,
    PENALTY_AREA_DEPTH_M,
    PENALTY_AREA_HALF_WIDTH_M,
    PENALTY_SPOT_M,
)
from playstate.train.simulate.script import Play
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
# What a stoppage lasts beyond this goes on an injury, a substitution, a celebration or a review.
_LONGEST_SETTING_UP_S = {"throw_in": 28, "kick_off": 22, "penalty": 20, "drop_ball": 18}
_LONGEST_FOR_A_KICK_S = 42
# A restart that comes sooner than this may find everybody still on the move: a kick, a throw-in.
_LIVELY_S = (11.0, 20.0)
_WHISTLED = ("free_kick", "penalty", "drop_ball")
_QUICK_S = 9.0  # so soon, whoever is nearest takes it
_STROLL = 0.045


def in_penalty_area(place: complex) -> bool:
    """The one at +x."""
    is_deep = place.real > GOAL_LINE - PENALTY_AREA_DEPTH_M
    return is_deep and abs(place.imag) < PENALTY_AREA_HALF_WIDTH_M


def stop_after(state: State, play: Play, player: int, place: complex) -> None:
    """`player`'s play has ended with the ball dead at `place`."""
    assert play.ends is not None
    team, rng = int(TEAM[player] if play.keeps else 1 - TEAM[player]), state.rng
    attack, side = 1 - 2 * team, np.copysign(TOUCHLINE, place.imag)
    inside = on_pitch(place) * attack
    if in_penalty_area(inside):
        inside = complex(GOAL_LINE - PENALTY_AREA_DEPTH_M - 1, inside.imag)
    along_the_line = on_pitch(place + rng.normal(0, 2)).real
    across_the_box = rng.choice([1, 8]) * rng.uniform(-1, 1)
    spots = {
        "kick_off": 0j,
        "throw_in": complex(along_the_line, side + np.sign(side) * rng.normal(0.35, 0.35)),
        "corner": complex(GOAL_LINE * attack, side) * 0.993,
        "goal_kick": complex(-GOAL_LINE * attack * rng.uniform(0.895, 0.925), across_the_box),
        "penalty": complex((GOAL_LINE - PENALTY_SPOT_M) * attack),
    }
    seconds = min(play.dead_s, 180) * state.style.dawdling
    stop_play(state, play.ends, team, spots.get(play.ends, inside * attack), seconds, player)


def stop_play(
    state: State, restart: str, team: int, place: complex, seconds: float, last: int = 0
) -> None:
    """`team` takes the restart, at `place`, in about `seconds`. `last` made the last play."""
    rng, attack = state.rng, 1 - 2 * team
    state.script.restart(restart, place * attack)
    play = state.script.now
    is_delivered = play.kind in ("cross", "shot") or (play.kind == "high_pass" and seconds > 20)
    is_near = abs(GOAL_LINE * attack - place) < _SET_PIECE_RANGE_M
    is_set_piece = restart == "free_kick" and is_near and is_delivered
    taker = 11 * team if play.keeper else _choose_taker(state, restart, team, place, is_set_piece)
    if seconds < _QUICK_S and restart in ("throw_in", "free_kick") and not is_set_piece:
        taker = state.closest(np.append(OUTFIELD[team], taker), place)

    seconds = max(seconds, 18 * is_set_piece, 2.5 + abs(state.position[taker] - place) / 3.5)
    duration = min(seconds, _LONGEST_SETTING_UP_S.get(restart, _LONGEST_FOR_A_KICK_S))
    line_up = _line_up(state, restart, team, place * attack, is_set_piece)
    outwards = 1j * np.sign(place.imag) if restart == "throw_in" else np.sign(place.real)
    fetches = restart in ("throw_in", "goal_kick") and duration > 9 and state.chance(0.5)
    reach = rng.uniform(1, 5) + (5 if restart == "goal_kick" else 0)
    wait_at, rush = (
        _celebration(state, team, last) if restart == "kick_off" else _delay(state, place)
    )
    is_fouled = restart in _WHISTLED and TEAM[last] == team and last != taker
    packing = rng.uniform(0.1, 1.3) if restart == "throw_in" else rng.uniform(-0.3, 0.6)
    flurry = state.time + rng.uniform(0, max(2 * seconds, 100))
    state.phase = Dead(
        restart=restart,
        taker=taker,
        place=place,
        since=state.time,
        ready=state.time + seconds - duration,
        until=state.time + seconds,
        wait_at=wait_at,
        rush=rush,
        line_up=None if line_up is None else line_up * attack,
        whistle=state.time
        + (rng.uniform(0, 1.2 if restart in _WHISTLED else 0.5) if state.time > 0 else 0),
        errand=place + reach * outwards + state.scatter(1) if fetches else None,
        haste_ms=rng.uniform(0, 5 if restart == "throw_in" else 3),
        liveliness=rng.random() * np.exp(-((duration / _LIVELY_S[restart == "throw_in"]) ** 2)),
        coasting=rng.uniform(0, 1.3),
        squeeze=np.clip(packing + rng.normal(0, 0.4, 22), 0, 1),
        hurry=rng.uniform(0.2 if line_up is None else 0.6, 1.15) + 0.4 * state.style.relaxing,
        jostling_ms=rng.uniform(0, 2.6 if restart == "throw_in" or line_up is not None else 1)
        * (restart not in ("kick_off", "penalty", "goal_kick"))
        * (1 - state.style.relaxing),
        flurry=(flurry, flurry + rng.uniform(2, 6)),
        fallen=last if is_fouled and state.chance(0.7) else None,
    )
    state.run_until[:] = 0
    state.stoppages.append(state.phase)


def _choose_taker(state: State, restart: str, team: int, place: complex, is_set: bool) -> int:
    players = OUTFIELD[team]
    slot, attack = state.style.slot[players], 1 - 2 * team
    closeness = -abs(state.position[players] - place)
    if restart == "throw_in":
        is_full_back = slot.imag * np.sign(place.imag) * attack - slot.real
        return state.pick(players, closeness / 4 + 4 * is_full_back)
    if restart in ("kick_off", "penalty", "corner") or is_set:
        return state.pick(players, 3 * slot.real)
    return state.pick(players, closeness / 3 - 2 * slot.real)


def _staying(state: State) -> Places:
    return state.position + state.velocity + 3 * state.scatters(22)


def _celebration(state: State, conceding: int, scorer: int) -> tuple[Places, Floats]:
    """The scorer runs off, mostly to a corner, and team-mates follow."""
    rng = state.rng
    party = complex(-(1 - 2 * conceding) * rng.uniform(38, 53), rng.uniform(-34, 34))
    party = party if state.chance(0.75) else _staying(state)[scorer]
    scored = (conceding != TEAM) & ~KEEPER
    joins = scored & ((rng.random(22) < 0.8) | (np.arange(22) == scorer))
    rush = np.where(joins, rng.uniform(0.05, 0.22) * rng.uniform(0.5, 1.2, 22), _STROLL)
    rush[scorer] *= 2 if scored[scorer] else 1
    stay = np.where(conceding == TEAM, 0.6 * _staying(state) - 6 * ATTACK, _staying(state))
    return np.where(joins, party + 0.7 * state.scatters(22), stay), rush


def _delay(state: State, place: complex) -> tuple[Places, Floats]:
    """Players stay put, gather round something, or go for a drink."""
    bench = 1j * (TOUCHLINE - 1) * state.rng.choice([-1, 1]) - 9 * ATTACK
    meeting = bench if state.chance(0.4) else on_pitch(place + state.scatter(6))
    joins = (state.rng.random(22) < state.rng.uniform(0.1, 0.8)) & ~KEEPER
    return np.where(joins, meeting + 2 * state.scatters(22), _staying(state)), np.full(22, _STROLL)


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
    spot[KEEPER] = np.where(ours, -28 + 9 * noise.real, GOAL_LINE - 0.7)[KEEPER]
    return spot


def _goal_kick(state: State, ours: np.ndarray, noise: Places) -> Places:
    depth, across = state.style.slot.real, state.style.slot.imag
    if state.script.now.kind == "pass":  # played short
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
    y *= state.rng.uniform(0.8, 1.4)
    spot = x + 1j * np.clip(y, -30, 30) + state.rng.uniform(2, 5) * noise
    return np.where(KEEPER, np.where(ours, -50, 34 + 4 * noise.real), spot)
