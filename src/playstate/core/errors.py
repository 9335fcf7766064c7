"""The one error that playstate raises for input that it cannot use."""

from importlib.util import find_spec
from pathlib import Path


class Refusal(ValueError):
    """Names the file, the cause and the remedy. The command prints it and exits with status 2."""

    def __init__(self, source: object, cause: str, remedy: str) -> None:
        super().__init__(str(source), cause, remedy)
        self.source = str(source)
        self.cause = cause
        self.remedy = remedy

    def briefly(self) -> str:
        """For a note that may be passed on: with no remedy, and no place on this machine."""
        return f"{Path(self.source).name}: {self.cause}"

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}. {self.remedy}."


def require_extra(extra: str, *packages: str, source: object, work: str = "this") -> None:
    if not all(find_spec(package) for package in packages):
        remedy = f'Install it: pip install ".[{extra}]" in a checkout'
        raise Refusal(source, f"{work} needs the `{extra}` extra", remedy)
