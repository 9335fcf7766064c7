"""One run of the command, and the recipes that it follows."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from playstate.core.disk import checksum, file_checksum
from playstate.core.progress import Progress, silent
from playstate.models.file import SHIPPED, Model, load_model

ROOT = Path(__file__).parents[2]
# The rows of a card's scores["headlines"], from which reports quote: measure, value and data.
Headlines = list[dict[str, object]]


@dataclass(frozen=True)
class Recipe:
    """All that makes one shipped model."""

    name: str
    licence: str
    train: Callable[["Build"], Model]  # with its final settings
    score: Callable[["Build", Model], Headlines] | None = None
    data: tuple[str, ...] = ()  # the folders that it is trained and scored on
    needs: tuple[str, ...] = ()  # the models that it starts from or is scored with


@dataclass(frozen=True)
class Build:
    data: Path
    output: Path
    work: Path  # for this run's folders and folds
    commit: str
    trial_steps: int | None = None  # in place of every training's own
    progress: Progress = silent
    _checksums: dict[str, str] = field(default_factory=dict)

    def steps(self, usual: int | None = None) -> int | None:
        return self.trial_steps or usual

    def path(self, name: str) -> Path:
        """The model in the output folder, or else the one that ships."""
        built = self.output / f"{name}.model"
        return built if built.exists() else SHIPPED / built.name

    def model(self, name: str) -> Model:
        return load_model(self.path(name))

    def make(self, recipe: Recipe) -> Model:
        """The file is written once, with its whole card."""
        built_from = self._inputs(recipe)
        model = replace(recipe.train(self), name=recipe.name)
        headlines = {"headlines": recipe.score(self, model)} if recipe.score else {}
        trial = f" --steps {self.trial_steps}" if self.trial_steps else ""
        card = replace(
            model.card,
            licence=recipe.licence,
            command=f"python scripts/train_shipped_models {recipe.name}{trial}",
            scores=model.card.scores | headlines,
            built_from=built_from,
        )
        model = replace(model, card=card)
        model.save(self.output / f"{recipe.name}.model")
        return model

    def rescore(self, recipe: Recipe) -> Model:
        """Scores a model afresh, as after a change to a decoder or to a model that it needs."""
        model = self.model(recipe.name)
        rows = recipe.score(self, model) if recipe.score else []
        scores = model.card.scores | {"headlines": rows} if rows else model.card.scores
        built_from = model.card.built_from | {"rescored": self._inputs(recipe)}
        model = replace(model, card=replace(model.card, scores=scores, built_from=built_from))
        model.save(self.output / f"{recipe.name}.model")
        return model

    def _inputs(self, recipe: Recipe) -> dict[str, object]:
        return {
            "commit": self.commit,
            "data": {name: self._checksum(name) for name in recipe.data},
            "models": {name: file_checksum(self.path(name)) for name in recipe.needs},
        }

    def _checksum(self, name: str) -> str:
        if name not in self._checksums:
            self._checksums[name] = folder_checksum(self.data / name)
        return self._checksums[name]


def folder_checksum(folder: Path) -> str:
    """The SHA-256 of what `sha256sum` prints for all its files, in order of their paths."""
    names = sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())
    return checksum("".join(f"{file_checksum(folder / n)}  {n}\n" for n in names).encode())


def current_commit() -> str:
    """It ends in `-dirty` if anything but the shipped models differs from the commit."""

    def git(*words: str) -> str:
        return subprocess.check_output(["git", *words], cwd=ROOT, text=True).strip()

    changes = git("status", "--porcelain", "--", ".", ":(exclude)src/playstate/models/shipped")
    return git("rev-parse", "HEAD") + "-dirty" * bool(changes)
