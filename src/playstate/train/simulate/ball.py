"""Moves the ball on by one step: from holder to holder, and out of play."""

import numpy as np

from playstate.core.game import (
    GOAL_HALF_WIDTH_M,
    PENALTY_AREA_DEPTH_M,
    PENALTY_AREA_HALF_WIDTH_M,
    SHORTEST_DRIVE_S,
)
from playstate.train.simulate.choices import choose
from playstate.train.simulate.restarts import penalty_spot, stop_play
from playstate.train.simulate.state import (
    ATTACK,
    GOAL_LINE,
    KEEPER,
    OUTFIELD,
    STEP_S,
    TEAM,
    TOUCHLINE,
    Dead,
    Flight,
    Hold,
    Plan,
    State,
    direction,
    on_pitch,
)

_WIND_UP_S = 0.8
_REACH_M = 1.5
_DUEL_M = 2.2


def play(state: State) -> None:
    phase = state.phase
    if isinstance(phase, Hold):
        _hold(state, phase)
    elif isinstance(phase, Flight):
        _fly(state, phase)
    else:
        _wait(state, phase)


def _wait(state: State, dead: Dead) -> None:
    if dead.plan is None and state.time > dead.until - 1.3:
        dead.plan = choose(state, dead.taker, dead.restart)
    if dead.plan is None or state.time < dead.until:
        return
    offside_of_halfway = dead.restart == "kick_off" and (state.position.real * ATTACK).max() > 2
    if abs(state.position[dead.taker] - dead.place) > 1.2 or offside_of_halfway:
        dead.until, dead.plan = state.time + 1.6, None
    else:
        dead.until = state.time
        _strike(state, dead.taker, dead.plan)


def _hold(state: State, hold: Hold) -> None:
    player, here = hold.player, state.position[hold.player]
    rival = state.closest(OUTFIELD[1 - TEAM[player]], here)
    pressure = 0 if hold.in_hands else np.exp(-abs(state.position[rival] - here) / 3)
    hold.until -= 0.6 * STEP_S * pressure
    if hold.plan is None and state.time > hold.until - _WIND_UP_S:
        hold.plan = choose(state, player)
    is_challenged = abs(state.position[rival] - here) < _DUEL_M and not hold.in_hands
    is_stopped = is_challenged and state.chance(0.45 * STEP_S * state.style.sloppiness)
    if not is_stopped and (hold.plan is None or state.time < hold.until):
        if state.chance(0.3):
            _touch(state, player)
        return

    if state.time - hold.since > SHORTEST_DRIVE_S:
        state.actions.append((hold.since, state.time, player, "drive"))
    if hold.plan and not is_stopped:
        _strike(state, player, hold.plan)
    elif state.chance(0.18):
        _touch(state, player)
        if abs(here.imag) > TOUCHLINE - 4 and state.chance(0.7):
            out = complex(here.real, np.copysign(TOUCHLINE, here.imag))
            _go_out(state, out, int(state.rng.integers(2)))
        else:
            _foul(state, player if state.chance(0.8) else rival, here)
    elif state.chance(0.4):
        _receive(state, rival)
    else:
        away = direction(here - state.position[rival] + state.scatter(1.5) + 0.04j * here.imag)
        _strike(state, rival, Plan("tackle", here + away * state.rng.uniform(3, 15)))


def _foul(state: State, victim: int, place: complex) -> None:
    team, ahead = int(TEAM[victim]), place * ATTACK[victim]
    if _in_penalty_area(ahead):
        stop_play(state, "penalty", team, penalty_spot(team))
    else:
        stop_play(state, "drop_ball" if state.chance(0.04) else "free_kick", team, on_pitch(place))
        state.velocity[victim] *= 0.4


def _in_penalty_area(place: complex) -> bool:
    is_deep = place.real > GOAL_LINE - PENALTY_AREA_DEPTH_M
    return is_deep and abs(place.imag) < PENALTY_AREA_HALF_WIDTH_M


def _touch(state: State, player: int, height: float = 0.1) -> None:
    foot = state.position[player] + 0.1 * state.velocity[player] + state.scatter(0.25)
    state.ball_path.append((state.time, foot, height))


def _strike(state: State, player: int, plan: Plan) -> None:
    here, rng = state.position[player], state.rng
    state.actions.append((state.time, state.time, player, plan.action))
    _touch(state, player, 1.9 if plan.action in ("header", "throw_in") else 0.1)
    reach = abs(plan.to - here)
    is_shot = plan.intended is None and abs(plan.to.real) == GOAL_LINE + 1
    lofted = not is_shot and state.chance(
        0.55
        if plan.action in ("cross", "throw_in", "header")
        else np.interp(reach, (20, 40), (0.04, 1))
    )
    speed = state.style.ball_ms * np.interp(reach, (4, 15, 40), (0.55, 0.92, 1.25))
    speed = 22 if is_shot else speed * (1 if plan.action in ("pass", "cross") else 0.75)
    speed *= rng.lognormal(0, 0.15)

    to, receiver, first_touch = _outcome(state, player, plan, lofted, is_shot)
    if on_pitch(to, 0) != to:
        to, receiver = _where_it_crosses(on_pitch(here, 0.1), to), None
    flight_s = abs(to - here) / speed
    if receiver is not None:
        flight_s = max(flight_s, (abs(state.position[receiver] - to) - 1) / 4.5)
    until = state.time + max(flight_s, STEP_S)
    state.phase = Flight(player, plan, state.time, until, lofted, receiver, to, first_touch)
    if plan.action == "pass" and not KEEPER[player] and state.chance(0.2):
        state.run[player] = direction(ATTACK[player] + state.scatter(0.6)) * rng.uniform(2.5, 5)
        state.run_until[player] = state.time + rng.uniform(1, 2.5)


def _outcome(
    state: State, player: int, plan: Plan, lofted: bool, is_shot: bool
) -> tuple[complex, int | None, str | None]:
    """Where the ball really ends up, who gets it there, and whether they only block it."""
    here, rivals = state.position[player], OUTFIELD[1 - TEAM[player]]
    lane = plan.to - here + 1e-6
    along = (state.position[rivals] + 0.3 * state.velocity[rivals] - here) / lane
    distance, aside = along.real * abs(lane), abs(along.imag * lane)
    can_cut = (distance > 1) & (along.real < 1) & (aside < 0.7 + distance / 9)
    can_cut &= distance < (4 if lofted else 99)
    if can_cut.any() and plan.action != "throw_in" and state.chance(0.28 * state.style.sloppiness):
        first = np.argmin(np.where(can_cut, distance, np.inf))
        is_block = distance[first] < 4 and state.chance(0.4)
        return here + along.real[first] * lane, int(rivals[first]), "block" if is_block else None
    keeper = 11 * (1 - int(TEAM[player]))
    if is_shot:
        is_saved = abs(plan.to.imag) < GOAL_HALF_WIDTH_M and state.chance(0.7)
        in_reach = state.position[keeper].real + 0.4j * plan.to.imag
        return (in_reach, keeper, None) if is_saved else (plan.to, None, None)

    risk = (0.06 + 0.3 * lofted + 0.25 * (plan.action == "cross")) * state.style.sloppiness
    if plan.intended is not None and not state.chance(risk):
        return plan.to, plan.intended, None
    to = plan.to
    if plan.intended is not None:
        to += direction(lane) * state.rng.uniform(-3, 14) + state.scatter(3)
    others = np.flatnonzero(np.arange(22) != player)
    head_start = -abs(state.position + 0.7 * state.velocity - to)[others]
    return to, state.pick(others, head_start / 1.5 + (TEAM[others] != TEAM[player])), None


def _where_it_crosses(start: complex, end: complex) -> complex:
    lane = end - start
    to_goal_line = (np.sign(lane.real) * GOAL_LINE - start.real) / (lane.real or 1e-9)
    to_touchline = (np.sign(lane.imag) * TOUCHLINE - start.imag) / (lane.imag or 1e-9)
    return start + min(abs(to_goal_line), abs(to_touchline)) * lane


def _fly(state: State, flight: Flight) -> None:
    if state.time < flight.until - STEP_S / 2:
        return
    receiver = flight.receiver
    is_there = receiver is None or abs(state.position[receiver] - flight.to) < _REACH_M
    if not is_there and state.time < flight.until + 3 * STEP_S:
        return
    if flight.lofted:
        sent_at, start, _ = state.ball_path[-1]
        end = flight.to if receiver is None else state.position[receiver]
        flight_s = state.time - sent_at
        for share in (0.25, 0.5, 0.75):
            height = 1 + 4 * flight_s**2 * share * (1 - share)
            place = start + (end - start) * share**0.85
            state.ball_path.append((sent_at + share * flight_s, place, height))
    if receiver is None:
        _go_out(state, flight.to, int(TEAM[flight.sender]))
        return

    here, sender = state.position[receiver], flight.sender
    is_last_line = (here.real * ATTACK[receiver]) > (state.position.real * ATTACK[receiver])[
        OUTFIELD[1 - TEAM[receiver]]
    ].max() - 2 and here.real * ATTACK[receiver] > 5
    is_teammate = TEAM[receiver] == TEAM[sender]
    if state.chance(0.07 if is_teammate and is_last_line else 0.04 * flight.lofted):
        _touch(state, receiver)
        _foul(state, 11 * (1 - int(TEAM[receiver])), here)
    elif flight.first_touch:
        rebound = direction(here - state.position[sender]) * 5 + state.scatter(8)
        _strike(state, receiver, Plan(flight.first_touch, here + rebound))
    elif KEEPER[receiver] and not is_teammate and _in_penalty_area(-here * ATTACK[receiver]):
        _save(state, receiver)
    elif flight.lofted and not KEEPER[receiver] and state.chance(0.38):
        _strike(state, receiver, choose(state, receiver, by_head=True))
    else:
        _receive(state, receiver)


def _save(state: State, keeper: int) -> None:
    if state.chance(0.25):
        _strike(state, keeper, Plan("pass", state.position[keeper] + state.scatter(9)))
        return
    _touch(state, keeper, 1.2)
    until = state.time + state.rng.uniform(2, 13)
    state.phase = Hold(keeper, state.time, until, ATTACK[keeper], state.rng.uniform(0.3, 1.5), True)


def _receive(state: State, player: int) -> None:
    here = state.position[player]
    space = abs(state.position[OUTFIELD[1 - TEAM[player]]] - here).min()
    if state.chance(np.interp(space, (2, 10), (0.4, 0.1))):
        _strike(state, player, choose(state, player))
        return
    _touch(state, player)
    hold_s = (
        state.style.hold_s * state.rng.lognormal(0, 0.6) * np.interp(space, (2, 14), (0.95, 1.3))
    )
    hold_s *= np.exp(-0.25 * state.tempo) * (2.5 if space > 12 and state.chance(0.15) else 1)
    running = state.velocity[player]
    heading = direction(0.7 * ATTACK[player] + 0.35 * running + state.scatter(0.7))
    speed = np.clip(1.6 + 0.55 * abs(running) + state.rng.normal(0.3, 1) + 0.2 * hold_s, 0.4, 7)
    speed *= state.style.pace * (0.45 if KEEPER[player] else 1)
    state.run_until[player] = 0
    state.phase = Hold(player, state.time, state.time + max(0.6, hold_s), heading, speed)


def _go_out(state: State, out: complex, last: int) -> None:
    """Team `last` seemed to touch it last, though a deflection often says otherwise."""
    state.ball_path.append((state.time + 0.01, out, 0.1))
    defenders = int(out.real > 0)
    if abs(out.real) < GOAL_LINE - 0.01:
        x = np.clip(out.real + state.rng.normal(0, 2), 1 - GOAL_LINE, GOAL_LINE - 1)
        y = np.sign(out.imag) * (TOUCHLINE + state.rng.normal(0.35, 0.35))
        stop_play(state, "throw_in", last if state.chance(0.2) else 1 - last, complex(x, y))
    elif abs(out.imag) < GOAL_HALF_WIDTH_M and state.chance(0.55):
        stop_play(state, "kick_off", defenders, 0j)
    elif last == defenders or state.chance(0.35):
        flag = complex(out.real, np.copysign(TOUCHLINE, out.imag)) * 0.993
        stop_play(state, "corner", 1 - defenders, flag)
    else:
        spot = complex(
            out.real * state.rng.uniform(0.895, 0.925),
            state.rng.choice([1, 8]) * state.rng.uniform(-1, 1),
        )
        stop_play(state, "goal_kick", defenders, spot)
