"""Who each track is: a player of one team, a goalkeeper, or somebody to leave out."""

from dataclasses import dataclass

import numpy as np

from playstate.core.arrays import Bools, Floats, Ints, log_softmax
from playstate.video.detection.boxes import centres, sides
from playstate.video.detection.maps import GOALKEEPER, OFFICIAL, PLAYER
from playstate.video.tracks.kits import OTHER, Kits
from playstate.video.tracks.linking import rows_by_track
from playstate.video.tracks.people import People

NOBODY = -1
_SHORTEST_S = 0.45
_LEAST_MEAN_SCORE, _LEAST_STILL_SCORE, _LEAST_OUTSIDE_SCORE = 0.5, 0.45, 0.65
_SURELY_INSIDE_M, _THROWER_BEYOND_M = 1.0, 1.2
_KEEPER_DEPTH_M, _KEEPER_HALF_WIDTH_M = 26.0, 21.0
_MOST_OUTFIELD = 10
# Natural logarithms: for a place that is taken, and for a kit that looks like an outfield player's.
_FULL_COST, _KEEPER_IN_KIT, _OFFICIAL_IN_KIT = 6.0, -3.5, -5.0
_USUAL_ROLES = np.array([0.6, 0.15, 0.25])  # as the detector was taught them
_KEEPER, _OFFICIAL = 2, 3  # after the two teams


@dataclass(frozen=True, eq=False)
class _Track:
    rows: Ints
    frames: slice
    who: Floats  # log-probabilities of each team's outfield, a goalkeeper and an official
    end: int  # 0 in the left half, 1 in the right
    inside_share: float
    strength: float


def teams_of(
    people: People, tracks: Ints, kits: Kits, left_team: int, evidence: Floats, half_length: float
) -> tuple[Ints, Bools]:
    """For each track its team, 0, 1 or NOBODY; and whether it is a goalkeeper."""
    members = rows_by_track(tracks)
    is_still = len(np.unique(people.seen.frame)) == 1
    ahead = _ahead_of_players(people, evidence)
    found = {
        number: _described(people, rows, kits, ahead, half_length)
        for number, rows in enumerate(members)
        if _takes_part(people, rows, is_still)
    }
    teams, is_keeper = np.full(len(members), NOBODY), np.zeros(len(members), bool)
    frames = people.seen.frame.max(initial=0) + 1
    outfield, keepers = np.zeros((2, frames), int), np.zeros((2, frames), int)
    referees = np.zeros(frames, bool)
    # The surest tracks take their places first: one referee, and a goalkeeper and ten a side.
    for number, track in sorted(found.items(), key=lambda each: -each[1].strength):
        who = track.who.copy()
        who[:2] -= _FULL_COST * (outfield[:, track.frames] >= _MOST_OUTFIELD).mean(axis=1)
        who[_KEEPER] -= _FULL_COST * (keepers[track.end, track.frames] > 0).mean()
        who[_OFFICIAL] -= _FULL_COST / 2 * track.inside_share * referees[track.frames].mean()
        if (best := int(who.argmax())) == _KEEPER:
            keepers[track.end, track.frames] += 1
            is_keeper[number] = True
            teams[number] = left_team if track.end == 0 else 1 - left_team
        elif best == _OFFICIAL:
            referees[track.frames] |= track.inside_share > 0.7
        elif (outfield[best, track.frames] > _MOST_OUTFIELD).mean() < 0.5:
            outfield[best, track.frames] += 1
            teams[number] = best
    return teams, is_keeper


def team_on_the_left(people: People, kits: Kits) -> int:
    return int(lean(people, kits.evidence(people)).sum() < 0)


def lean(people: People, kits: Floats) -> Floats:
    """For each frame, how far the second team stands to the right of the first, in metres.

    Wherever play is, a team stands nearer its own goal than its opponents do.
    """
    is_player = (kits.argmax(axis=1) != OTHER) & (people.beyond_m < 0)
    cells = (2 * people.seen.frame + kits.argmax(axis=1))[is_player]
    length = 2 * (people.seen.frame.max(initial=0) + 1)
    counts = np.bincount(cells, minlength=length).reshape(-1, 2)
    means = np.bincount(cells, people.places[is_player, 0], length).reshape(-1, 2) / counts.clip(1)
    return np.where(counts.min(axis=1) >= 2, means[:, 1] - means[:, 0], 0)


def _takes_part(people: People, rows: Ints, is_still: bool) -> bool:
    """Not a stray box, and not somebody who stays off the pitch."""
    is_lasting = is_still or np.ptp(people.time[rows]) >= _SHORTEST_S
    least_score = _LEAST_STILL_SCORE if is_still else _LEAST_MEAN_SCORE
    if people.beyond_m[rows].min() > 0:  # among posts, flags and stewards
        least_score = _LEAST_OUTSIDE_SCORE
    is_sure = people.seen.scores[rows].mean() >= least_score
    return bool(
        is_lasting
        and is_sure
        and not _is_caption(people, rows)
        and np.quantile(people.beyond_m[rows], 0.1) < _THROWER_BEYOND_M
    )


def _is_caption(people: People, rows: Ints) -> bool:
    """It keeps its place in the picture while the pitch moves behind it."""
    boxes = people.seen.boxes[rows]
    wobble = np.ptp(centres(boxes), axis=0).max() / np.median(sides(boxes)[:, 1])
    return bool(wobble < 0.15 and np.ptp(people.places[rows], axis=0).max() > 2.5)


def _described(people: People, rows: Ints, kits: Kits, ahead: Floats, half_length: float) -> _Track:
    """Adds up the evidence of the kit, of the detector's roles, and of where the track goes."""
    kit = _kit_evidence(people, rows, kits)
    weights = np.where(people.is_clear[rows], 1, 0.25)
    roles = np.average(people.seen.roles[rows], axis=0, weights=weights)
    roles = 0.6 * np.log(roles / _USUAL_ROLES + 0.03)
    keeps_goal, stays_in_goal = _goalkeeping(people.places[rows], ahead[rows], half_length)
    on_the_line = np.mean(people.beyond_m[rows] > -_SURELY_INSIDE_M)

    outfield = kit[:2] + roles[PLAYER] - 1.5 * on_the_line**2 - 4 * stays_in_goal**2
    keeper = np.logaddexp(kit[OTHER], _KEEPER_IN_KIT) + roles[GOALKEEPER]
    keeper += np.log(3 * keeps_goal**2 + 1e-4)
    official = np.logaddexp(kit[OTHER], _OFFICIAL_IN_KIT) + roles[OFFICIAL] - 3 * stays_in_goal
    who = log_softmax(np.array([*outfield, keeper, official]))

    frames = slice(people.seen.frame[rows[0]], people.seen.frame[rows[-1]] + 1)
    end = int(np.median(people.places[rows, 0]) > 0)
    strength = np.exp(who.max()) * people.seen.scores[rows].mean() * np.log(2 + len(rows))
    return _Track(rows, frames, who, end, float(1 - on_the_line), float(strength))


def _kit_evidence(people: People, rows: Ints, kits: Kits) -> Floats:
    clear = rows[people.is_clear[rows]]
    if len(clear) >= min(len(rows), 3):
        return kits.track_evidence(people.seen.colours[clear]).clip(-12)
    # Two kits mixed in one box look like neither.
    return log_softmax(0.5 * kits.track_evidence(people.seen.colours[rows]) - [0, 0, 2.5])


def _goalkeeping(places: Floats, ahead: Floats, half_length: float) -> tuple[float, float]:
    """Shares of the time: where a goalkeeper may be, and where nobody else would stay."""
    from_goal, wide = half_length - abs(places[:, 0]), abs(places[:, 1])
    is_near_goal = (from_goal < _KEEPER_DEPTH_M) & (wide < _KEEPER_HALF_WIDTH_M)
    is_sweeping = (ahead > 10) & (wide < _KEEPER_HALF_WIDTH_M) & (from_goal < 40)
    fit = np.select([is_near_goal & (ahead > -1.5), is_sweeping, is_near_goal], [1, 0.3, 0.15])
    return float(fit.mean()), float(np.mean((from_goal < 14) & (wide < 11) & (ahead > 4)))


def _ahead_of_players(people: People, kits: Floats) -> Floats:
    """Metres by which each person is nearer to their end than anybody else in a team's kit."""
    is_player = (kits.argmax(axis=1) != OTHER) & (people.beyond_m < 0) & (people.seen.scores > 0.4)
    frame, ahead = people.seen.frame, np.zeros(len(people))
    for end in (-1, 1):
        depth = end * people.places[:, 0]
        deepest, second = np.full((2, frame.max(initial=0) + 1), -np.inf)
        np.maximum.at(deepest, frame[is_player], depth[is_player])
        is_deepest = is_player & (depth == deepest[frame])
        np.maximum.at(second, frame[is_player & ~is_deepest], depth[is_player & ~is_deepest])
        ahead = np.where(
            depth > 0, depth - np.where(is_deepest, second[frame], deepest[frame]), ahead
        )
    return ahead
