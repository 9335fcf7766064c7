"""The two teams' kits, learned from the video itself, and how well each person matches them."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Floats, log_softmax
from playstate.video.detection.colours import GRASS, SHIRT
from playstate.video.detection.maps import PLAYER
from playstate.video.tracks.people import People

OTHER = 2  # after the two teams: a goalkeeper, an official or anybody else
_MOST_SAMPLES = 6000
_TRIES = 12
_FREEDOM = 7.0  # of Student's t, whose long tails forgive a badly cut box
_PART_WEIGHTS = np.repeat([1.0, 0.6, 0.4], 3)
_LEAST_SPREAD = 0.035
_OTHER_SHARE = 0.12


@dataclass(frozen=True, eq=False)
class _Cluster:
    """Colours that depend on the light, which the grass beside each person shows."""

    weights: Floats  # (2, 9): the mean, and its change with the light
    covariance: Floats

    def fit_of(self, colours: Floats, light: Floats) -> Floats:
        """Log-likelihoods."""
        away = colours - light @ self.weights
        distance = (away @ np.linalg.inv(self.covariance) * away).sum(axis=1)
        spread = np.linalg.slogdet(self.covariance)[1]
        return -0.5 * (spread + (_FREEDOM + away.shape[1]) * np.log1p(distance / _FREEDOM))


@dataclass(frozen=True, eq=False)
class Kits:
    clusters: tuple[_Cluster, ...]  # the two teams', then everybody else's
    usual_light: float
    shirts: Floats  # (2, 3) RGB
    grass: Floats

    def evidence(self, people: People) -> Floats:
        """(people, 3) log-probabilities of the first team's kit, the second's and any other."""
        colours, light = _features(people.seen.colours, self.usual_light)
        return log_softmax(_fits(self.clusters, colours, light)).astype(np.float32)


def learn_kits(samples: Floats) -> Kits:
    """From the colours of people who are probably outfield players."""
    rng = np.random.default_rng(0)
    samples = samples[rng.permutation(len(samples))[:_MOST_SAMPLES]]
    usual_light = float(np.median(_brightness(samples[:, GRASS])))
    colours, light = _features(samples, usual_light)
    shares = _two_groups(colours * _PART_WEIGHTS, rng)
    anybody = _Cluster(np.vstack([colours.mean(axis=0), np.zeros(9)]), np.eye(9) * 0.3**2)
    for _ in range(8):
        clusters = (*_teams(colours, light, shares), anybody)
        shares = np.exp(log_softmax(_fits(clusters, colours, light)))[:, :OTHER]
    shirts = (shares.T + 1e-6) @ samples[:, SHIRT] / (shares.T + 1e-6).sum(axis=1, keepdims=True)
    grass = np.median(samples[:, GRASS], axis=0)
    return Kits(clusters, usual_light, shirts, grass)


def _fits(clusters: tuple[_Cluster, ...], colours: Floats, light: Floats) -> Floats:
    priors = np.log([(1 - _OTHER_SHARE) / 2] * 2 + [_OTHER_SHARE])
    return np.column_stack([each.fit_of(colours, light) for each in clusters]) + priors


def _brightness(colours: Floats) -> Floats:
    return np.log(colours @ np.array([0.3, 0.5, 0.2], np.float32) + 20)


def _features(colours: Floats, usual_light: float) -> tuple[Floats, Floats]:
    """Brightness and two hues of each part, with most of the light's effect taken out."""
    logs = np.log(colours[:, :GRASS].astype(np.float32) + 20)
    light = _brightness(colours[:, GRASS]) - usual_light
    red, green, blue = np.moveaxis(logs, -1, 0)
    parts = [
        0.7 * (_brightness(colours[:, :GRASS]) - 0.6 * light[:, None]),
        red - green,
        blue - (red + green) / 2,
    ]
    return np.stack(parts, axis=-1).reshape(len(colours), 9), np.column_stack(
        [np.ones_like(light), light]
    )


def _two_groups(points: Floats, rng: np.random.Generator) -> Floats:
    """Trimmed k-means: the people furthest from both centres belong to neither."""
    best, least = np.zeros((len(points), 2)), np.inf
    for _ in range(_TRIES):
        centres = points[rng.integers(len(points), size=2)]
        for _ in range(8):
            distances = np.linalg.norm(points[:, None] - centres, axis=-1)
            nearest = distances.min(axis=1)
            is_kept = nearest <= np.quantile(nearest, 0.85)
            shares = np.eye(2)[distances.argmin(axis=1)] * is_kept[:, None]
            centres = (shares.T @ points + 1e-6 * centres) / (shares.sum(axis=0)[:, None] + 1e-6)
        # Teams are of one size, which a team split by light and a referee's colour are not.
        cost = nearest[is_kept].mean() * (1 + np.ptp(shares.mean(axis=0)) ** 2)
        if cost < least:
            best, least = shares, cost
    return best


def _teams(colours: Floats, light: Floats, shares: Floats) -> list[_Cluster]:
    """With few people, as in one picture, each covariance stays near a usual one."""
    usual = np.diag((0.075 / _PART_WEIGHTS**0.6) ** 2)
    clusters = []
    for share in shares.T:
        weighted = light.T * share
        weights = np.linalg.solve(
            weighted @ light + np.diag([1e-6, 0.3 + 0.002 * share.sum()]), weighted @ colours
        )
        away = colours - light @ weights
        covariance = ((away.T * share) @ away + 12 * usual) / (share.sum() + 12)
        clusters.append(_Cluster(weights, 0.85 * covariance + _LEAST_SPREAD**2 * np.eye(9)))
    return clusters


def outfield_colours(people: People) -> Floats:
    """What kits are learned from: the clearest views of those who look like players."""
    is_inside = (people.beyond_m < -0.5) & (people.seen.scores > 0.4)
    best = is_inside & people.is_clear & (people.seen.roles[:, PLAYER] > 0.4)
    return people.seen.colours[best if best.sum() >= 0.5 * is_inside.sum() else is_inside]
