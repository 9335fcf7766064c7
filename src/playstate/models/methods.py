"""The table of methods: for each task and method, what runs its models and what trains them.

Functions are named, not imported, so that a method's libraries load only when it is used.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pkgutil import resolve_name
from typing import Any

from playstate.core.errors import Refusal, require_extra
from playstate.models.file import Model

DEFAULT = "default"


@dataclass(frozen=True)
class Method:
    task: str
    name: str
    runs: str  # `module:function`. All of a task's functions take the same arguments
    trains: str  # the same, for `function(matches, seed=..., progress=..., **options)`
    options: tuple[str, ...]  # those of `playstate train` that the trainer takes
    extra: str = "train"  # which installs the `packages` that training needs
    packages: tuple[str, ...] = ("torch", "onnx", "onnxscript")
    uses_ball: bool = False
    replaces: str | None = None  # another task, whose model it leaves unused
    fixed: Mapping[str, Any] = field(default_factory=dict)  # where methods share a trainer

    def runner(self) -> Callable[..., Any]:
        return resolve_name(f"playstate.{self.runs}")

    def trainer(self) -> Callable[..., Model]:
        require_extra(self.extra, *self.packages, source="train")
        return partial(resolve_name(f"playstate.{self.trains}"), **self.fixed)


_VIDEO_PACKAGES = (*Method.packages, "av", "timm", "torchvision")

METHODS = (
    Method(
        "status",
        DEFAULT,
        runs="status.default:default_status",
        trains="train.status.training:train_status",
        options=("steps", "start", "simulated_share", "device"),
        packages=(*Method.packages, "sklearn"),
        uses_ball=True,
    ),
    *(
        Method(
            "status",
            name,
            runs="published.lang.status:lang_status",
            trains="published.lang.training:train_lang",
            options=("every_nth_frame", "trials"),
            packages=("sklearn",),
            fixed={"method": name},
        )
        for name in ("lang-lr", "lang-dt", "lang-rf", "lang-adaboost")
    ),
    Method(
        "actions",
        DEFAULT,
        runs="actions.default:default_actions",
        trains="train.actions.training:train_actions",
        options=("steps", "start", "simulated_share", "device"),
        uses_ball=True,
    ),
    Method(
        "actions",
        "ochin-gnn",
        runs="published.ochin.actions:graph_network_actions",
        trains="published.ochin.training:train_ochin",
        options=("steps", "device"),
    ),
    Method(
        "video",
        DEFAULT,
        runs="video.evidence.actions:video_actions",
        trains="train.video.training:train_video",
        options=("start", "device", "steps", "backbone"),
        extra="video",
        packages=_VIDEO_PACKAGES,
        uses_ball=True,
    ),
    *(
        Method(
            "video",
            name,
            runs="published.ochin.taad.detect:taad_video_actions",
            trains="published.ochin.taad.training:train_taad",
            options=("start", "device", "size", "epochs", "batch", "bystanders", "light"),
            extra="video",
            packages=_VIDEO_PACKAGES,
            replaces="actions",
            fixed={"method": name},
        )
        for name in ("taad", "taad-gnn")
    ),
    Method(
        "tracker",
        DEFAULT,
        runs="video.tracks.tracker:track_videos",
        trains="train.tracker.training:train_tracker",
        options=("start", "device", "steps"),
        packages=(*Method.packages, "yaml"),
    ),
)


def methods_for(task: str) -> dict[str, Method]:
    return {method.name: method for method in METHODS if method.task == task}


def method_of(model: Model) -> Method:
    card = model.card
    if card.method not in (known := methods_for(card.task)):
        cause = f"this playstate has no method {card.method} for {card.task}"
        raise Refusal(model.name, cause, "Upgrade playstate, or train the model again")
    return known[card.method]
