"""The tracker, which finds people, the ball and the pitch in video."""

import shutil
from dataclasses import replace

import tracker_accuracy

from playstate import train_tracker
from shipped.build import Recipe
from shipped.real import CREDIT

# The fourth short game is kept out, so that settings can be chosen without the test games.
FOLDERS = (
    *("pictures/boxes/train", "pictures/boxes/panorama", "pictures/marks/train"),
    *("rendered/train/game-01", "rendered/train/game-02", "rendered/train/game-03"),
)
DATA = [
    "real stills of Bundesliga matches, labelled for Roboflow's football sets",
    "real panoramas of SoccerTrack v2",
    "three simulated games, and drawn pitches, people and balls",
]


def train(build):
    checkpoints = build.work / f"tracker-{build.steps() or 'usual'}-steps"
    folders = [build.data / name for name in FOLDERS]
    model = train_tracker(
        folders, start=None, steps=build.steps(), checkpoints=checkpoints, progress=build.progress
    )
    shutil.rmtree(checkpoints)
    return replace(model, card=replace(model.card, data=DATA))


def score(build, model):
    """After a trial's few steps it finds no pitch, so there is nothing to score."""
    return [] if build.trial_steps else tracker_accuracy.headlines(model, build.data, build.model)


RECIPE = Recipe(
    "tracker",
    CREDIT,
    train,
    score,
    data=("pictures", "rendered"),
    needs=("rendered-status", "rendered-actions"),
)
