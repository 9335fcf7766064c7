"""The default models for real matches, and the simulated ones that they start from."""

from argparse import Namespace
from functools import partial

import action_accuracy
import sequence_accuracy
import status_accuracy

import make_training_folders
from playstate import train_actions, train_status
from playstate.core.disk import file_checksum
from playstate.train.actions.sequences import train_sequences
from playstate.train.actions.training import SEQUENCES
from shipped.build import Recipe

CREDIT = "CC BY 4.0; credits in playstate's NOTICE.md"
MATCHES = {
    "bundesliga": make_training_folders.bundesliga,
    "broadcast": make_training_folders.broadcast,
}
DATA = (*MATCHES, "metrica")  # the last is only scored on


def pretrained(train, steps, build):
    return train([], start=None, steps=build.steps(steps), progress=build.progress)


def folders(build):
    for name, make in MATCHES.items():
        if not (folder := build.work / "folders" / name).exists():
            make(build.data / name, folder)
    return build.work / "folders"


def status(build):
    return status_accuracy.Trainer(options(build, "status"), build.model).ours()


def sequences(build):
    events = build.data / "wyscout" / "events.parquet"
    return train_sequences(events, steps=build.steps(), progress=build.progress)


def sequence_scores(build, model):
    return sequence_accuracy.headlines(model, build.data)


def actions(build):
    return action_accuracy.Trainer(options(build, "actions"), build.model).ours()


def scores(benchmark, build, model):
    """Cross-validated on the training minutes, and then the model itself on the test minutes."""

    def model_named(name):
        return model if name == model.name else build.model(name)

    return benchmark.headlines(benchmark.Trainer(options(build, model.name), model_named))


def options(build, task):
    """A benchmark's. Each starting model has its own cache, so that a new one trains afresh."""

    def cache(task):
        return build.work / f"{task}-{file_checksum(build.path(f'{task}-simulated'))[:8]}"

    return Namespace(
        data=build.data,
        folders=folders(build),
        cache=cache(task),
        status_cache=cache("status"),
        steps=build.steps(),
        status_steps=build.steps(),
        shipped_status=False,
    )


RECIPES = (
    Recipe("status-simulated", CREDIT, partial(pretrained, train_status, 10_000)),
    Recipe("actions-simulated", CREDIT, partial(pretrained, train_actions, 10_000)),
    Recipe(SEQUENCES, CREDIT, sequences, sequence_scores, data=("wyscout",)),
    Recipe(
        "status",
        CREDIT,
        status,
        partial(scores, status_accuracy),
        data=("bundesliga", "metrica"),
        needs=("status-simulated",),
    ),
    Recipe(
        "actions",
        CREDIT,
        actions,
        partial(scores, action_accuracy),
        data=DATA,
        needs=("actions-simulated", SEQUENCES, "status-simulated", "status"),
    ),
)
