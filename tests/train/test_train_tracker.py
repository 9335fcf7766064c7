import cv2
import numpy as np
import polars as pl
import pytest
import torch
from seen_match import boxes_at, picture_of, real_play

from playstate import Refusal, train_tracker
from playstate.cli import main
from playstate.models.file import load_model
from playstate.models.network import Network
from playstate.read.labels.pictures import BALL, PERSON, LabelledPicture
from playstate.train.loop import Run
from playstate.train.movement.fit import load_weights
from playstate.train.tracker import detector, pitch_network
from playstate.train.tracker.examples import picture_example
from playstate.train.tracker.training import network_parts, trained_network
from playstate.video.camera import geometry
from playstate.video.detection.boxes import overlaps
from playstate.video.detection.maps import CHANNELS, PERSON_BOX, PERSON_HEAT, people_in

SIZE = (960, 540)


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    """One drawn picture in YOLO's layout; the same with its marks; and its camera."""
    folder, play = tmp_path_factory.mktemp("yolo"), real_play().between(40, 41)
    camera = play.cameras(focal=1.1)[0]
    cv2.imwrite(str(folder / "a.png"), picture_of(play, 0, camera, SIZE)[..., ::-1])
    boxes = boxes_at(camera, play.places[0], SIZE)
    boxes = boxes[((boxes[:, :2] > 0) & (boxes[:, 2:] < SIZE)).all(axis=1)]
    shares = np.hstack([(boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]]) / np.tile(
        SIZE, 2
    )
    (folder / "a.txt").write_text("".join(f"0 {' '.join(map(str, row))}\n" for row in shares))
    (folder / "classes.txt").write_text("player")
    ground = geometry.on_ground(camera, geometry.picture_grid(SIZE, 170)[5:])
    pixels = geometry.to_pixels(geometry.project(camera, ground), SIZE)
    marks = np.hstack([ground, pixels + np.random.default_rng(0).normal(0, 2, pixels.shape)])
    return (
        folder,
        LabelledPicture(folder / "a.png", boxes, np.zeros(len(boxes), int), marks),
        camera,
    )


def test_targets_decode_to_the_boxes_that_they_were_made_from():
    boxes = np.array([[10.3, 20.5, 26.1, 61.0], [21.0, 24.2, 37.0, 66.6], [100, 90, 107, 97]])
    targets = detector.targets_of(boxes, np.array([0, PERSON, BALL]))
    maps = np.zeros((CHANNELS, 48, 48), np.float32)
    maps[PERSON_HEAT] = 10 * targets["heat"][..., 0] - 5
    maps[PERSON_BOX] = np.moveaxis(targets["boxes"][..., 0, :], -1, 0)
    found = people_in(maps, 0.5).boxes
    assert found[found[:, 0].argsort()] == pytest.approx(boxes[:2], abs=1e-3)


def test_rough_marks_are_made_exact_on_the_paint_and_wrong_ones_are_not_learnt(labelled):
    _, picture, camera = labelled
    ground = picture.marks[:, :2]
    assert geometry.project(picture_example(picture).camera, ground) == pytest.approx(
        geometry.project(camera, ground), abs=2.5 / SIZE[0]
    )
    moved = LabelledPicture(picture.path, marks=picture.marks + [4, 3, 0, 0])
    assert picture_example(moved).camera is None


@pytest.mark.parametrize("name", ["detector", "pitch"])
def test_each_network_learns_from_nothing(labelled, name, monkeypatch):
    module, loss_name = (
        (detector, "detector_loss") if name == "detector" else (pitch_network, "pitch_loss")
    )
    losses, loss = [], getattr(module, loss_name)
    monkeypatch.setattr(module, "BATCH", 2)
    monkeypatch.setattr(module, loss_name, lambda *given: losses.append(loss(*given)) or losses[-1])
    trained_network(name, [picture_example(labelled[1])], None, 160, Run())
    losses = torch.stack(losses).detach()
    assert losses[-20:].mean() < 0.8 * losses[:20].mean()


def test_the_command_goes_on_from_the_shipped_model_with_yolo_labels(labelled, tmp_path):
    folder, picture, _ = labelled
    with pytest.raises(SystemExit, match="0"):
        main(["train", "tracker", str(folder), "--steps", "2", "-o", str(tmp_path / "club.model")])
    model, shipped = load_model(tmp_path / "club.model"), load_model("tracker")
    assert [path.name for path in tmp_path.iterdir()] == ["club.model"]
    assert (
        model.card.command
        == f"playstate train tracker {folder.name} --steps 2 --seed 0 -o club.model"
    )
    assert model.parts["pitch.onnx"] == shipped.parts["pitch.onnx"]
    assert model.parts["detector.npz"] != shipped.parts["detector.npz"]
    pixels = np.pad(picture_example(picture).picture, [(0, 4), (0, 0), (0, 0)])
    found = people_in(Network(model.parts["detector.onnx"])(pictures=pixels[None])["maps"][0], 0.5)
    assert (overlaps(picture.boxes, found.boxes).max(axis=1) > 0.5).mean() > 0.8


@pytest.mark.parametrize(
    ("name", "kind", "shape"),
    [("detector", detector.Detector, (96, 208)), ("pitch", pitch_network.PitchNetwork, (288, 512))],
)
def test_the_graphs_give_what_pytorch_does(name, kind, shape):
    network, shipped = kind().eval(), load_model("tracker")
    load_weights(network, shipped, name)
    pictures = np.random.default_rng(0).integers(0, 255, (1, *shape, 3), np.uint8)
    with torch.no_grad():
        expected = network(torch.from_numpy(pictures))
    for parts in (shipped.parts, network_parts(name, network)):
        found = Network(parts[f"{name}.onnx"])(pictures=pictures).values()
        for ours, theirs in zip(found, expected if name == "pitch" else [expected], strict=True):
            np.testing.assert_allclose(ours, theirs, atol=2e-3)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("b.png", 5, 5, 9, 20), "missing or damaged"),
        (("a.png", 0.5, 0.5, 0.01, 0.05), "under a pixel wide"),
    ],
)
def test_labels_that_do_not_fit_their_picture_are_refused(tmp_path, row, cause):
    cv2.imwrite(str(tmp_path / "a.png"), np.zeros((50, 50, 3), np.uint8))
    table = pl.DataFrame([row], ["image", "box_x", "box_y", "box_w", "box_h"], orient="row")
    table.with_columns(kind=pl.lit("player")).write_csv(tmp_path / "boxes.csv")
    with pytest.raises(Refusal, match=cause):
        train_tracker([tmp_path])
