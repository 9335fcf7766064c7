"""Prints the table of sports watches in docs/method/accuracy.md.

    python benchmarks/watch_accuracy.py

Each team's real Bundesliga minutes are written as GPX files with simulated errors, and read back.
Status is cross-validated, with the folds of status_accuracy.py.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from folds import blocks, option_parser, parse_options, print_header, print_row
from pyproj import Proj
from scipy.signal import lfilter
from status_accuracy import FOLDS, Trainer

from playstate.core.arrays import Floats
from playstate.motion import RATE_HZ, Motion, find_motion
from playstate.read import read_match
from playstate.status import find_status

GROUND = Proj(proj="tmerc", lat_0=50.9, lon_0=6.9)
KICK_OFF = datetime(2026, 3, 14, 14, tzinfo=UTC)
_WANDER_MEMORY = 0.97  # from one second to the next


@dataclass(frozen=True)
class Watches:
    count: int = 11
    wander_m: float = 1.5
    lag_s: float = 0.7
    longest_gap_s: int = 1


ROWS = {
    "Eleven, exact": Watches(wander_m=0, lag_s=1e-3),
    "Eleven, with 1.5 m of wander and 0.7 s of lag": Watches(),
    "Six such": Watches(count=6),
    "Eleven such, with a fix every 1 to 7 s": Watches(longest_gap_s=7),
}


def gpx(track: Floats, watches: Watches, rng: np.random.Generator) -> str:
    """Of one player's places, a second apart."""
    kept = np.exp(-1 / watches.lag_s)
    places = track[0] + lfilter([1 - kept], [1, -kept], track - track[0], axis=0)
    steps = rng.normal(0, watches.wander_m * np.sqrt((1 - _WANDER_MEMORY**2) / 2), track.shape)
    places += lfilter([1], [1, -_WANDER_MEMORY], steps, axis=0)
    seconds = np.cumsum(rng.integers(1, watches.longest_gap_s + 1, len(track))) - 1
    seconds = seconds[seconds < len(track)]
    points = (
        f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}">'
        f"<time>{(KICK_OFF + timedelta(seconds=second)).isoformat()}</time></trkpt>"
        for second, lon, lat in zip(
            seconds.tolist(), *GROUND(*places[seconds].T, inverse=True), strict=True
        )
    )
    return f"<gpx><trk><trkseg>{''.join(points)}</trkseg></trk></gpx>"


def score(trainer: Trainer, true: Motion, team: int, watches: Watches) -> tuple[float, float]:
    """The share by which distance is out, and the share of frames with the right status."""
    rng, half = np.random.default_rng(team), np.array([true.pitch.length, true.pitch.width]) / 2
    columns = rng.permutation(np.flatnonzero(true.team == team))[: watches.count]
    corners = [GROUND(*half * (x, y), inverse=True)[::-1] for x in (-1, 1) for y in (-1, 1)]
    with TemporaryDirectory() as folder:
        for column in columns:
            track = true.position[::RATE_HZ, column].astype(float)
            (Path(folder) / f"{column}.gpx").write_text(gpx(track, watches, rng))
        match = read_match(folder, periods="14:00:00-14:20:00", corners=corners)
    (motion,) = find_motion(match)
    is_right = []
    for block in blocks(trainer.real.match, FOLDS):
        (status,) = find_status(match, [motion], trainer.ours(block))
        time = true.time[(block[0] <= true.time) & (true.time < block[1])]
        is_right.append(status.in_play(time) == trainer.real.is_in_play(1, time))
    distance = np.nanmean(motion.speed) / np.nanmean(true.speed[:, columns]) - 1
    return float(distance), float(np.concatenate(is_right).mean())


def main() -> None:
    parser = option_parser(__doc__.splitlines()[0], ROWS, "status_accuracy")
    trainer = Trainer(options := parse_options(parser))
    (true,) = find_motion(trainer.real.match)
    print_header(["Distance", "Frames with the right status"])
    for name in options.methods:
        distance, right = np.mean([score(trainer, true, team, ROWS[name]) for team in (0, 1)], 0)
        print_row([name, f"{distance:+.0%}", f"{right:.0%}"])


if __name__ == "__main__":
    main()
