"""The columns of the result tables, in order."""

import polars as pl

STOPPAGES = pl.Schema(
    {
        "period": pl.Int64,
        "start": pl.Float64,
        "end": pl.Float64,
        "restart": pl.String,
        "team": pl.String,
        "player": pl.String,
        "x": pl.Float64,
        "y": pl.Float64,
        "confidence": pl.Float64,
    }
)

ACTIONS = pl.Schema(
    {
        "period": pl.Int64,
        "time": pl.Float64,
        "start": pl.Float64,
        "end": pl.Float64,
        "team": pl.String,
        "player": pl.String,
        "action": pl.String,
        "x": pl.Float64,
        "y": pl.Float64,
        "confidence": pl.Float64,
        "end_x": pl.Float64,
        "end_y": pl.Float64,
        "receiver": pl.String,
        "outcome": pl.String,
    }
)
