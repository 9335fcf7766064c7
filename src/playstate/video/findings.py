"""What a search of videos comes to: the recordings to keep, notes for the user, or a refusal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from playstate.core.errors import Refusal
from playstate.core.match import Match
from playstate.core.recording import Recording
from playstate.core.words import clock
from playstate.video.alignment.find import Searched
from playstate.video.alignment.shown import Shown, covered_share
from playstate.video.evidence.filming import moves
from playstate.video.evidence.footage import Footage

_SAME_OFFSET_S = 0.06
_NOTABLE_UNSEEN_SHARE = 0.05


def refuse_another_match(
    match: Match, searched: list[Searched], stated: Sequence[Recording]
) -> None:
    for part, recording in zip(searched, stated, strict=False):
        if part.is_clear and not part.shown:
            cause = f"at its offset, it does not show period {recording.period} of {match.source}"
            raise Refusal(part.path, cause, "Check that it is this match, and give no offsets")
    if stated or any(each.shown for each in searched):
        return
    if clear := [each for each in searched if each.is_clear]:
        cause = f"it shows another match: its players are never where {match.source} has them"
        raise Refusal(clear[0].path, cause, "Give this match's video")
    cause = "too little of the pitch and the players can be made out to match it to the tracking"
    remedy = "Give a wide view from beside the pitch; or, for a fixed camera, --pitch-points"
    raise Refusal(searched[0].path, cause, remedy)


def refuse_a_pause(shown: Sequence[Shown]) -> None:
    for (path, number), times in _paused(shown).items():
        cause = f"it jumps in period {number}, at about {', '.join(map(clock, times))}"
        raise Refusal(path, cause, "Split the file there, and give each part")


def recordings_of(shown: Sequence[Shown], stated: Sequence[Recording]) -> list[Recording]:
    """A stated offset stands if it is right, or if the video cannot tell."""
    found = [each.alignment.recording for each in shown]
    by_period, paused = {each.period: each for each in found}, _paused(shown)

    def checked(given: Recording) -> Recording:
        own = by_period.get(given.period, given)
        is_right = own.rate == 1 and abs(own.offset_s - given.offset_s) < _SAME_OFFSET_S
        return given if is_right else own

    recordings = list(map(checked, stated)) or found
    return [each for each in recordings if (each.path, each.period) not in paused]


def _paused(shown: Sequence[Shown]) -> dict[tuple[Path, int], list[float]]:
    """By file and period, the video's times at which it jumps. No one offset holds for those."""
    starts = defaultdict(list)
    for each in shown:
        starts[each.video.path, each.motion.period].append(float(each.snapshots.time[0]))
    return {key: sorted(times)[1:] for key, times in starts.items() if len(times) > 1}


def notes_on(
    match: Match, searched: list[Searched], stated: Sequence[Recording], footage: Footage
) -> Iterator[str]:
    shown = [each for part in searched for each in part.shown]
    kept = [each for each in stated if footage.shows(each.period)]
    if kept:
        yield from moves(Footage(kept), footage)
    for part in () if stated else searched:
        if not part.shown:
            yield f"None of the tracking was found in {part.path.name}, so it was not used."
    paused = _paused(shown)
    for (path, number), times in paused.items():
        yield (
            f"{path.name} jumps in period {number}, at about {', '.join(map(clock, times))}. It "
            "was used for the actions, but for clips and the review it must be split there."
        )
    for period in match.periods:
        missing = 1 - covered_share(shown, period)
        is_paused = any(number == period.number for _, number in paused)
        unfilmed = missing if is_paused else 1 - footage.covers(period.number, period.time).mean()
        shares = {
            "was not filmed": unfilmed,
            "does not plainly show the tracked players": missing - unfilmed,
        }
        for cause, share in shares.items():
            if share > _NOTABLE_UNSEEN_SHARE:
                yield (
                    f"{share:.0%} of period {period.number} {cause}, so the video says nothing "
                    "of that time."
                )
