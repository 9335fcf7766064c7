"""A simulated match at one instant. Places are complex numbers, x + iy, in metres."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playstate.core.arrays import Floats
from playstate.core.game import Pitch
from playstate.train.simulate.script import Play, Script
from playstate.train.simulate.style import Style

Places = NDArray[np.complex128]

STEP_S = 0.2
PITCH = Pitch()
GOAL_LINE, TOUCHLINE = PITCH.length / 2, PITCH.width / 2
# Eleven columns a team, the goalkeeper first. Team 0 attacks towards +x.
TEAM = np.repeat([0, 1], 11)
ATTACK = 1.0 - 2 * TEAM
KEEPER = np.arange(22) % 11 == 0
OUTFIELD = (np.arange(1, 11), np.arange(12, 22))


@dataclass
class Plan:
    """What the holder is about to do."""

    action: str
    to: complex
    intended: int | None
    lofted: bool
    play: Play


@dataclass
class Hold:
    player: int
    since: float
    until: float
    heading: complex
    speed: float
    in_hands: bool = False
    plan: Plan | None = None


@dataclass
class Flight:
    sender: int
    plan: Plan
    since: float
    until: float
    receiver: int | None  # None if it will go out
    to: complex
    challenger: int | None  # who goes for it with the receiver


@dataclass
class Dead:
    restart: str
    taker: int
    place: complex
    since: float
    ready: float  # when players start to take their places, after any injury or celebration
    until: float
    wait_at: Places
    rush: Floats  # how urgently each goes there
    line_up: Places | None  # None where teams simply keep their shape
    whistle: float  # a referee, and so the record, stops play a little after the players do
    errand: complex | None  # where the taker first fetches the ball
    haste_ms: float  # the least speed at which the taker goes to the place
    liveliness: float  # from 0 to 1, at which the others move as they do in play
    coasting: float  # how slowly they come to rest after the whistle
    squeeze: Floats  # from 0 to 1, how far each leaves the shape of open play for the ball's side
    hurry: float  # with which they take their places
    jostling_ms: float  # how hard they twist and turn to get free, while the taker waits
    flurry: tuple[float, float]  # when some break into a run, to protest or to change sides
    fallen: int | None  # who was fouled, and stays down for a while
    plan: Plan | None = None


@dataclass
class State:
    rng: np.random.Generator
    style: Style
    script: Script
    position: Places
    phase: Hold | Flight | Dead = field(init=False)
    time: float = 0.0
    velocity: Places = field(default_factory=lambda: np.zeros(22, complex))
    wish: Places = field(default_factory=lambda: np.zeros(22, complex))
    # Where each player believes that play is, and how far (0 to 1) that their team has the ball.
    focus: Places = field(default_factory=lambda: np.zeros(22, complex))
    attacking: Floats = field(default_factory=lambda: np.full(22, 0.5))
    alertness: Floats = field(default_factory=lambda: np.zeros(22))
    # Slow random drifts, of unit spread, that stand for all that the model leaves out.
    drift: Places = field(default_factory=lambda: np.zeros(22, complex))
    fidget: Places = field(default_factory=lambda: np.zeros(22, complex))
    eagerness: Floats = field(default_factory=lambda: np.zeros(22))
    team_drift: Places = field(default_factory=lambda: np.zeros(2, complex))
    tempo: float = 0.0
    lull: float = 0.0  # near 1 while a team strolls with the ball at the back, and everybody walks
    run: Places = field(default_factory=lambda: np.zeros(22, complex))
    run_until: Floats = field(default_factory=lambda: np.zeros(22))
    # The record: (start, end, player, action), and (time, place, height) of the ball.
    actions: list[tuple[float, float, int, str]] = field(default_factory=list)
    ball_path: list[tuple[float, complex, float]] = field(default_factory=list)
    stoppages: list[Dead] = field(default_factory=list)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def scatter(self, spread_m: float) -> complex:
        return complex(*self.rng.normal(0, spread_m, 2))

    def scatters(self, count: int) -> Places:
        return self.rng.standard_normal(2 * count).view(complex)

    def pick(self, options: NDArray[np.int64], log_weights: Floats) -> int:
        return int(options[np.argmax(log_weights + self.rng.gumbel(size=len(options)))])

    def closest(self, players: NDArray[np.int64], place: complex) -> int:
        return int(players[np.argmin(abs(self.position[players] - place))])


def direction(vector: complex) -> complex:
    return vector / (abs(vector) + 1e-9)


def limited(vectors: Any, most: Floats | float) -> Any:
    """One vector, or an array of them."""
    return vectors * np.minimum(1, most / (abs(vectors) + 1e-9))


def on_pitch(place: complex, margin_m: float = 1.0) -> complex:
    x, y = GOAL_LINE - margin_m, TOUCHLINE - margin_m
    return complex(min(max(place.real, -x), x), min(max(place.imag, -y), y))
