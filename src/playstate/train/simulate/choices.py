"""What a player does with the ball."""

import numpy as np

from playstate.train.simulate.state import (
    ATTACK,
    GOAL_LINE,
    KEEPER,
    OUTFIELD,
    TEAM,
    Plan,
    State,
    direction,
    on_pitch,
)


def choose(state: State, player: int, restart: str | None = None, by_head: bool = False) -> Plan:
    attack = ATTACK[player]
    here = state.position[player] * attack
    to_goal = abs(GOAL_LINE - here)
    may_shoot = restart in (None, "free_kick") and abs(here.imag) < 18 and to_goal < 30
    if restart == "penalty" or (may_shoot and state.chance(np.exp(-(to_goal - 9) / 11))):
        aim = complex(GOAL_LINE + 1, state.rng.normal(0, 5)) * attack
        return Plan("header" if by_head else "shot", aim)

    is_wide = here.real > 26 and abs(here.imag) > 17 and restart != "throw_in" and not by_head
    is_delivery = restart == "corner" or (restart == "free_kick" and to_goal < 45)
    if state.chance(0.85 if is_delivery else 0.4 * is_wide):
        aim = (GOAL_LINE - 9 + state.scatter(3.5)) * attack
        runner = state.closest(OUTFIELD[TEAM[player]][OUTFIELD[TEAM[player]] != player], aim)
        return Plan("pass" if restart else "cross", aim, runner)

    rival = state.position[state.closest(OUTFIELD[1 - TEAM[player]], state.position[player])]
    is_cornered = here.real < -10 and abs(rival - state.position[player]) < 3 and not restart
    if is_cornered and state.chance(0.25 * state.style.sloppiness):
        heading = direction(complex(1, here.imag / 15) + state.scatter(0.6))
        if here.real < 12 - GOAL_LINE and state.chance(0.4):
            heading = complex(-0.6, 0.8 * np.sign(here.imag))  # behind, for a corner
        reach = state.rng.uniform(8, 20 if by_head else 45)
        return Plan("header" if by_head else "pass", (here + reach * heading) * attack)
    action = "header" if by_head else "throw_in" if restart == "throw_in" else "pass"
    return _pass(state, player, action, restart)


def _pass(state: State, player: int, action: str, restart: str | None) -> Plan:
    team, here = TEAM[player], state.position[player]
    mates = np.flatnonzero((team == TEAM) & (np.arange(22) != player))
    coming = state.position + state.velocity
    offset = coming[mates] - here
    distance = abs(offset)
    rivals = coming[OUTFIELD[1 - team]]
    space = abs(coming[mates, None] - rivals).min(axis=1)
    along_lane = (rivals - here) / offset[:, None]
    in_lane = (along_lane.real > 0.1) & (along_lane.real < 0.95)
    lane = np.where(in_lane, abs(along_lane.imag) * distance[:, None], 9).min(axis=1)

    goes_long = state.chance(0.45 if KEEPER[player] else 0.07) and action == "pass"
    ideal = 42 if goes_long else 14 if action == "pass" else 10
    usual = state.style.pass_m if action == "pass" else 5
    appeal = -abs(distance - ideal) / usual * 1.5 - 3 * (distance < 5) - 0.7 * KEEPER[mates]
    appeal += 0.9 * np.log(np.minimum(space, 10) + 1) + 0.35 * np.minimum(lane, 3)
    appeal += (
        (-0.1 if restart == "kick_off" else state.style.directness) * offset.real * ATTACK[player]
    )
    appeal += 0.035 * abs(coming[mates].imag)
    if state.tempo < -0.3:
        appeal -= 0.12 * offset.real * ATTACK[player] * min(1, -state.tempo)  # back and across
    appeal += (
        0.2
        * (direction(state.velocity[player]).conjugate() * offset / distance).real
        * min(3, abs(state.velocity[player]))
    )
    mate = state.pick(mates, appeal + 0.8 * (state.run_until[mates] > state.time))

    if abs(here.imag) > 20 and not restart and state.chance(0.035 * state.style.sloppiness):
        down_the_line = complex(state.rng.normal(12, 10) * ATTACK[player], 0.5 * here.imag)
        return Plan(action, here + down_the_line, mate)
    flight_s = abs(state.position[mate] - here) / state.style.ball_ms
    meets = 1.2 * direction(here - state.position[mate]) * state.rng.random()
    aim = state.position[mate] + (0.4 + 0.9 * flight_s) * state.velocity[mate] + meets
    return Plan(action, on_pitch(aim + state.scatter(0.5 + flight_s * 0.7)), mate)
