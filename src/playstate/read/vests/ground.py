"""The pitch on the globe, from its corners, and the projection of fixes onto it."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playstate.core.arrays import Floats
from playstate.core.errors import Refusal
from playstate.core.files import ZIP_MARK, read_head
from playstate.core.game import Pitch
from playstate.read.options import ReadOptions
from playstate.read.tabular.table import read_table, source_name
from playstate.read.tabular.workbook import sheets_as_csv
from playstate.read.tracking.pitch import is_plausible
from playstate.read.vests.fixes import DEGREES

# Corners picked on a map or walked with a unit are a metre or two out.
_MOST_OFF_A_RECTANGLE_M = 4.0
_BARE = re.compile(r"[-+\d.,;()\s]+")
_HOW = "Give the pitch's four corner flags with --corners, as a table of latitude, longitude"


@dataclass(frozen=True)
class Ground:
    centre: tuple[float, float]  # latitude and longitude
    along: complex  # the x axis, as a unit of east + i north
    pitch: Pitch

    @property
    def bearing(self) -> int:
        """Of the x axis, in degrees clockwise from north."""
        return round(90 - float(np.angle(self.along, deg=True)))

    def project(
        self, source: str, rows: pl.DataFrame, surround_m: float, dropped: Counter[str]
    ) -> pl.DataFrame:
        """The rows that are within `surround_m` of the pitch, with `x` and `y`."""
        latitude, longitude = (rows[name].to_numpy() for name in DEGREES)
        with np.errstate(invalid="ignore"):
            place = _east_and_north(self.centre, latitude, longitude) / self.along
        near = np.abs(place.real) < self.pitch.length / 2 + surround_m
        near &= np.abs(place.imag) < self.pitch.width / 2 + surround_m
        fixed = np.isfinite(latitude + longitude) & ((latitude != 0) | (longitude != 0))
        if not near.any():
            raise _elsewhere(source, self.centre, latitude[fixed], longitude[fixed])
        dropped["no_fix"] += int(np.count_nonzero(~fixed))
        dropped["away_from_the_pitch"] += int(np.count_nonzero(fixed & ~near))
        return rows.drop(DEGREES).with_columns(x=place.real, y=place.imag).filter(near)


def read_ground(source: str, corners: Any, options: ReadOptions) -> Ground:
    """The rectangle that fits four corners in any order. Its x axis points east, not west."""
    if corners is None:
        raise Refusal(source, "positions are in latitude and longitude", _HOW)
    name, table = _as_table(corners, options)
    latitude, longitude = table.drop_nulls().unique().sort(DEGREES).select(DEGREES).to_numpy().T
    if len(latitude) != 4:
        raise Refusal(name, f"it has {len(latitude)} different corners, not 4", _HOW)
    if not (np.abs(latitude) < 90).all() or not (np.abs(longitude) <= 360).all():
        raise Refusal(name, "these are not degrees of latitude and longitude, in that order", _HOW)
    centre = float(latitude.mean()), float(np.unwrap(longitude, period=360).mean())
    points = _east_and_north(centre, latitude, longitude)
    a, b, c, d = points[np.argsort(np.angle(points))]
    short, long = sorted([(b - a + c - d) / 2, (d - a + c - b) / 2], key=abs)
    # Each side has its say in the direction, by its length.
    across = short * 1j * np.sign((short * 1j / long).real)
    along = (long + across) / abs(long + across)
    along *= 1 if (along.real, along.imag) > (0, 0) else -1
    pitch = Pitch(round(float(abs(long)), 1), round(float(abs(short)), 1))
    turned = points / along
    off_m = np.hypot(np.abs(turned.real) - pitch.length / 2, np.abs(turned.imag) - pitch.width / 2)
    if not off_m.max() <= _MOST_OFF_A_RECTANGLE_M or not is_plausible(pitch.length, pitch.width):
        sides = ", ".join(f"{abs(side):,.0f}" for side in (b - a, c - b, d - c, a - d))
        raise Refusal(
            name,
            f"the corners make no pitch: the sides are {sides} m, and the diagonals"
            f" {abs(c - a):,.0f} and {abs(d - b):,.0f} m",
            "Check each corner, give six decimals, and put latitude first",
        )
    return Ground(centre, complex(along), pitch)


def _east_and_north(centre: tuple[float, float], latitude: Floats, longitude: Floats) -> np.ndarray:
    """Metres, as east + i north. Centred on the pitch, the projection is true to a micrometre."""
    from pyproj import Proj

    east, north = Proj(proj="tmerc", lat_0=centre[0], lon_0=centre[1], ellps="WGS84")(
        longitude, latitude
    )
    return east + 1j * north


def _elsewhere(
    source: str, centre: tuple[float, float], latitude: Floats, longitude: Floats
) -> Refusal:
    if not len(latitude):
        return Refusal(source, "no unit has a position", "Export the raw data, with its GPS fixes")
    return Refusal(
        source,
        f"the players are near {np.median(latitude):.4f}, {np.median(longitude):.4f}, and never"
        f" on the pitch at {centre[0]:.4f}, {centre[1]:.4f}",
        "Give --corners this ground's corners, latitude first",
    )


def _as_table(corners: Any, options: ReadOptions) -> tuple[str, pl.DataFrame]:
    """Bare numbers, as copied from a map, need no header."""
    name, text = "--corners", corners
    if isinstance(corners, str | os.PathLike) and not _BARE.fullmatch(str(corners)):
        name, head = str(corners), read_head(Path(corners))
        if head.startswith(ZIP_MARK):
            head = b"".join(sheets_as_csv(Path(corners)))
        text = head.decode("utf-8-sig", "replace")
    if isinstance(text, str) and _BARE.fullmatch(text):
        corners = re.findall(r"[-+]?\d+(?:\.\d*)?", text)
    if isinstance(corners, str | os.PathLike) or hasattr(corners, "columns"):
        return source_name(corners), read_table(corners, DEGREES, encoding=options.encoding)
    try:
        pairs = np.array(corners, float).reshape(-1, 2)
    except (TypeError, ValueError):
        raise Refusal(name, "these are not pairs of latitude and longitude", _HOW) from None
    return name, pl.DataFrame(pairs, schema=DEGREES, orient="row")
