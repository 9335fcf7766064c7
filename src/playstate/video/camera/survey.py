"""What holds for a whole video: where its cameras stand, their lens, and the size of the pitch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playstate.core.arrays import Picture
from playstate.core.game import Pitch
from playstate.video.camera import geometry
from playstate.video.camera.fit import Belief, fit_camera, usual_camera
from playstate.video.camera.geometry import PARAMETERS
from playstate.video.camera.locate import Located, judged, locate, shows_pitch
from playstate.video.camera.maps import PitchMaps
from playstate.video.camera.markings import MARKINGS

# What a camera on a tripod keeps from one view to the next, and how exactly. It does not turn about
# its lens, its barrel changes with the zoom, and a pitch is not flat.
_STANDS = {geometry.X: 0.15, geometry.Y: 0.3, geometry.HEIGHT: 0.12, geometry.BARREL: 0.02}
_PITCH = {geometry.LENGTH: 0.15, geometry.WIDTH: 0.15, geometry.ARC: 0.03}
_GOOD_AGREEMENT, _PLAINLY_BETTER = 0.88, 0.05
_STANDARD_WITHIN_M = 1.8
# Alone it measures the width badly, as a pixel there is half a metre.
_FAR_TOUCHLINE_DOUBT_M = 3.0
_NEAR_TOUCHLINE = [each.name for each in MARKINGS].index("near touchline")
_LEAST_KEPT = 0.93  # of a view's agreement, when it is fitted again from the common stand
_LEAST_STAND_SHARE, _LEAST_STANDING_SHARE = 0.2, 0.6


@dataclass(frozen=True)
class Survey:
    stands: tuple[Belief, ...]  # a prior for each camera, the most used first
    travels: bool  # as a drone or a camera on a cable does


@dataclass(frozen=True, eq=False)
class View:
    maps: PitchMaps
    located: Located
    is_wide: bool


def view_of(maps: PitchMaps, white: Picture) -> View | None:
    """An unusual pitch or a wide lens is believed only where the usual one plainly does worse."""
    if not shows_pitch(maps):
        return None
    prior = usual_camera()
    located = locate(maps, white, usual_camera(Pitch()))
    is_wide = False
    for wide in (False, True):
        if located.agreement < _GOOD_AGREEMENT:
            other = locate(maps, white, usual_camera(wide=wide))
            if other.agreement > located.agreement + _PLAINLY_BETTER:
                located, prior, is_wide = other, usual_camera(wide=wide), wide
    if not located.fits:
        return None
    freed = fit_camera(located.belief.camera, prior, located.evidence)
    return View(maps, replace(located, belief=freed), is_wide)


def survey_of(views: Sequence[View]) -> Survey:
    """The views come from all through a video."""
    prior = usual_camera(wide=np.mean([view.is_wide for view in views]).item() > 0.5)
    stands, left = [], list(views)
    while len(left) >= max(_LEAST_STAND_SHARE * len(views), 1):
        stand, others = _commonest_stand(left, prior)
        if len(left) - len(others) < max(_LEAST_STAND_SHARE * len(views), min(len(views), 2)):
            break
        stands.append(stand)
        left = others
    if len(views) - len(left) >= _LEAST_STANDING_SHARE * len(views):
        return Survey(tuple(stands), travels=False)
    return Survey((_pooled(views, prior, _PITCH | {geometry.BARREL: 0.02}),), travels=True)


def _commonest_stand(views: list[View], prior: Belief) -> tuple[Belief, list[View]]:
    """Also gives the views that cannot have been taken from there."""
    places = np.array([view.located.belief.camera[geometry.PLACE] for view in views])
    apart = np.linalg.norm((places[:, None] - places) / [3, 8, 3], axis=-1)
    middle = np.exp(-0.5 * apart**2).sum(axis=1).argmax()
    members = [view for view, distance in zip(views, apart[middle], strict=True) if distance < 2]
    stand = _pooled(members, prior, _STANDS | _PITCH)
    fitting = [view for view in views if _fits_from(stand, view)]
    others = [view for view in views if view not in fitting]
    return _pooled(fitting or members, prior, _STANDS | _PITCH), others


def _fits_from(stand: Belief, view: View) -> bool:
    own = view.located
    belief = fit_camera(own.belief.joined(stand).camera, stand, own.evidence)
    agreement = judged(belief, [], view.maps).agreement
    return stand.allows(belief.camera) and agreement >= _LEAST_KEPT * own.agreement


def _pooled(views: Sequence[View], prior: Belief, shared: dict[int, float]) -> Belief:
    """A prior in which the `shared` parameters are what all the views together say."""
    rows, leeway = list(shared), np.diag(np.square(list(shared.values())))
    block = np.ix_(rows, rows)
    means, informations = [], []
    for view in views:
        means.append(view.located.belief.camera[rows])
        informations.append(np.linalg.inv(view.located.belief.covariance[block] + leeway))
    mean = np.median(means, axis=0)
    for _ in range(5):
        away = np.array(means) - mean
        weights = 1 / (1 + np.einsum("vi,vij,vj->v", away, informations, away) / (4 * len(rows)))
        # The mean and not the sum: views of one ground share their errors.
        information = np.average(informations, axis=0, weights=weights)
        pulls = np.einsum("vij,vj->vi", informations, means)
        mean = np.linalg.solve(information, np.average(pulls, axis=0, weights=weights))
    camera, covariance = prior.camera.copy(), prior.covariance * np.eye(PARAMETERS)
    camera[rows], covariance[block] = mean, np.linalg.inv(information)
    return _standard_if_near(Belief(camera, np.linalg.inv(covariance)), prior, views)


def _standard_if_near(stand: Belief, prior: Belief, views: Sequence[View]) -> Belief:
    """Most pitches are exactly 105 × 68, and lines measure a pitch only to about a metre."""
    usual = prior.camera[geometry.PITCH]
    allowed = _STANDARD_WITHIN_M + 1.5 * np.sqrt(np.diag(stand.covariance))[geometry.PITCH]
    longer, wider = stand.camera[geometry.PITCH] - usual
    if not any((view.maps.markings == _NEAR_TOUCHLINE).sum() >= 15 for view in views):
        allowed[1] += _FAR_TOUCHLINE_DOUBT_M
    # A pitch of the usual length that seems too wide has had its boards taken for the touchline.
    if abs(longer) > allowed[0] or wider < -allowed[1]:
        return stand
    spreads = np.full(PARAMETERS, np.inf)
    spreads[geometry.PITCH] = 0.03
    return stand.joined(Belief.of(prior.camera, spreads))
