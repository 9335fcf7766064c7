"""From providers' own files to a match folder."""

from pathlib import Path

import kloppy
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import playstate

KLOPPY = Path(kloppy.__file__).parent / "tests" / "files"
PROVIDERS = {
    "epts_metrica_tracking.txt": ["epts_metrica_metadata.xml"],
    "hawkeye_1_1.football.samples.centroids": [
        "hawkeye_1_1.football.samples.ball",
        "hawkeye_meta.json",
    ],
    "metrica_home.csv": ["metrica_away.csv"],
    "pff_10517.jsonl": ["pff_metadata_10517.json", "pff_rosters_10517.json"],
    "signality_p1_raw_data_subset.json": [
        "signality_meta_data.json",
        "signality_venue_information.json",
    ],
    "skillcorner_v3_raw_data.jsonl": ["skillcorner_meta_data.json"],
    "sportec_positional.xml": ["sportec_meta.xml"],
    "statsperform_tracking_ma25.txt": ["statsperform_tracking_ma1.xml"],
    "tracab_raw.dat": ["tracab_meta.xml"],
    "tracab_raw.json": ["tracab_meta.json"],
}


@pytest.mark.parametrize("name", PROVIDERS)
def test_each_providers_sample_gives_a_folder_that_reads_back(name, tmp_path):
    found = playstate.analyze(KLOPPY / name, meta=[KLOPPY / other for other in PROVIDERS[name]])
    found.write(tmp_path)
    assert len(found.players) > 0
    total = found.summary["total"]
    parts = total["effective_s"] + total["stopped_s"] + total["unknown_s"]
    assert parts == pytest.approx(total["duration_s"], abs=0.05)
    assert str(KLOPPY) not in (tmp_path / "summary.json").read_text(encoding="utf-8")

    again = playstate.analyze(tmp_path / "tracking.parquet")
    for table in ("status", "stoppages", "actions", "players"):
        assert_frame_equal(getattr(again, table), getattr(found, table))


def test_second_spectrums_sample_of_every_400th_frame_claims_nothing(tmp_path):
    meta = KLOPPY / "second_spectrum_fake_metadata.xml"
    found = playstate.analyze(KLOPPY / "second_spectrum_fake_data.jsonl", meta=meta)
    found.write(tmp_path)
    assert "Frames are 16 s apart" in found.summary["data_quality"]["notes"][0]
    assert found.status["in_play"].count() == found.players["distance_m"].count() == 0
    assert found.stoppages.is_empty() and found.actions.is_empty()


def test_a_broadcast_has_unknown_time_and_no_totals(shared_data):
    folder = shared_data / "broadcast"
    found = playstate.analyze(
        folder / "skillcorner_structured_data.json.gz", meta=folder / "skillcorner_match_data.json"
    )
    total = found.summary["total"]
    # A Premier League match has about 55 minutes of play, and television shows nearly all of it.
    assert 48 < total["effective_s"] / 60 < 58 and total["unknown_s"] / 60 > 15
    ball = found.tracking.filter(team="ball").select("period", "time", wide=pl.col("y").abs())
    throws = found.stoppages.filter(restart="throw_in").join(ball, on="period")
    near = throws.filter((pl.col("time") - pl.col("start")).is_between(-2, 4))
    widest = near.group_by("period", "start").agg(pl.max("wide"))["wide"]
    assert len(widest) > 25 and (widest > 30).mean() > 0.65
    assert len(found.players) >= 22
    assert found.players["distance_m"].count() == found.players["effective_minutes"].count() == 0

    in_view = found.tracking.filter(pl.col("team") != "ball").select("period", "time").unique()
    blind = found.status.join(in_view, on=["period", "time"], how="anti")
    assert blind["in_play"].null_count() > 10_000
    # The rest is in stoppages whose restart could be told. Hardly any is said to be play.
    assert blind["in_play"].sum() < 0.05 * len(blind)
