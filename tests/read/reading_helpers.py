"""Small invented matches, and comparing what was read."""

from pathlib import Path

import kloppy
import numpy as np
import polars as pl
import pytest

from playstate.core.errors import Refusal

KLOPPY_FILES = Path(kloppy.__file__).parent / "tests" / "files"


def tracking(seconds=4, rate=5, periods=(1,), per_team=3, ball=True):
    """Players who circle their own spots, all over a 105 × 68 pitch."""
    time = (np.arange(round(seconds * rate)) / rate).round(6)
    spots = np.random.default_rng(0).permutation(np.linspace(-1, 1, 2 * per_team + 1))
    objects = [(team, str(n + 1)) for team in ("home", "away") for n in range(per_team)]
    objects += [("ball", "ball")] * ball
    return pl.concat(
        pl.DataFrame(
            {
                "period": period,
                "time": time,
                "team": team,
                "player": player,
                "x": (48 * (at / per_team - 1) + 3 * np.cos(time + at)).round(2),
                "y": (31 * spots[at] + 3 * np.sin(time + at)).round(2),
                "z": np.full(len(time), 0.5 if team == "ball" else np.nan),
            }
        ).fill_nan(None)
        for period in periods
        for at, (team, player) in enumerate(objects)
    ).sort("period", "time", maintain_order=True)


def with_rows(table, *rows):
    """Adds rows of `period, time, team, player, x, y`."""
    extra = pl.DataFrame(list(rows), schema=table.drop("z", strict=False).schema, orient="row")
    return pl.concat([table, extra], how="diagonal")


def where(condition, **values):
    return [pl.when(condition).then(pl.lit(v)).otherwise(k).alias(k) for k, v in values.items()]


def assert_same(found, expected, atol=0.0, quality=True):
    assert (found.teams, found.players) == (expected.teams, expected.players)
    assert found.pitch == expected.pitch
    assert not quality or found.quality == expected.quality
    for ours, theirs in zip(found.periods, expected.periods, strict=True):
        assert ours.number == theirs.number
        np.testing.assert_array_equal(ours.time, theirs.time)
        for name in ("positions", "ball", "boxes"):
            left, right = getattr(ours, name), getattr(theirs, name)
            assert (left is None) == (right is None), name
            if left is not None:
                np.testing.assert_allclose(left, right, rtol=0, atol=atol, err_msg=name)


def refused(pattern):
    return pytest.raises(Refusal, match=pattern)


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
