"""The two teams' kits, learned from the video itself, and how well each person matches them."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, log_softmax
from playstate.video.detection.colours import GRASS, SHIRT
from playstate.video.tracks.people import People

OTHER = 2  # after the two teams: a goalkeeper, an official or anybody else
_MOST_SAMPLES = 6000
_TRIES = 12
# A shirt is seen best. Shorts and socks are small, and often hidden.
_PART_WEIGHTS = np.repeat([1.0, 0.6, 0.4], 3)
_USUAL_SPREAD, _LEAST_SPREAD = 0.06, 0.025
# Of those nearest to a team, the rest may be the referee, who must not widen the team's kit.
_CORE_SHARE = 0.78
_FREEDOM = 7.0  # of Student's t, whose long tails forgive a badly cut box
# The squared distance from a kit at which one sighting, or a long track, is as likely another's.
_OTHER_AT_A_GLANCE, _OTHER_OVER_TIME = 42.0, 5.0
_HALFWAY_SIGHTINGS = 20  # after which it is midway between the two


@dataclass(frozen=True, eq=False)
class _Kit:
    """Colours that depend on the light, which the grass beside each person shows."""

    weights: Floats  # (2, 9): the mean, and its change with the light
    whitening: Floats  # (9, 9)

    def misses(self, colours: Floats, light: Floats) -> Floats:
        """In standard deviations."""
        return (colours - light @ self.weights) @ self.whitening


@dataclass(frozen=True, eq=False)
class Kits:
    teams: tuple[_Kit, _Kit]
    usual_light: float
    shirts: Floats  # (2, 3) RGB
    grass: Floats

    def evidence(self, people: People) -> Floats:
        """(people, 3) log-probabilities of the first team's kit, the second's and any other."""
        features = _features(people.seen.colours, self.usual_light)
        distances = [np.square(kit.misses(*features)).sum(axis=1) for kit in self.teams]
        return _log_chances(np.column_stack(distances), _OTHER_AT_A_GLANCE).astype(np.float32)

    def track_evidence(self, colours: Floats) -> Floats:
        """The same for many sightings of one person, whose errors mostly cancel."""
        features = _features(colours, self.usual_light)
        distances = [
            np.square(np.median(kit.misses(*features), axis=0)).sum() for kit in self.teams
        ]
        noise = (_OTHER_AT_A_GLANCE - _OTHER_OVER_TIME) / (1 + len(colours) / _HALFWAY_SIGHTINGS)
        return _log_chances(np.array([distances]), _OTHER_OVER_TIME + noise)[0]


def outfield_colours(people: People) -> Floats:
    """What kits are learned from: the clearest views of those on the pitch.

    The detector's roles have no say, as it may take a whole team in black for officials.
    """
    is_inside = (people.beyond_m < -0.5) & (people.seen.scores > 0.5)
    best = is_inside & people.is_clear
    return people.seen.colours[best if best.sum() >= 0.5 * is_inside.sum() else is_inside]


def learn_kits(samples: Floats) -> Kits:
    rng = np.random.default_rng(0)
    samples = samples[rng.permutation(len(samples))[:_MOST_SAMPLES]]
    usual_light = float(np.median(_brightness(samples[:, GRASS])))
    colours, light = _features(samples, usual_light)
    is_core = _two_groups(colours * _PART_WEIGHTS, rng)
    for _ in range(4):
        first, second = (_kit(colours[rows], light[rows]) for rows in is_core.T)
        away = [(colours - light @ kit.weights) * _PART_WEIGHTS for kit in (first, second)]
        is_core = _cores(np.linalg.norm(away, axis=-1).T)
    shirts = [
        np.median(samples[rows if rows.any() else ~rows, SHIRT], axis=0) for rows in is_core.T
    ]
    return Kits(
        (first, second), usual_light, np.array(shirts), np.median(samples[:, GRASS], axis=0)
    )


def _log_chances(distances: Floats, other: float) -> Floats:
    distances = np.column_stack([distances, np.full(len(distances), other)])
    return log_softmax(-0.5 * (_FREEDOM + len(_PART_WEIGHTS)) * np.log1p(distances / _FREEDOM))


def _brightness(colours: Floats) -> Floats:
    return np.log(colours @ np.array([0.3, 0.5, 0.2], np.float32) + 20)


def _features(colours: Floats, usual_light: float) -> tuple[Floats, Floats]:
    """Brightness and two hues of each part, with much of the light's effect taken out."""
    red, green, blue = np.moveaxis(np.log(colours[:, :GRASS].astype(np.float32) + 20), -1, 0)
    light = _brightness(colours[:, GRASS]) - usual_light
    brightness = 0.7 * (_brightness(colours[:, :GRASS]) - 0.6 * light[:, None])
    parts = np.stack([brightness, red - green, 0.7 * (blue - (red + green) / 2)], axis=-1)
    return parts.reshape(len(colours), 9), np.column_stack([np.ones_like(light), light])


def _two_groups(points: Floats, rng: np.random.Generator) -> np.ndarray:
    """(points, 2) by trimmed k-means: the people furthest from both centres belong to neither."""
    tries = []
    for _ in range(_TRIES):
        centres = points[rng.choice(len(points), 2, replace=False)]
        for _ in range(8):
            distances = np.linalg.norm(points[:, None] - centres, axis=-1)
            is_core = _cores(distances)
            centres = (is_core.T @ points + 1e-6 * centres) / (is_core.sum(axis=0)[:, None] + 1e-6)
        # Teams are of one size, which a whole pitch of players and one referee are not.
        nearest = np.sort(distances.min(axis=1))[: int(0.85 * len(points)) + 1]
        tries.append((nearest.mean() * (1 + np.ptp(is_core.mean(axis=0)) ** 2), is_core))
    return min(tries, key=lambda each: each[0])[1]


def _cores(distances: Floats) -> np.ndarray:
    is_own = np.eye(2, dtype=bool)[distances.argmin(axis=1)]
    limits = [
        np.quantile(own[rows], _CORE_SHARE) if rows.any() else 0
        for own, rows in zip(distances.T, is_own.T, strict=True)
    ]
    return is_own & (distances <= limits)


def _kit(colours: Floats, light: Floats) -> _Kit:
    """With few people, as in one picture, the spread stays near a usual one."""
    steadiness = np.diag([1e-6, 0.1 + 0.001 * len(colours)])
    weights = np.linalg.solve(light.T @ light + steadiness, light.T @ colours)
    away, usual = colours - light @ weights, np.diag((_USUAL_SPREAD / _PART_WEIGHTS**0.6) ** 2)
    covariance = (1.3 * away.T @ away + 12 * usual) / (len(colours) + 12)
    # Half the correlations, as a clip's few players do not show them all.
    covariance = (covariance + np.diag(np.diag(covariance))) / 2 + _LEAST_SPREAD**2 * np.eye(9)
    return _Kit(weights, np.linalg.cholesky(np.linalg.inv(covariance)))
