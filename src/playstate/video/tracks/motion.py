"""A Kalman filter of how people move, for many at once."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints

_SPEED_SPREAD_MS = 3.0
_AGILITY = 10.0  # how fast the variance of a velocity grows, in m²/s³
_CAMERA_JITTER_M = 0.06


@dataclass(frozen=True, eq=False)
class Moving:
    states: Floats  # (people, 4) place and velocity
    covariances: Floats  # (people, 4, 4)

    @classmethod
    def at(cls, places: Floats, covariances: Floats) -> "Moving":
        whole = np.zeros((len(places), 4, 4))
        whole[:, :2, :2], whole[:, 2:, 2:] = (
            _with_jitter(covariances),
            _SPEED_SPREAD_MS**2 * np.eye(2),
        )
        return cls(np.hstack([places, np.zeros((len(places), 2))]), whole)

    def __getitem__(self, rows: Ints | Bools) -> "Moving":
        return Moving(self.states[rows], self.covariances[rows])

    def with_more(self, more: "Moving") -> "Moving":
        return Moving(np.r_[self.states, more.states], np.r_[self.covariances, more.covariances])

    def after(self, seconds: float | Floats) -> "Moving":
        time = np.reshape(seconds, (-1, 1, 1))
        onwards = np.eye(4) + time * np.eye(4, k=2)
        noise = time**3 / 3 * np.diag([1, 1, 0, 0]) + time * np.diag([0, 0, 1, 1])
        noise = _AGILITY * (noise + time**2 / 2 * (np.eye(4, k=2) + np.eye(4, k=-2)))
        states = (onwards @ self.states[..., None])[..., 0]
        return Moving(states, onwards @ self.covariances @ onwards.mT + noise)

    def surprise(self, places: Floats, covariances: Floats) -> Floats:
        """(people, places): minus the logarithm of how likely each place is, with long tails."""
        both = self.covariances[:, None, :2, :2] + _with_jitter(covariances)
        x, y = np.moveaxis(places - self.states[:, None, :2], -1, 0)
        xx, xy, yy = both[..., 0, 0], both[..., 0, 1], both[..., 1, 1]
        determinant = xx * yy - xy**2
        distance = (yy * x**2 - 2 * xy * x * y + xx * y**2) / determinant
        return 5 * np.log1p(distance / 8) + 0.5 * np.log(determinant) + 2

    def correct(self, rows: Ints, places: Floats, covariances: Floats) -> None:
        before = self.covariances[rows]
        gain = before[:, :, :2] @ np.linalg.inv(before[:, :2, :2] + _with_jitter(covariances))
        self.states[rows] += (gain @ (places - self.states[rows, :2])[..., None])[..., 0]
        self.covariances[rows] = before - gain @ before[:, :2]


def _with_jitter(covariances: Floats) -> Floats:
    return covariances + _CAMERA_JITTER_M**2 * np.eye(2)
