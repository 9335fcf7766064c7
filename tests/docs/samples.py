"""The files that the docs' examples name, made from the demo excerpt."""

import runpy
import shutil

import polars as pl
from docs.pages import ROOT
from seen_match import picture_of, real_play, write_video

import playstate

MINUTES = 5  # so that each half has a whole stoppage


def write_samples(folder):
    formats = runpy.run_path(str(ROOT / "benchmarks" / "long_match.py"))
    table = formats["long_match"](MINUTES)
    formats["write_tracab"](table, folder / "tracab.dat")  # and tracab.xml

    formats["write_vests"](table, folder / "saturday")
    (folder / "saturday" / "corners.csv").rename(folder / "ground.csv")
    (folder / "saturday" / "periods.csv").rename(folder / "whistles.csv")

    table = table.filter((pl.col("time") * 25).round() % 5 == 0)
    table.write_parquet(folder / "match.parquet")
    table.write_csv(folder / "tracking.csv")
    german = {"time": "Zeit", "team": "Mannschaft", "x": "Laenge"}
    table.with_columns(pl.col("x") * 1000).rename(german).write_csv(folder / "spiel.csv")
    (folder / "tracking").mkdir()
    table.write_parquet(folder / "tracking" / "derby.parquet")

    analysis = playstate.analyze(folder / "match.parquet")
    analysis.write(folder / "match")
    analysis.write(folder / "labels")
    analysis.players.select("team", "player").write_csv(folder / "squad.csv")
    tags = analysis.actions.select("period", pl.col("time") + 0.7, "team", "player", "action")
    tags.write_csv(folder / "events.csv")

    play = real_play().between(40, 41)
    pictures = (picture_of(play, *each, (960, 540)) for each in enumerate(play.cameras(focal=1.1)))
    write_video(folder / "match.mp4", pictures, play.time, rate=8)

    stored = ROOT / "tests" / "stored" / "models-1"
    shutil.copy(stored / "inputs" / "detections.csv", folder)
    shutil.copy(stored / "refine.model", folder / "detector.model")
