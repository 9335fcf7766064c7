"""FOOTPASS's tracking: an HDF5 file for each split, with a table for each half of each game.

One game is named as if the file were a folder: `val_tactical_data.h5/game_18`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.core import tables
from playstate.core.arrays import Floats, Ints
from playstate.core.errors import Refusal, require_extra
from playstate.core.game import ACTIONS
from playstate.core.labelled import LabelledMatch
from playstate.core.limits import MOST_ROWS
from playstate.core.match import Filming, Match, Player
from playstate.core.recording import Recording
from playstate.read.labels.footpass import HALF, RATE_HZ
from playstate.read.names import natural
from playstate.read.options import ReadOptions
from playstate.read.providers.errors import reading_as
from playstate.read.tracking.assemble import assemble
from playstate.read.tracking.samples import RawTracking, Samples
from playstate.read.tracking.units import Units

# The file tells teams only by their side, so they are named for where they begin the match.
TEAMS = ("starts_left", "starts_right")
BOX_FRAME = (1920, 1080)

_FRAME, _SIDE, _SHIRT, _ROLE, _X, _Y, _CLASS = 0, 2, 3, 4, 5, 6, 13
_BOX = slice(9, 13)
_GOALKEEPER = 1
_MOST_SHIRTS = 1000
_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_UNITS = Units("0-1", from_corner=True, whole_pitch=1, y_down=True)
_LAYOUT = "Give one of FOOTPASS's <split>_tactical_data.h5 files"


@dataclass(frozen=True)
class Game:
    file: Path
    name: str

    @property
    def path(self) -> Path:
        return self.file / self.name

    @property
    def video(self) -> Path | None:
        """In `videos`, which lies beside the file or beside the file's folder."""
        folders = self.file.absolute().parents[:2]
        videos = (folder / "videos" / f"{self.name}.mp4" for folder in folders)
        return next((video for video in videos if video.is_file()), None)


def find_games(path: Path) -> list[Game]:
    """All of a file's games, or the one that the path names. Any other path has none."""
    file = path.parent if path.parent.is_file() else path
    if not _is_hdf5(file):
        return []
    with _opened(file) as content:
        halves = [half for key in content if (half := HALF.fullmatch(key))]
    names = sorted({half[1] for half in halves}, key=natural)
    if not names:
        raise Refusal(file, "it has no table with a name such as game_18_H1", _LAYOUT)
    if file != path and path.name not in names:
        raise Refusal(file, f"it has no {path.name}", f"Name one of: {', '.join(names)}")
    return [Game(file, name) for name in names if file == path or name == path.name]


def find_game(path: Path) -> Game | None:
    games = find_games(path)
    if len(games) > 1:
        remedy = f"Name one after the file, as in {games[0].path}"
        raise Refusal(path, f"it holds {len(games)} matches", remedy)
    return games[0] if games else None


def each_match(paths: Iterable[Path]) -> list[Path]:
    """The paths, with a FOOTPASS file replaced by its games."""
    return [each for path in paths for each in [game.path for game in find_games(path)] or [path]]


def team_on(side: Any, period: Any) -> Any:
    """The index in TEAMS of the team on a side; and also the side of the team with an index."""
    return (side + period - 1) % 2


def game_match(game: Game, options: ReadOptions) -> Match:
    return _read_game(game, options)[0]


def labelled_game(game: Game, options: ReadOptions) -> LabelledMatch:
    match, actions = _read_game(game, options)
    if actions is None:
        cause = "it has no class column, so no actions to learn from or to score against"
        raise Refusal(game.file, cause, "Give the train or val split")
    assert match.filming is not None
    video, offsets_s = game.video, match.filming.offsets_s
    recordings = tuple(Recording(video, *offset) for offset in offsets_s.items() if video)
    return LabelledMatch(game.name, match, actions=actions, recordings=recordings)


def _read_game(game: Game, options: ReadOptions) -> tuple[Match, pl.DataFrame | None]:
    """The actions are None if the file has no classes. Its velocities are left out."""
    halves = _halves(game)
    rows = np.concatenate(list(halves.values()))
    lengths = [len(half) for half in halves.values()]
    first_frames = {number: int(half[:, _FRAME].min()) for number, half in halves.items()}
    period = np.repeat(list(halves), lengths)
    time = (rows[:, _FRAME] - np.repeat(list(first_frames.values()), lengths)) / RATE_HZ
    team = team_on(rows[:, _SIDE].astype(int), period)
    keys, track = np.unique(team * _MOST_SHIRTS + rows[:, _SHIRT].astype(int), return_inverse=True)
    in_goal = np.bincount(track, rows[:, _ROLE] == _GOALKEEPER) > np.bincount(track) / 2
    players = tuple(
        Player(TEAMS[team], str(shirt), role="goalkeeper" if is_keeper else None)
        for team, shirt, is_keeper in zip(*np.divmod(keys, _MOST_SHIRTS), in_goal, strict=True)
    )
    box = np.where(np.isfinite(rows[:, _BOX]).all(axis=1), np.arange(len(rows)), -1)
    samples = Samples(period, time, track, rows[:, _X].copy(), rows[:, _Y].copy(), box=box)
    raw = RawTracking(str(game.path), players, samples, units=_UNITS, boxes=rows[:, _BOX])
    match = assemble(raw, options)
    offsets_s = {each.number: first_frames[each.number] / RATE_HZ for each in match.periods}
    match = replace(match, source=game.name, filming=Filming(offsets_s, BOX_FRAME))
    has_classes = rows.shape[1] > _CLASS
    return match, _actions(rows[:, _CLASS], samples, players) if has_classes else None


def _actions(classes: Floats, samples: Samples, players: tuple[Player, ...]) -> pl.DataFrame:
    rows: Ints = np.flatnonzero(classes > 0)
    actions = [
        {
            "period": int(samples.period[row]),
            "time": float(samples.time[row]),
            "team": players[samples.track[row]].team,
            "player": players[samples.track[row]].id,
            "action": ACTIONS[int(classes[row]) - 1],
        }
        for row in rows
    ]
    return pl.DataFrame(actions, schema=tables.ACTIONS).sort("period", "time", maintain_order=True)


def _halves(game: Game) -> dict[int, Floats]:
    halves = {}
    with _opened(game.file) as content:
        for key in sorted(content):
            if (half := HALF.fullmatch(key)) and half[1] == game.name:
                shape: Any = getattr(content[key], "shape", None) or ()
                if len(shape) != 2 or shape[1] not in (_CLASS, _CLASS + 1):
                    raise Refusal(game.file, f"{key} is not a table of 13 or 14 columns", _LAYOUT)
                if shape[0] > MOST_ROWS:
                    raise Refusal(game.file, f"{key} has over {MOST_ROWS:,} rows", _LAYOUT)
                if shape[0]:
                    halves[int(half[2])] = _checked(game, key, content[key].astype("f4")[:])
    if len({half.shape[1] for half in halves.values()}) != 1:
        cause = f"{game.name} is empty, or only one of its halves has classes"
        raise Refusal(game.file, cause, _LAYOUT)
    return halves


def _checked(game: Game, key: str, half: Floats) -> Floats:
    half[:, _CLASS:] = np.nan_to_num(half[:, _CLASS:])
    largest = {
        "frame": (_FRAME, 2**24),
        "left-to-right": (_SIDE, 1),
        "shirt": (_SHIRT, _MOST_SHIRTS - 1),
        "class": (_CLASS, len(ACTIONS)),
    }
    for name, (column, most) in largest.items():
        values = half[:, column : column + 1]
        if (wrong := values != np.rint(values).clip(0, most)).any():
            cause = f"{key} has the {name} {values[wrong][0]:g}, not a whole number of 0 to {most}"
            raise Refusal(game.file, cause, _LAYOUT)
    return half


def _is_hdf5(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_SIGNATURE)) == _SIGNATURE
    except OSError:
        return False  # the reader of tables says why


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    require_extra("video", "h5py", source=path, work="reading HDF5")
    import h5py

    with reading_as(path, "FOOTPASS tracking"), h5py.File(path, "r") as content:
        yield content
