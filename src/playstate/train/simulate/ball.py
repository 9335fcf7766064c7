"""Moves the ball on by one step: from holder to holder, and out of play."""

import numpy as np

from playstate.core.game import SHORTEST_DRIVE_S
from playstate.train.simulate.choices import OVER_THE_LINE, choose, outcome
from playstate.train.simulate.restarts import in_penalty_area, stop_after
from playstate.train.simulate.script import HEADED, SHOTS, Play
from playstate.train.simulate.state import (
    ATTACK,
    KEEPER,
    OUTFIELD,
    STEP_S,
    TEAM,
    Dead,
    Flight,
    Hold,
    Plan,
    State,
    direction,
    limited,
    on_pitch,
)

_WIND_UP_S = 0.8
_REACH_M = 1.5
_DUEL_M = 2.2
_LONGEST_CHASE_S = 3.0
_FIRST_TIME_S = 0.45
_BLOCK_S = 0.7


def play(state: State) -> None:
    phase = state.phase
    if isinstance(phase, Hold):
        (_duel if state.script.now.kind == "carry" else _hold)(state, phase)
    elif isinstance(phase, Flight):
        _fly(state, phase)
    else:
        _wait(state, phase)


def _wait(state: State, dead: Dead) -> None:
    if dead.plan is None and state.time > dead.until - 1.3:
        dead.plan = choose(state, dead.taker)
    if dead.plan is None or state.time < dead.until:
        return
    offside_of_halfway = dead.restart == "kick_off" and (state.position.real * ATTACK).max() > 2
    if abs(state.position[dead.taker] - dead.place) > 1.2 or offside_of_halfway:
        dead.until, dead.plan = state.time + 1.6, None
    else:
        dead.until = state.time
        state.tempo = min(state.tempo, state.rng.normal(-0.4, 1))  # play often opens gently
        _strike(state, dead.taker, dead.plan)


def _hold(state: State, hold: Hold) -> None:
    if hold.plan is None and state.time > hold.until - _WIND_UP_S:
        hold.plan = choose(state, hold.player)
    if hold.plan and state.time >= hold.until:
        _end_drive(state, hold)
        _strike(state, hold.player, hold.plan)
    elif state.chance(0.3):
        _touch(state, hold.player)


def _duel(state: State, hold: Hold) -> None:
    """The holder goes on until a rival gets there, and is then fouled or robbed."""
    player, here, play = hold.player, state.position[hold.player], state.script.now
    rival = state.closest(OUTFIELD[1 - TEAM[player]], here)
    is_close = abs(state.position[rival] - here) < _DUEL_M
    if state.time < hold.until + (-0.3 if is_close else _LONGEST_CHASE_S):
        if state.chance(0.3):
            _touch(state, player)
        return
    _end_drive(state, hold)
    if play.ends and play.ends not in OVER_THE_LINE:
        _touch(state, player)
        stop_after(state, play, player, here)
    elif not is_close or (play.ends and not play.keeps):  # it runs away from the holder
        _strike(state, player, choose(state, player))
    elif play.ends or abs(play.to - play.place) > 5:
        plan = choose(state, player, "tackle")
        _strike(state, player, plan, toucher=rival)
    else:
        state.script.go_on(here * ATTACK[rival])
        state.velocity[player] *= 0.7
        _receive(state, rival, may_play_at_once=False)


def _end_drive(state: State, hold: Hold) -> None:
    if state.time - hold.since > SHORTEST_DRIVE_S:
        state.actions.append((hold.since, state.time, hold.player, "drive"))


def _touch(state: State, player: int, height: float = 0.1) -> None:
    foot = state.position[player] + 0.1 * state.velocity[player] + state.scatter(0.25)
    state.ball_path.append((state.time, foot, height))


def _strike(state: State, player: int, plan: Plan, toucher: int | None = None) -> None:
    """The play is `player`'s, even where a tackler is the one to touch the ball."""
    here, rng = state.position[player], state.rng
    toucher = player if toucher is None else toucher
    state.actions.append((state.time, state.time, toucher, plan.action))
    _touch(state, toucher, 1.9 if plan.action in ("header", "throw_in") else 0.1)
    speed = state.style.ball_ms * np.interp(abs(plan.to - here), (4, 15, 40), (0.55, 0.92, 1.25))
    speed *= 1 if plan.action in ("pass", "cross") and plan.play.kind != "touch" else 0.7
    speed = {"shot": 23, "headed_shot": 13}.get(plan.play.kind, speed) * rng.lognormal(0, 0.15)

    to, receiver = outcome(state, player, plan)
    flight_s, challenger = abs(to - here) / speed, None
    if receiver is not None:
        flight_s = max(flight_s, (abs(state.position[receiver] - to) - 1) / 4.5)
        if plan.play.aerial or plan.play.ends:
            challenger = state.closest(OUTFIELD[1 - TEAM[receiver]], to)
        if not plan.play.ends:
            state.script.go_on(to * ATTACK[receiver])
            _run_for_the_next(state, receiver, flight_s)
    until = state.time + max(flight_s, STEP_S)
    state.phase = Flight(player, plan, state.time, until, receiver, to, challenger)
    if plan.action == "throw_in":  # back onto the pitch
        state.run[player] = direction(plan.to - here + state.scatter(6)) * rng.uniform(1, 3.5)
        state.run_until[player] = state.time + rng.uniform(1.5, 3)
    elif plan.action == "pass" and not KEEPER[player] and state.chance(0.15 * (1 - state.lull)):
        state.run[player] = direction(ATTACK[player] + state.scatter(0.6)) * rng.uniform(2.5, 5)
        state.run_until[player] = state.time + rng.uniform(1, 2.5)


def _run_for_the_next(state: State, receiver: int, flight_s: float) -> None:
    """Team-mates see the coming ball early: one runs for a forward pass, several for a cross."""
    play, attack = state.script.now, ATTACK[receiver]
    if play.kind not in ("pass", "high_pass", "cross"):
        return
    mates = OUTFIELD[TEAM[receiver]][OUTFIELD[TEAM[receiver]] != receiver]
    goal, seconds = on_pitch(play.to * attack, 3), flight_s + play.hold_s
    nearest = mates[np.argsort(abs(state.position[mates] - goal))]
    for rank, mate in enumerate(nearest[: 3 if play.kind == "cross" else 1]):
        way = goal + state.scatter(1 + 3 * rank) - state.position[mate]
        if way.real * attack > 3 or play.kind == "cross":
            state.run[mate] = limited(way / (seconds + 2), 6)
            state.run_until[mate] = state.time + seconds + 0.6


def _fly(state: State, flight: Flight) -> None:
    if state.time < flight.until - STEP_S / 2:
        return
    receiver, sent = flight.receiver, flight.plan.play
    is_there = receiver is None or abs(state.position[receiver] - flight.to) < _REACH_M
    if not is_there and state.time < flight.until + 3 * STEP_S:
        return
    end = flight.to if receiver is None else state.position[receiver]
    flight_s = state.time - flight.since
    is_high = flight.plan.lofted and flight_s > 0.5
    if is_high:
        sent_at, start, _ = state.ball_path[-1]
        for share in (0.25, 0.5, 0.75):
            height = 1 + 4 * flight_s**2 * share * (1 - share)
            place = start + (end - start) * share**0.85
            state.ball_path.append((sent_at + share * flight_s, place, height))
    if receiver is None or sent.ends:
        state.ball_path.append((state.time + 0.01, end, 0.1))
        stop_after(state, sent, flight.sender, end)
        return

    play = state.script.now
    is_rivals = TEAM[receiver] != TEAM[flight.sender]
    if KEEPER[receiver] and is_rivals and _may_handle(state, receiver, sent, play):
        _keep_goal(state, receiver, play)
    elif play.kind in HEADED or (is_high and _is_headed_away(state, receiver, play)):
        jumpers = [each for each in (receiver, flight.challenger) if each is not None]
        state.velocity[jumpers] *= 0.6
        _strike(state, receiver, choose(state, receiver, "header"))
    elif play.kind == "touch" and is_rivals and (flight_s < _BLOCK_S or sent.kind in SHOTS):
        _strike(state, receiver, choose(state, receiver, "block"))
    else:
        _receive(state, receiver)


def _is_headed_away(state: State, player: int, play: Play) -> bool:
    """Wyscout does not say which clearances and stray touches were with the head."""
    is_hurried = play.kind in ("clearance", "touch") and play.hold_s < 1 and not KEEPER[player]
    return is_hurried and state.chance(0.6 if play.kind == "clearance" else 0.25)


def _may_handle(state: State, keeper: int, sent: Play, play: Play) -> bool:
    is_home = in_penalty_area(-state.position[keeper] * ATTACK[keeper])
    return is_home and (sent.kind in (*SHOTS, "cross") or play.hold_s > 4)


def _keep_goal(state: State, keeper: int, play: Play) -> None:
    if play.kind in ("touch", "clearance", "carry"):
        _strike(state, keeper, choose(state, keeper, "block" if play.kind == "touch" else "pass"))
        return
    _touch(state, keeper, 1.2)
    until = state.time + max(play.hold_s, 2)
    state.phase = Hold(keeper, state.time, until, ATTACK[keeper], state.rng.uniform(0.3, 1.5), True)


def _receive(state: State, player: int, may_play_at_once: bool = True) -> None:
    play = state.script.now
    hold_s = play.hold_s * state.style.holding + state.lull * state.rng.exponential(1.2)
    if play.hold_s < _FIRST_TIME_S and play.kind != "carry" and may_play_at_once:
        _strike(state, player, choose(state, player))
        return
    _touch(state, player)
    hold_s, running = max(0.6, hold_s), state.velocity[player]
    onwards = limited((play.place * ATTACK[player] - state.position[player]) / (hold_s + 1), 5)
    course = 0.45 * running + 0.75 * onwards + 0.5 * ATTACK[player] + state.scatter(0.6)
    speed = min(2.4 + 0.85 * abs(course), 7) * (0.45 if KEEPER[player] else 1)
    speed *= 1 - 0.7 * state.lull
    state.run_until[player] = 0
    state.phase = Hold(player, state.time, state.time + hold_s, direction(course), speed)
