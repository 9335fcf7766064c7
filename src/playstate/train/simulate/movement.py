"""Moves the 22 players on by one step."""

import numpy as np

from playstate.core.arrays import Floats, sigmoid
from playstate.train.simulate.shape import team_shape
from playstate.train.simulate.state import (
    ATTACK,
    GOAL_LINE,
    KEEPER,
    OUTFIELD,
    STEP_S,
    TEAM,
    Dead,
    Flight,
    Hold,
    Places,
    State,
    direction,
    limited,
    on_pitch,
)

_TOP_SPEED_MS = 8.0
_TOP_ACCELERATION_MS2 = 6.5


def move(state: State) -> None:
    _let_drift(state)
    phase = state.phase
    if isinstance(phase, Dead):
        wish, involved = _during_stoppage(state, phase)
        if phase.fallen is not None and state.time < 0.75 * phase.ready + 0.25 * phase.until:
            wish[phase.fallen] = 0
            involved.append(phase.fallen)
    else:
        wish, involved = _during_play(state, phase)
    # Minds change more slowly than legs, and slowest of all just after the whistle.
    coasting = (
        np.exp((phase.since - state.time) / 3) * phase.coasting if isinstance(phase, Dead) else 0
    )
    mind_s = state.style.reaction_s * (0.9 + 4 * coasting)
    mind_s[involved] = 1.2 * STEP_S
    state.wish = state.wish + (limited(wish, _TOP_SPEED_MS) - state.wish) * np.minimum(
        1, STEP_S / mind_s
    )
    lag_s = state.style.agility_s * (1.1 - 0.2 * state.alertness)
    lag_s *= 0.75 + abs(state.position - state.focus) / 52
    lag_s[involved] = state.style.agility_s / state.style.sharpness
    push = (state.wish - state.velocity) / lag_s
    effort = np.full(22, 0.6 * _TOP_ACCELERATION_MS2) * (0.7 + state.alertness)
    effort *= 1 - 0.5 * state.style.relaxing * (1 - state.alertness)
    effort[involved] = _TOP_ACCELERATION_MS2
    push *= effort / np.hypot(effort, abs(push))
    state.position = state.position + STEP_S * (state.velocity + push * STEP_S / 2)
    state.velocity = state.velocity + STEP_S * push


def _let_drift(state: State) -> None:
    def step(value: Places | Floats | float, noise: Places | float, memory_s: float) -> Places:
        return np.asarray(value * (1 - STEP_S / memory_s) + np.sqrt(2 * STEP_S / memory_s) * noise)

    noise = state.scatters(69)
    state.drift = step(state.drift, noise[:22], 14)
    state.fidget = step(state.fidget, 0.85 * noise[22:44].real + 1.2j * noise[22:44].imag, 1.1)
    state.eagerness = step(state.eagerness, noise[44:66], 5).real
    state.team_drift = step(state.team_drift, noise[66:68], 25)
    state.tempo = float(step(state.tempo, noise[68], 15).real)


def _notice(state: State, focus: complex, team: int, alertness: Floats | float) -> None:
    """Players far from the ball react later."""
    far = abs(state.position - focus) / 22
    rate = np.minimum(1, STEP_S / (state.style.reaction_s * (1 + far)))
    state.focus = state.focus + rate * (focus - state.focus)
    state.attacking = state.attacking + 0.4 * rate * ((team == TEAM) - state.attacking)
    state.alertness = state.alertness + 0.4 * rate * (alertness - state.alertness)


def _go(state: State, target: Places, urgency: Floats) -> Places:
    """People stand, walk or run: they walk to what is close, and break into a run when late."""
    offset = target - state.position
    distance = abs(offset) + 1e-9
    urgency = urgency * np.exp(0.3 * state.eagerness) * state.style.pace
    walk = state.style.walk_ms * np.clip((distance - 0.7) / 2, 0, 1)
    run = 7.5 * np.tanh(np.maximum(0, urgency * distance - 0.35) / 7.5)
    restless = state.style.fidget_ms * (0.75 + 0.15 * state.alertness) * np.where(KEEPER, 0.8, 1)
    near = np.exp(-abs(state.position - state.focus) / 14)
    restless *= (0.33 + 1.35 * near) * np.exp(0.6 * state.eagerness) * (1 - 0.4 * state.lull)
    restless *= 1 + state.style.relaxing * (0.7 * state.alertness - 0.3)
    return np.hypot(walk, run) * offset / distance + restless * state.fidget


def _during_play(state: State, phase: Hold | Flight) -> tuple[Places, list[int]]:
    if isinstance(phase, Hold):
        team, focus = TEAM[phase.player], state.position[phase.player]
        focus += 1.5 * state.velocity[phase.player]
        alertness = 0.3 if phase.in_hands else 1.0
        if phase.in_hands:
            focus += 25 * ATTACK[phase.player]
        elif phase.plan:
            focus += state.style.anticipation * (on_pitch(phase.plan.to) - focus)
    else:
        team, focus = TEAM[phase.sender], on_pitch(phase.plan.to)
        is_lost = phase.receiver is None and state.time > phase.since + state.style.hope_s
        alertness = 0.15 if is_lost else 1.0
    state.lull += 0.15 * (_lull(state, focus, team) - state.lull)
    _notice(state, focus, team, alertness * (1 - 0.8 * state.lull))

    near = np.exp(-abs(state.position - state.focus) / 25)
    exposed = (1 - state.attacking) * np.interp(state.focus.real * ATTACK, (-30, 20), (0.12, 0))
    urgency = (0.13 + 0.27 * near + exposed) * np.exp(0.25 * state.tempo)
    wish = _go(state, team_shape(state), urgency * (0.2 + 0.8 * state.alertness**2))
    wish += (
        limited((state.focus - state.position) / 15, 1)
        * state.style.flow_ms
        * state.alertness
        * ~KEEPER
    )
    wish += state.style.spacing_ms * (1 - 0.7 * state.lull) * _from_mates(state)
    wish = _with_runs(state, wish, 0.03 * state.attacking * near * state.alertness)
    involved = _press(state, wish, 1 - team, focus) if alertness == 1 else []
    if isinstance(phase, Hold):
        if phase.plan and (mate := phase.plan.intended) is not None:
            wish[mate] = 0.5 * wish[mate] + 0.5 * state.velocity[mate]
        wish[phase.player] = _carry(state, phase)
        return wish, [*involved, phase.player]

    remaining = max(phase.until - state.time, 2 * STEP_S)
    chasers = {
        phase.plan.intended: phase.plan.to,
        phase.challenger: phase.to + 0.5 * state.fidget[phase.challenger or 0],
        phase.receiver: phase.to,
    }
    for player, place in chasers.items():
        if player is not None and alertness == 1:
            # A receiver gets there a little early, and is steadier at the touch.
            haste = 1.0 + 0.25 * min(remaining, 2)
            wish[player] = haste * (on_pitch(place, 0) - state.position[player]) / remaining
            wish[player] += 0.4 * state.fidget[player] * min(1, remaining - 2 * STEP_S)
            if remaining < 1:
                involved.append(player)
    return wish, involved


def _from_mates(state: State) -> Places:
    """Team-mates do not stand in each other's space."""
    teams = state.position.reshape(2, 11, 1)
    away = teams - teams.transpose(0, 2, 1)
    distance = abs(away) + 1e-9
    return (away / distance * np.exp(-((distance / 7.7) ** 2))).sum(axis=2).ravel()


def _lull(state: State, focus: complex, team: int) -> float:
    if state.script.now.kind == "carry":  # a duel is coming
        return 0.0
    at_the_back = np.interp(focus.real * (1 - 2 * team), (-12, 20), (1, 0))
    return float(at_the_back * sigmoid(np.asarray(3 * (state.style.patience - state.tempo))))


def _with_runs(state: State, wish: Places, starts_per_s: Floats, forward: float = 1.3) -> Places:
    """Bursts away from the team's shape, to get free."""
    for player in np.flatnonzero((state.rng.random(22) < starts_per_s * STEP_S) & ~KEEPER):
        heading = direction(forward * ATTACK[player] + state.scatter(1))
        to = on_pitch(state.position[player] + 14 * heading, 2)
        state.run[player] = (to - state.position[player]) / 14 * state.rng.uniform(3, 6.5)
        state.run_until[player] = state.time + state.rng.uniform(0.8, 2.8)
    return np.where(state.run_until > state.time, state.run * state.style.pace, wish)


def _press(state: State, wish: Places, team: int, focus: complex) -> list[int]:
    """The nearest rival closes the ball down from the goal side, and the next one covers."""
    players = OUTFIELD[team]
    order = np.argsort(abs((state.position + 0.7 * state.velocity)[players] - focus))
    pressers = players[order[:2]].tolist()
    danger = np.interp(focus.real * ATTACK[pressers[0]], (-25, 10, 45), (1, 0.35, 0))
    for rank, player in enumerate(pressers):
        keenness = state.style.pressing[player] + 0.3 * state.tempo + 0.2 * state.eagerness[player]
        goes_in = rank == 0 and state.script.now.kind == "carry"
        keenness = 1.15 if goes_in else min(1, max(0.05, keenness + 0.7 * danger))
        ball = state.focus[player]
        if isinstance(state.phase, Hold):
            ball -= (0.8 if goes_in else 0.5) * state.velocity[state.phase.player]
        stand_off = 1.0 + 7.4 * (1 - keenness) + 4.5 * rank
        goal_side = direction(-GOAL_LINE * ATTACK[player] - ball)
        own_side = direction(state.position[player] - ball)
        offset = ball + stand_off * direction(goal_side + own_side) - state.position[player]
        top_speed = (4.2 + 4 * keenness) * state.style.pace
        chase = direction(offset) * min(top_speed, 1.5 * abs(offset)) + 0.5 * state.fidget[player]
        share = (0.4 if rank else 0.9) * state.alertness[player]
        wish[player] += share * (chase - wish[player])
    return pressers[:1]


def _carry(state: State, hold: Hold) -> complex:
    here = state.position[hold.player]
    if hold.plan:
        # The run-up to a kick is a step or two in its direction.
        step = direction(hold.plan.to - here) * (1.1 + abs(hold.plan.to - here) / 25)
        return 0.8 * state.velocity[hold.player] + step
    from_rival = here - state.position[state.closest(OUTFIELD[1 - TEAM[hold.player]], here)]
    evasion = direction(from_rival) * 1.6 * np.exp(-abs(from_rival) / 4)
    heading = direction(hold.heading + evasion + 0.25 * state.fidget[hold.player])
    hold.heading = direction(hold.heading + 0.25 * heading + 0.04 * ATTACK[hold.player])
    return (on_pitch(here + 1.5 * hold.speed * heading, 0.7) - here) / 1.5


def _during_stoppage(state: State, dead: Dead) -> tuple[Places, list[int]]:
    remaining = dead.until - state.time
    near = np.exp(-abs(state.position - dead.place) / 16)
    if dead.restart == "throw_in":
        alertness = np.minimum(0.85, 1.6 * state.style.restlessness * near * np.exp(-remaining / 7))
    else:
        alertness = np.full(22, 0.8 * np.exp(-remaining / 1.5))
    alertness = np.maximum(alertness, min(1, 1.3 * dead.liveliness))
    _notice(state, dead.place, TEAM[dead.taker], alertness)
    state.lull *= 0.9
    runs_per_s = np.full(22, 0.2 if dead.flurry[0] < state.time < dead.flurry[1] else 0.004)
    if state.time < dead.ready:
        wish = _go(state, dead.wait_at + 1.5 * state.style.roaming_m * state.drift, dead.rush)
        return _with_runs(state, wish, runs_per_s, forward=0), []

    if dead.line_up is None:
        target = team_shape(state, dead.squeeze)
        too_close = abs(target - dead.place) < (3 if dead.restart == "throw_in" else 7)
        target[too_close] += 3 * limited(target[too_close] - dead.place, 1)
    else:
        target = dead.line_up + 0.5 * state.style.roaming_m * state.drift
    urgency = 0.05 + 1.0 / (remaining + 4) + 0.12 * state.alertness**2
    wish = _go(state, target, dead.hurry * urgency)
    is_attacker = TEAM[dead.taker] == TEAM
    wish += (1 - 0.9 * dead.squeeze) * _from_mates(state) * (dead.line_up is None)
    if dead.restart == "throw_in":
        runs_per_s += 0.3 * alertness * near * is_attacker
    wish = _with_runs(state, wish, runs_per_s, forward=0)
    wish += _jostle(state, dead)
    if dead.line_up is not None and dead.restart in ("corner", "free_kick", "penalty"):
        goal = (GOAL_LINE - 5) * ATTACK[dead.taker] + 3 * state.drift
        in_the_crowd = (abs(state.position - goal) < 22) & ~KEEPER & (remaining < 1.2)
        wish = np.where(in_the_crowd, limited(0.5 * (goal - state.position), 4), wish)
    if remaining < 0.9 and dead.restart not in ("kick_off", "penalty"):
        wish = 0.7 * wish + 0.3 * _go(state, team_shape(state), np.full(22, 0.25))
    if dead.plan and (mate := dead.plan.intended) is not None:
        wish[mate] += limited(dead.plan.to - state.position[mate], dead.jostling_ms)
    sharp = np.flatnonzero(near * dead.jostling_ms * state.eagerness > 0.5).tolist()
    if dead.line_up is None and dead.jostling_ms > 0.6:  # a rival goes to stand in the way
        sharp += _press(state, wish, 1 - TEAM[dead.taker], dead.place)
    wish[dead.taker] = _take(state, dead)
    is_keen = remaining < 2 or state.eagerness[dead.taker] > 2 * state.style.relaxing
    return wish, sharp + [dead.taker] * int(is_keen)


def _jostle(state: State, dead: Dead) -> Places:
    """Once the taker is ready, those who may get the ball feint, and their markers follow."""
    is_crowded = dead.line_up is not None
    scene = (GOAL_LINE - 10) * ATTACK[dead.taker] if is_crowded else dead.place
    near = np.exp(-((abs(state.position - scene) / 20) ** 2)) * ~KEEPER
    readiness = np.exp(-abs(state.position[dead.taker] - dead.place) / 3)
    readiness *= 0.3 + np.exp((state.time - dead.until) / 2.5)
    return dead.jostling_ms * readiness * near * state.fidget


def _take(state: State, dead: Dead) -> complex:
    """The taker fetches the ball, goes to the place, steps back, waits, and runs up."""
    here, remaining = state.position[dead.taker], dead.until - state.time
    if dead.errand is not None and (abs(dead.errand - here) < 1 or remaining < 4):
        dead.errand = None
    aim = direction((dead.plan.to if dead.plan else dead.place * 0.6) - dead.place)
    run_up_m = 0.3 if dead.restart in ("throw_in", "kick_off", "drop_ball") else 2.2
    run_up_m *= np.exp(0.5 * state.drift[dead.taker].real) * min(1, (dead.until - dead.since) / 15)
    if remaining < 1.3:
        return (dead.place - here) / max(remaining, 0.5) + (
            0.3 + 0.4 * state.eagerness[dead.taker] ** 2
        ) * aim
    offset = (dead.place - run_up_m * aim if dead.errand is None else dead.errand) - here
    if dead.restart == "throw_in":
        along_the_line = 1.5 * state.drift[dead.taker].imag * np.exp(-dead.haste_ms / 2)
        offset += along_the_line * min(1, remaining / 5)
    hurry = min(4.5, 1.6 * abs(offset) / max(remaining - 1.5, 0.8))
    speed = min(max(state.style.walk_ms[dead.taker], hurry, dead.haste_ms), abs(offset))
    return direction(offset) * speed + 0.15 * state.fidget[dead.taker]
