"""CropSequences with their targets, decoded once into a file, and drawn from it for training."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from playstate.actions.evidence import KINDS
from playstate.core.arrays import Bools, Floats, Ints, length, runs
from playstate.core.progress import Progress
from playstate.train.movement.fit import Arrays
from playstate.train.movement.labels import UNKNOWN
from playstate.train.movement.windows import PLAYERS
from playstate.train.video.crop_network import cell_shares
from playstate.train.video.light import relit
from playstate.train.video.periods import FilmedPeriod
from playstate.video.evidence.candidates import nearby_most
from playstate.video.evidence.framing import BURST, CROP_SIZE, place_in_crop

_MOST_SEQUENCES = 100_000  # 4.6 GB on disk
_BYSTANDERS_KEPT = 0.12
_NEAR_BALL_M = 4.0
_TOUCH_DRAWS = 2.5  # more often than other sequences
_CHUNK_FRAMES = 100
_MOST_SHIFT = 3  # pixels
_RELIT = 0.75


class SequenceStore:
    def __init__(self, periods: Sequence[FilmedPeriod], file: Path, progress: Progress) -> None:
        cues = [_cue_targets(period) for period in periods]
        wanted = _chosen(periods, [each["cues"] for each in cues])
        self.size = sum(int(each.sum()) for each in wanted)
        shape = (self.size, BURST, *CROP_SIZE[::-1], 3)
        self._pixels = np.memmap(file, np.uint8, "w+", shape=shape)
        parts, done = [], 0
        for period, targets, mask in zip(periods, cues, wanted, strict=True):
            for sequences in period.sequences(mask):
                progress("Cutting out the players", done, self.size)
                count = len(sequences.frame)
                self._pixels[done : done + count], done = sequences.pixels, done + count
                offsets = period.ball_offsets(sequences.frame, sequences.column)
                parts.append(
                    {
                        name: values[sequences.frame, sequences.column]
                        for name, values in targets.items()
                    }
                    | {"ball": place_in_crop(offsets, sequences.to_ground).astype(np.float32)}
                    | {"kind_shift": np.tile(period.kind_shift, (count, 1))}
                )
        self._targets = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        self.has_ball = not np.isnan(self._targets["ball"]).all()
        draws = 1 + _TOUCH_DRAWS * self._targets["cues"][:, 2:].max(axis=1).astype(float)
        self._shares = draws / draws.sum()

    def draw(self, size: int, rng: np.random.Generator) -> dict[str, Tensor]:
        picks = rng.choice(self.size, size, p=self._shares)
        batch = {name: torch.from_numpy(values[picks]) for name, values in self._targets.items()}
        pixels, ball = torch.from_numpy(relit(self._pixels[picks], _RELIT, rng)), batch["ball"]
        for sequence in range(size):
            if rng.random() < 0.5:
                pixels[sequence] = pixels[sequence].flip(2)
                ball[sequence, :, 0] = CROP_SIZE[0] - ball[sequence, :, 0]
            shift = rng.integers(-_MOST_SHIFT, _MOST_SHIFT + 1, 2)
            pixels[sequence] = pixels[sequence].roll(tuple(shift.tolist()), (2, 1))
            ball[sequence] += torch.from_numpy(shift)
        return batch | {"pixels": pixels}


def sequence_loss(outputs: tuple[Tensor, Tensor], batch: dict[str, Tensor]) -> Tensor:
    heat, cues = outputs
    is_known = ~batch["ball"][..., 0].isnan()
    shares = cell_shares(batch["ball"].nan_to_num())
    ball = (-(shares * heat.log_softmax(dim=-1)).sum(dim=-1) * is_known).mean()
    touches = functional.binary_cross_entropy_with_logits(
        cues[:, : KINDS.start], batch["cues"], batch["counts"]
    )
    kinds = functional.cross_entropy(
        cues[:, KINDS] + batch["kind_shift"], batch["kind"], reduction="none"
    )
    return ball + 2 * touches + (kinds * batch["cues"][:, -1]).mean()


def _cue_targets(period: FilmedPeriod) -> Arrays:
    """For each frame and player: the evidence's first channels, which of them count, the kind."""
    shape = period.watched.shape
    cues, counts = (np.zeros((*shape, KINDS.start), np.float32) for _ in range(2))
    kind: Ints = np.zeros(shape, int)
    for first, stop in runs(period.watched.sum(axis=1) > 0).tolist():
        for start in range(first, stop, _CHUNK_FRAMES):
            frames = slice(start, min(start + _CHUNK_FRAMES, stop))
            columns, targets = period.targets(frames, period.watched[frames], PLAYERS)
            places = np.flatnonzero(columns >= 0)
            at = frames, columns[places]
            has_role = targets["roles"][:, None] == places[:, None]
            cues[at] = np.concatenate([has_role, targets["touches"][:, places]], axis=-1)
            counts[at] = np.hstack([targets["roles"] != UNKNOWN, targets["counts"]])[:, None]
            kind[at] = targets["kind"][:, places]
    return {"cues": cues, "counts": counts, "kind": kind}


def _chosen(periods: Sequence[FilmedPeriod], cues: list[Floats]) -> list[Bools]:
    """Most sequences show a player far from the ball, and teach little."""
    rng = np.random.default_rng(0)
    chances = []
    for period, own in zip(periods, cues, strict=True):
        at = np.nonzero(period.watched)
        matters = own[..., :2].all(axis=-1) | (nearby_most(own[..., 2:].max(axis=-1), 1) > 0.2)
        matters[at] |= (length(period.ball_offsets(*at)) < _NEAR_BALL_M).any(axis=-1)
        chances.append(period.watched * np.where(matters, 1, _BYSTANDERS_KEPT))
    room = min(1, _MOST_SEQUENCES / sum(chance.sum() for chance in chances))
    return [rng.random(chance.shape) < chance * room for chance in chances]
