"""The excerpt's file, with its title and credit."""

from pathlib import Path

EXCERPT = Path(__file__).parent / "excerpt.parquet"
TITLE = "1. FC Köln v Bayern München, 27 May 2023, 6:38 to 10:46"
CREDIT = (
    "Tracking data: DFL Deutsche Fußball Liga, published by Bassek, Rein, Weber and Memmert 2025 "
    "(doi 10.1038/s41597-025-04505-y) under CC BY 4.0; cut down and converted."
)
CAVEAT = (
    "The shipped models were trained on this match, so they do better here than they will on yours."
)
