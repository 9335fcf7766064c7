"""Tracking tables as GPS vests would have recorded them."""

import numpy as np
import polars as pl
from pyproj import Geod

COLOGNE = (50.9335, 6.8751)
KICK_OFFS = {1: 15 * 3600 + 12, 2: 16 * 3600 + 3 * 60}


def on_the_globe(x, y, centre=COLOGNE, bearing=70):
    """By geodesics from the centre spot, so that it shares no projection with the reader."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    azimuth = bearing - np.degrees(np.arctan2(y, x))
    here = [np.full(len(x), float(degrees)) for degrees in reversed(centre)]
    longitude, latitude, _ = Geod(ellps="WGS84").fwd(*here, azimuth, np.hypot(x, y))
    return latitude, longitude


def corners(length=105, width=68, **place):
    x, y = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) * [[length / 2], [width / 2]]
    return np.stack(on_the_globe(x, y, **place), axis=1).tolist()


def as_fixes(table, kick_offs=KICK_OFFS, **place):
    """`player, clock, latitude, longitude`; the clock is in seconds since midnight."""
    latitude, longitude = on_the_globe(table["x"], table["y"], **place)
    return table.select(
        "player",
        clock=(pl.col("time") + pl.col("period").replace_strict(kick_offs)).round(3),
        latitude=latitude.round(9),
        longitude=longitude.round(9),
    )


def stamp(pattern="%H:%M:%S%.3f", shift_s=0):
    """The clock as text, on 14 March 2026."""
    since = pl.duration(milliseconds=((pl.col("clock") + shift_s) * 1000).round().cast(pl.Int64))
    moment = pl.datetime(2026, 3, 14) + since
    return moment.dt.strftime(pattern) if pattern else moment


def whistles(seconds, kick_offs=KICK_OFFS):
    def written(clock):
        return f"{clock // 3600 % 24:02}:{clock // 60 % 60:02}:{clock % 60:02}"

    return ",".join(f"{written(at)}-{written(at + seconds)}" for at in kick_offs.values())
