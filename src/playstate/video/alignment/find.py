"""Looks through videos for the periods of a tracked match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.game import Pitch
from playstate.core.progress import Progress
from playstate.core.recording import Recording
from playstate.core.words import clock
from playstate.models.file import Model
from playstate.motion import Motion
from playstate.read.options import ReadOptions
from playstate.video.alignment.clock import ENOUGH_S, exact_alignment, fits
from playstate.video.alignment.search import Alignment, guess_alignment
from playstate.video.alignment.shown import Shown
from playstate.video.alignment.snapshots import Snapshots, snapshots_in
from playstate.video.file import Video
from playstate.video.tracks.plan import stretches_of
from playstate.video.tracks.sightings import Sightings
from playstate.video.tracks.watch import BESIDE_TRACKING, Rates, Span, Stretch, watch

_MARGIN_S = 10.0
_MOST_PARTS = 12
# A long video is first glanced at. That skips its breaks, and soon shows if it is another match.
_LONG_VIDEO_S = 600.0
_GLANCE_S, _GLANCES_IN_A_PERIOD, _GLANCES_APART_S = 4.0, 24, (10.0, 90.0)
_GLANCING = Rates(BESIDE_TRACKING.whole_hz, BESIDE_TRACKING.whole_hz)


@dataclass(frozen=True, eq=False)
class Searched:
    """One video, or the part of it that an offset points to."""

    path: Path
    shown: list[Shown]
    is_clear: bool  # whether enough people were placed to tell that it shows something else


@dataclass(frozen=True, eq=False)
class Searcher:
    motions: Sequence[Motion]
    tracker: Model
    pitch_points: Any
    options: ReadOptions
    checkpoints: Path | None
    progress: Progress

    def search(self, video: Video, number: int, given: Recording | None = None) -> Searched:
        """`number` picks the pitch points. With an offset, only that period is looked for."""
        motions = [each for each in self.motions if not given or each.period == given.period]
        span = _span([given], motions[0], video) if given else (0.0, video.duration_s)
        if span[0] >= span[1]:
            cause = f"at its offset, period {number} is outside its {clock(video.duration_s)}"
            raise Refusal(video.path, cause, "Check --video-offset, or leave it out")
        self.progress("Looking for the pitch")
        wanted = {number: (video, span)}
        (whole,) = stretches_of(wanted, self.tracker, self._pitch, self.pitch_points, self.options)
        parts, is_clear = [(whole, motions)], False
        if glances := [] if given else _glances(whole, motions):
            glanced = Sightings.joined(self._watch(glances, _GLANCING, "Looking for the play"))
            snapshots = snapshots_in(glanced, self._pitch)
            is_clear = _is_clear(snapshots, span)
            parts = [
                (
                    replace(whole, span=_span([each.recording for each in found], motion, video)),
                    [motion],
                )
                for motion in motions
                if (found := _aligned(video, snapshots, motion))
            ]
        shown = []
        seen = self._watch([part for part, _ in parts], BESIDE_TRACKING, "Watching the video")
        for sightings, (_, sought) in zip(seen, parts, strict=True):
            snapshots = snapshots_in(sightings, self._pitch)
            is_clear |= _is_clear(snapshots, span)
            shown += [
                Shown.of(alignment, video, sightings, snapshots, motion)
                for motion in sought
                for alignment in _aligned(video, snapshots, motion)
                if snapshots is not None
            ]
        return Searched(video.path, shown, is_clear)

    @property
    def _pitch(self) -> Pitch:
        return self.motions[0].pitch

    def _watch(self, stretches: list[Stretch], rates: Rates, step: str) -> list[Sightings]:
        total_s = sum(np.ptp(each.span) for each in stretches)
        return watch(
            stretches,
            self.tracker,
            self.checkpoints,
            lambda done: self.progress(step, done, total_s),
            rates,
        )


def _span(recordings: list[Recording], motion: Motion, video: Video) -> Span:
    ends = np.array([each.video_time(motion.time[[0, -1]]) for each in recordings])
    span = np.array([ends.min() - _MARGIN_S, ends.max() + _MARGIN_S])
    start, end = span.round().clip(0, video.duration_s).tolist()
    return start, end


def _glances(whole: Stretch, motions: Sequence[Motion]) -> list[Stretch]:
    shortest_s = min(whole.span[1], *(float(np.ptp(motion.time)) for motion in motions))
    apart_s = min(shortest_s / _GLANCES_IN_A_PERIOD, _GLANCES_APART_S[1])
    if whole.span[1] < _LONG_VIDEO_S or apart_s < _GLANCES_APART_S[0]:
        return []
    starts = np.arange(_GLANCE_S, whole.span[1] - _GLANCE_S, apart_s).round().tolist()
    return [replace(whole, span=(start, start + _GLANCE_S)) for start in starts]


def _aligned(video: Video, snapshots: Snapshots | None, motion: Motion) -> list[Alignment]:
    """One for each part of the period, if the recording was paused within it."""
    found: list[Alignment] = []
    covered: list[Floats] = []
    while snapshots is not None and len(snapshots) and len(found) < _MOST_PARTS:
        guess = guess_alignment(video.path, snapshots, motion)
        if not (alignment := exact_alignment(guess, snapshots, motion)):
            break
        start, end = snapshots.time[fits(alignment, snapshots, motion)][[0, -1]]
        own = alignment.recording.period_time(np.array([start, end]))
        is_replay = any(min(own[1], b) - max(own[0], a) > np.ptp(own) / 2 for a, b in covered)
        if is_replay or (found and end - start < ENOUGH_S / 2):
            break
        found.append(alignment)
        covered.append(own)
        snapshots = snapshots[(snapshots.time < start) | (snapshots.time > end)]
    return found


def _is_clear(snapshots: Snapshots | None, span: Span) -> bool:
    enough_s = min(4 * ENOUGH_S, np.ptp(span) / 2)
    return snapshots is not None and len(snapshots) > enough_s * BESIDE_TRACKING.whole_hz
