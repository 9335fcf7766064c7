"""`playstate demo`."""

from pathlib import Path

from playstate.cli.analyze import run_analysis
from playstate.cli.options import Output
from playstate.cli.reading import Reading, with_reading_options
from playstate.demo import CAVEAT, CREDIT, EXCERPT, TITLE


@with_reading_options("no_ball")
def demo(
    output: Output = Path("playstate-demo"),
    *,
    reading: Reading,
) -> None:
    """Analyse four minutes of a real Bundesliga match."""
    from playstate.cli.digest import paragraph

    run_analysis([EXCERPT], output, TITLE, reading)
    print("", paragraph("Note", CAVEAT), paragraph("Credit", CREDIT), sep="\n")
