"""Which video file shows which period, and from when."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Recording:
    path: Path
    period: int
    # The video's time at the period's time 0. Negative if the video begins later than the period.
    offset_s: float = 0.0

    def as_json(self) -> dict[str, str | float]:
        return {"path": str(self.path), "period": self.period, "offset_s": self.offset_s}
