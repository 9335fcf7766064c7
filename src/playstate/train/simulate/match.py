"""Plays one simulated period, and gives its tracking and labels."""

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.arrays import Floats, within
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match, Period, Player
from playstate.train.simulate.ball import play
from playstate.train.simulate.movement import move
from playstate.train.simulate.restarts import stop_play
from playstate.train.simulate.script import Script
from playstate.train.simulate.state import STEP_S, TEAM, Dead, State
from playstate.train.simulate.style import Styles, random_style

TEAMS = ("home", "away")
PLAYERS = tuple(Player(TEAMS[team], str(index % 11 + 1)) for index, team in enumerate(TEAM))


def simulate_match(
    minutes: float, seed: int, drama: float = 1.0, styles: Styles = random_style
) -> LabelledMatch:
    """One period from its kick-off, at 5 Hz. The ball is missing while it is dead.

    With `drama` above 1, goals, penalties and drop balls come more often than they really do.
    """
    rng = np.random.default_rng(seed)
    state = State(rng, styles(rng), Script(rng, drama), position=np.zeros(22, complex))
    stop_play(state, "kick_off", int(rng.integers(2)), 0j, seconds=0)
    kick_off = state.stoppages[0]
    assert kick_off.line_up is not None
    state.position = kick_off.line_up.copy()
    state.position[kick_off.taker], kick_off.until = 0, rng.uniform(1, 6)

    time = np.arange(round(minutes * 60 / STEP_S)) * STEP_S
    places = np.empty((len(time), 22), np.complex64)
    for frame, state.time in enumerate(time.tolist()):
        places[frame] = state.position
        play(state)
        move(state)

    stoppages = _stoppage_table(state.stoppages, time[-1] + STEP_S)
    positions = places.view(np.float32).reshape(len(time), 22, 2)
    period = Period(1, time, positions, _ball_track(state, time))
    name = f"simulated-{seed}"
    return LabelledMatch(name, Match(name, TEAMS, PLAYERS, (period,)), stoppages, _actions(state))


def _ball_track(state: State, time: Floats) -> Floats:
    ball = np.full((len(time), 3), np.nan, np.float32)
    if state.ball_path:
        when, place, height = (np.array(column) for column in zip(*state.ball_path, strict=True))
        for axis, values in enumerate((place.real, place.imag, height)):
            ball[:, axis] = np.interp(time, when, values, right=np.nan)
    dead = np.array([(dead.since + STEP_S / 2, dead.until) for dead in state.stoppages])
    ball[within(time, dead)] = np.nan
    return ball


def _who(column: int) -> dict[str, str]:
    return {"team": PLAYERS[column].team, "player": PLAYERS[column].id}


def _stoppage_table(stoppages: list[Dead], end_s: float) -> pl.DataFrame:
    rows = [
        {"period": 1, "start": dead.whistle, "end": min(dead.until, end_s)}
        | ({"restart": dead.restart, **_who(dead.taker)} if dead.until < end_s else {})
        for dead in stoppages
        if dead.whistle < end_s
    ]
    return pl.DataFrame(rows, schema=tables.STOPPAGES)


def _actions(state: State) -> pl.DataFrame:
    rows = [
        {"period": 1, "time": start, "start": start, "end": end, "action": action, **_who(player)}
        for start, end, player, action in state.actions
    ]
    return pl.DataFrame(rows, schema=tables.ACTIONS)
