"""Which candidate is the ball in each frame: the best path through all of them, by Viterbi.

A state is a step from one sighting to a later one, so that a path pays for each change of
velocity. It pays little beside a player, who may have kicked it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from playstate.core.arrays import Floats, Ints, equal_runs, logit, nearest
from playstate.core.game import FASTEST_BALL_MS
from playstate.video.camera import geometry
from playstate.video.camera.markings import spots
from playstate.video.detection.boxes import centres, sides
from playstate.video.tracks.people import People
from playstate.video.tracks.sightings import Sightings

BESIDE = 0.8  # a ball this near to a box, as a share of its height, may be being touched
_LONGEST_STEP_S = 1.3
_LOOK_S = 0.12  # scores and costs are for frames this far apart
_IN_STEP_WORTH = 0.45
_EVEN_SCORE = 0.25  # a candidate of this score is as likely the ball as not
_BEGIN_COST = 5.0
_MISS_COST_PER_S = 2.0
_TOUCH_COST, _BOUNCE_COST = 1.2, 3.5
_PIXEL_ERROR, _LEAST_ERROR_M = 1.2, 0.04
_MOST_STEPS_KEPT = 6
_SAME_PLACE_M = 0.8
_LARGEST_BOX_M = 1.0
_RESTING_S, _FIXTURE_S = 2.0, 60.0


@dataclass(frozen=True, eq=False)
class Candidates:
    rows: Ints  # of Sightings.balls
    time: Floats
    origins: Floats  # (candidates, 3) the camera's place
    sights: Floats  # unit vectors from there
    ranges: Floats  # metres to the ground along each, or to the far side if it is never met
    pixel_m: Floats  # the size of one pixel at that range
    reach: Floats  # to the nearest person's box, as a share of their height
    beside: Floats  # (candidates, 2) where that person stands
    worth: Floats  # log-odds of being the ball


def ball_candidates(sightings: Sightings, people: People) -> Candidates:
    rows = np.flatnonzero(sightings.is_placed[sightings.balls.frame])
    balls = sightings.balls[rows]
    cameras, pixels = sightings.cameras[balls.frame], centres(balls.boxes)
    points = geometry.from_pixels(pixels, sightings.size)[:, None]
    sights, nudged = (
        geometry.sight_lines(cameras, points + [shift / sightings.size[0], 0])[:, 0]
        for shift in (0, 1)
    )
    sights, nudged = (
        each / np.linalg.norm(each, axis=1, keepdims=True) for each in (sights, nudged)
    )
    origins = cameras[:, geometry.PLACE]
    furthest = np.linalg.norm(abs(origins[:, :2]) + [25, 40], axis=1)
    ranges = origins[:, 2] / np.maximum(-sights[:, 2], origins[:, 2] / furthest)
    ground = geometry.on_ground(cameras, points)
    beyond = np.nan_to_num(geometry.beyond_lines(cameras, ground)[:, 0], nan=99)
    reach, beside = _nearest_person(
        *_at_nearest_snapshot(sightings, people, balls.frame, pixels), people
    )
    worth = (logit(balls.scores.clip(0.02, 0.9)) - logit(np.array(_EVEN_SCORE))).clip(max=2.5)
    worth -= 1.0 * (beyond > 1.5) + 0.7 * (reach == 0)
    if len(rows):
        to_spots = np.linalg.norm(ground - spots(np.median(cameras, axis=0)), axis=-1).min(axis=1)
        worth -= 1.5 * ((to_spots < _SAME_PLACE_M) & (reach > BESIDE))
        time, frame_s = sightings.time[balls.frame], sightings.frame_s
        is_resting, is_fixture = (
            _seconds_there(ground[:, 0], time, 2 * least_s, frame_s) > least_s
            for least_s in (_RESTING_S, _FIXTURE_S)
        )
        # Whatever lies still gives way to anything that moves, and may be no ball at all.
        is_fixture |= is_resting & ((beyond > 0.5) | (to_spots < _SAME_PLACE_M))
        worth = np.minimum(worth, np.select([is_fixture, is_resting], [-1.0, 0.3], np.inf))
    pixel_m = ranges * np.linalg.norm(nudged - sights, axis=1)
    worth[pixel_m * sides(balls.boxes).min(axis=1) > _LARGEST_BOX_M] = -3.0
    # Close frames repeat each other's scores, but a candidate that moves in step is seldom chance.
    overlap = max(1 - sightings.frame_s / _LOOK_S, 0)
    worth = worth * np.sqrt(1 - overlap) + _IN_STEP_WORTH * overlap
    return Candidates(
        rows, sightings.time[balls.frame], origins, sights, ranges, pixel_m, reach, beside, worth
    )


def best_path(candidates: Candidates) -> list[Ints]:
    """Unbroken runs of candidates, in order."""
    time, count = candidates.time, len(candidates.time)
    places = candidates.origins + candidates.ranges[:, None] * candidates.sights
    # For each candidate its best few arrivals: the score, the velocity, and the arrival before.
    scores = np.full((count, _MOST_STEPS_KEPT), -np.inf)
    velocities = np.full((count, _MOST_STEPS_KEPT, 3), np.nan)
    steps_s = np.ones((count, _MOST_STEPS_KEPT))
    sources = np.full((count, _MOST_STEPS_KEPT), -1)
    is_fresh = np.zeros((count, _MOST_STEPS_KEPT), bool)
    turn_costs = np.where(candidates.reach < BESIDE, _TOUCH_COST, _BOUNCE_COST)
    best, best_state = 0.0, -1
    for first, stop in equal_runs(time):
        before = slice(int(np.searchsorted(time, time[first] - _LONGEST_STEP_S)), first)
        gaps = time[first] - time[before]
        sight = candidates.sights[first:stop, None]
        velocity = (places[first:stop, None] - places[before]) / gaps[:, None]  # (now, before, 3)
        # Only movement across the line of sight can be seen.
        velocity -= sight * (velocity * sight).sum(axis=-1, keepdims=True)
        speed = np.linalg.norm(velocity, axis=-1)
        change = np.linalg.norm(velocity[:, :, None] - velocities[before], axis=-1)
        spread = 1.0 + 4.0 * (gaps[:, None] + steps_s[before]) + 0.08 * speed[..., None]
        # Between close frames, the error of a place counts for more than any change of pace.
        error_m = _PIXEL_ERROR * candidates.pixel_m[first:stop, None, None] + _LEAST_ERROR_M
        spread = np.maximum(spread, error_m * (1 / gaps[:, None] + 1 / steps_s[before]))
        turned = turn_costs[before, None] + (speed[..., None] / 15) ** 2 + 1.5 * gaps[:, None]
        costs = np.fmin(0.5 * (change / spread) ** 2, turned) + _MISS_COST_PER_S * gaps[:, None]
        totals = np.where(speed[..., None] < FASTEST_BALL_MS, scores[before] - costs, -np.inf)
        options = np.column_stack([totals.max(axis=2), np.full(stop - first, best - _BEGIN_COST)])
        for row, chosen in enumerate(np.argsort(-options, axis=1)[:, :_MOST_STEPS_KEPT]):
            here = first + row
            scores[here, : len(chosen)] = options[row, chosen] + candidates.worth[here]
            fresh = chosen == len(gaps)
            slots, froms = np.flatnonzero(~fresh), chosen[~fresh]
            is_fresh[here, : len(chosen)], sources[here, : len(chosen)] = fresh, best_state
            sources[here, slots] = (before.start + froms) * _MOST_STEPS_KEPT + totals[
                row, froms
            ].argmax(axis=1)
            velocities[here, slots], steps_s[here, slots] = velocity[row, froms], gaps[froms]
        if scores[first:stop].max() > best:
            best, best_state = (
                scores[first:stop].max(),
                first * _MOST_STEPS_KEPT + int(scores[first:stop].argmax()),
            )

    runs: list[list[int]] = [[]]
    while best_state >= 0:
        runs[-1].append(best_state // _MOST_STEPS_KEPT)
        if is_fresh.flat[best_state]:
            runs.append([])
        best_state = int(sources.flat[best_state])
    return [np.array(run[::-1]) for run in runs[::-1] if run]


def _at_nearest_snapshot(
    sightings: Sightings, people: People, frames: Ints, pixels: Floats
) -> tuple[Ints, Floats]:
    """The nearest frames in which people were found, and where those show the same places."""
    snapshots = np.unique(people.seen.frame)
    if not len(snapshots):
        return frames, pixels
    moved = snapshots[nearest(sightings.time[snapshots], sightings.time[frames])]
    moved = np.where(
        abs(sightings.time[moved] - sightings.time[frames]) < 2 * _LOOK_S, moved, frames
    )
    points = geometry.from_pixels(pixels, sightings.size)[:, None]
    ground = geometry.on_ground(sightings.cameras[frames], points)
    there = geometry.to_pixels(geometry.project(sightings.cameras[moved], ground), sightings.size)
    return moved, np.where(np.isnan(there[:, 0]), pixels, there[:, 0])


def _nearest_person(frames: Ints, pixels: Floats, people: People) -> tuple[Floats, Floats]:
    reach, beside = np.full(len(frames), np.inf), np.zeros((len(frames), 2))
    firsts, stops = (np.searchsorted(people.seen.frame, frames, side) for side in ("left", "right"))
    for offset in range(int((stops - firsts).max(initial=0))):
        at = np.flatnonzero(firsts + offset < stops)
        rows = firsts[at] + offset
        boxes = people.seen.boxes[rows]
        outside = (abs(pixels[at] - centres(boxes)) - sides(boxes) / 2).clip(0)
        distance = np.linalg.norm(outside, axis=1) / sides(boxes)[:, 1]
        is_nearer = (distance < reach[at]) & (people.seen.scores[rows] > 0.3)
        reach[at[is_nearer]], beside[at[is_nearer]] = (
            distance[is_nearer],
            people.places[rows[is_nearer]],
        )
    return reach, beside


def _seconds_there(ground: Floats, time: Floats, reach_s: float, frame_s: float) -> Floats:
    """For how long something is seen in each candidate's place, within `reach_s` of it."""
    points = np.column_stack([np.nan_to_num(ground, nan=1e3) / _SAME_PLACE_M, time / reach_s])
    step = max(int(reach_s / 20), 1)  # a long reach needs no exact count
    counted = points[np.rint(time / frame_s) % step == 0]
    counts = KDTree(counted).query_ball_point(points, 1, np.inf, return_length=True)
    return np.where(np.isnan(ground[:, 0]), 0, counts * step * frame_s)
