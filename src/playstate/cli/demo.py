"""`playstate demo`."""

from pathlib import Path

from playstate.cli.analyze import run_analysis
from playstate.cli.options import NoBall, Output
from playstate.demo import CAVEAT, CREDIT, EXCERPT, TITLE


def demo(output: Output = Path("playstate-demo"), no_ball: NoBall = False) -> None:
    """Analyse four minutes of a real Bundesliga match."""
    from playstate.cli.digest import paragraph

    run_analysis(EXCERPT, output, TITLE, use_ball=not no_ball)
    print("", paragraph("Mind", CAVEAT), paragraph("Credit", CREDIT), sep="\n")
