"""Where a player sends the ball, and who gets it: the script's play, fitted to who stands where."""

import numpy as np

from playstate.core.game import AFTER_GOING_OUT, GOAL_HALF_WIDTH_M
from playstate.train.simulate.script import HEADED, SHOTS, Play
from playstate.train.simulate.state import (
    ATTACK,
    GOAL_LINE,
    KEEPER,
    OUTFIELD,
    TEAM,
    TOUCHLINE,
    Plan,
    State,
    direction,
    limited,
    on_pitch,
)

OVER_THE_LINE = (*AFTER_GOING_OUT, "kick_off")
_LOFTED = {"high_pass": 1, "cross": 0.7, "clearance": 0.75, "throw_in": 0.6, "head_pass": 0.6}
_AIMLESS = ("touch", "clearance", "carry")
_POINT_BLANK_M = 7.0


def choose(state: State, player: int, action: str | None = None) -> Plan:
    """`action` is the label, where the way that the ball came decides it."""
    play, following = state.script.now, state.script.next
    here, attack = state.position[player], ATTACK[player]
    is_headed_on = not play.ends and following.kind in HEADED
    lofted = is_headed_on or play.aerial or state.chance(_LOFTED.get(play.kind, 0))
    aim, intended = play.to * attack + 0.4 * (here - play.place * attack), None
    if play.kind in SHOTS:
        aim, lofted = _at_goal(state, play) * attack, is_headed_on
    elif play.ends in OVER_THE_LINE:
        aim = _over_the_line(state, play, aim * attack) * attack
        if play.kind not in _AIMLESS:
            intended = state.closest(_outfield_mates(player), aim)
    elif play.kind in _AIMLESS:
        aim = on_pitch(aim + state.scatter(1.5))
    else:
        aim, intended = _pass(state, player, play, aim, lofted)
    return Plan(action or _label(play), aim, intended, lofted, play)


def _label(play: Play) -> str:
    if play.kind in SHOTS:
        return "shot"
    is_named = play.kind == "throw_in" or (play.kind == "cross" and not play.restart)
    return play.kind if is_named else "pass"


def _outfield_mates(player: int) -> np.ndarray:
    mates = OUTFIELD[TEAM[player]]
    return mates[mates != player]


def _at_goal(state: State, play: Play) -> complex:
    y = state.rng.uniform(-1, 1) * (GOAL_HALF_WIDTH_M - 0.3)
    is_wide = play.ends not in (None, "kick_off") and state.chance(0.7)
    return complex(GOAL_LINE, y + is_wide * np.sign(y) * state.rng.uniform(GOAL_HALF_WIDTH_M, 7))


def _over_the_line(state: State, play: Play, aim: complex) -> complex:
    aim = on_pitch(aim)
    if play.ends == "throw_in":
        return complex(aim.real, np.copysign(TOUCHLINE, play.to.imag))
    y = state.rng.uniform(-3, 3) if play.ends == "kick_off" else aim.imag
    return complex(np.copysign(GOAL_LINE, play.to.real), y)


def _pass(
    state: State, player: int, play: Play, goal: complex, lofted: bool
) -> tuple[complex, int]:
    """To a team-mate who can be at `goal` by the time that the next play is made."""
    team, here, following = TEAM[player], state.position[player], state.script.next
    is_kept = play.keeps or bool(play.ends)
    mates = _outfield_mates(player)
    if is_kept and not play.ends and following.keeper and not KEEPER[player]:
        mates = np.array([11 * team])
    if not is_kept and not lofted:  # it was cut out on its way
        goal += 4 * direction(goal - here)
    coming = state.position + state.velocity
    offset = coming[mates] - here
    distance = abs(offset)
    rivals = coming[OUTFIELD[1 - team]]
    space = abs(coming[mates, None] - rivals).min(axis=1)
    along_lane = (rivals - here) / offset[:, None]
    in_lane = (along_lane.real > 0.1) & (along_lane.real < 0.95)
    lane = np.where(in_lane, abs(along_lane.imag) * distance[:, None], 9).min(axis=1)

    hold_s = following.hold_s if is_kept and not play.ends else 0
    appeal = -abs(coming[mates] - goal) / (2.2 + 0.5 * hold_s) - 2 * (distance < 4)
    is_free = 0.9 * np.log(np.minimum(space, 10) + 1) + 0.5 * np.minimum(lane, 3) * (not lofted)
    appeal += is_free * (1 if is_kept and not play.aerial else -0.5)
    mate = state.pick(mates, appeal + 0.8 * (state.run_until[mates] > state.time))

    flight_s = abs(state.position[mate] - here) / state.style.ball_ms
    meets = 1.2 * direction(here - state.position[mate]) * state.rng.random()
    aim = state.position[mate] + (0.4 + 0.8 * flight_s) * state.velocity[mate] + meets
    stretch_m = flight_s * (3.5 if play.kind == "cross" else 2.5 if lofted else 1.5)
    aim += limited((goal - aim) / (1 + hold_s), stretch_m)
    return on_pitch(aim + state.scatter(0.3 + flight_s * 0.4)), mate


def outcome(state: State, player: int, plan: Plan) -> tuple[complex, int | None]:
    """Where the ball really ends up, and who gets it there: nobody, if it goes out."""
    play, here = plan.play, state.position[player]
    if play.ends in OVER_THE_LINE:
        return plan.to, None
    if plan.intended is not None and (play.keeps or play.ends):
        return plan.to, plan.intended
    team = TEAM[player] if play.keeps else 1 - TEAM[player]
    is_keepers = state.script.next.keeper and not play.ends and 11 * team != player
    takers = np.array([11 * team]) if is_keepers else OUTFIELD[team][OUTFIELD[team] != player]
    coming = (state.position + 0.4 * state.velocity)[takers]
    lane = plan.to - here + 1e-6
    share = ((coming - here) / lane).real.clip(min(1.5 / abs(lane), 1), 1)
    is_blocked = abs(play.to - play.place) < _POINT_BLANK_M
    is_high = plan.lofted and not is_blocked
    meeting = here + lane * (np.ones_like(share) if is_high else share)
    reach = 0.7 + abs(meeting - here) / (4 if is_high or plan.intended is None else 7)
    from_script = abs(meeting - play.to * ATTACK[player])
    best = np.argmin(np.maximum(abs(meeting - coming) - reach, 0) + from_script / 5)
    to = coming[best] + limited(meeting[best] - coming[best], reach[best])
    return on_pitch(to, 0.3), int(takers[best])
