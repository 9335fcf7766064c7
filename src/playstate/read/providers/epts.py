"""FIFA's EPTS format, as Metrica writes it. Its XML defines the layout, and kloppy follows that."""

import io
from pathlib import Path

from kloppy import metrica

from playstate.read.dataset import read_dataset
from playstate.read.files import read_bytes, read_utf8
from playstate.read.providers import kinds
from playstate.read.providers.companions import Companions
from playstate.read.samples import Recording


def read(path: Path, companions: Companions) -> Recording:
    meta = io.BytesIO(read_bytes(companions.one(kinds.EPTS_META)))
    frames = io.BytesIO(read_utf8(path).strip())
    return read_dataset(metrica.load_tracking_epts(meta, frames, coordinates="metrica"), str(path))
