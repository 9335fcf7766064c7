"""Times `playstate track` as a whole process, on real clips and on one of them repeated.

python benchmarks/tracker_speed.py [--minutes 1 4]
"""

import argparse
import tempfile
from pathlib import Path

import av
from speed import PLAYSTATE, run

from playstate.video.file import open_video

CLIPS = Path(__file__).parents[2] / "shared" / "data" / "clips"


def repeated(clip, minutes, path):
    """The same packets over and over, so that each repeat begins with a cut."""
    with av.open(str(path), "w") as output:
        stream, ticks, time_base = None, 0, 0
        while ticks * time_base < 60 * minutes:
            with av.open(str(clip)) as source:
                own, shift = source.streams.video[0], ticks
                stream, time_base = stream or output.add_stream_from_template(own), own.time_base
                for packet in source.demux(own):
                    if packet.dts is not None:
                        ticks += packet.duration
                        packet.pts += shift
                        packet.dts += shift
                        packet.stream = stream
                        output.mux(packet)
    return path


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--minutes", nargs="*", type=float, default=[1, 4])
    options = parser.parse_args()
    print("| Video | Size | Length, s | Seconds | CPU seconds | Times real time | Peak MB |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        longer = [
            repeated(CLIPS / "tactical-1080p.mp4", each, Path(work) / f"repeated-{each:g}.mp4")
            for each in options.minutes
        ]
        for path in [*sorted(CLIPS.glob("*.mp4")), *longer]:
            video = open_video(path)
            cost = run([*PLAYSTATE, "track", path, "-o", Path(work) / "tracks.parquet"])
            cells = [
                path.stem,
                "{} × {}".format(*video.size),
                f"{video.duration_s:.0f}",
                f"{cost.wall_s:.1f}",
                f"{cost.cpu_s:.1f}",
                f"{video.duration_s / cost.wall_s:.1f}",
                f"{cost.peak_mb:.0f}",
            ]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
